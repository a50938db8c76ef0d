package kernel

import "fmt"

// Precision says whether a product may round its operands.
type Precision bool

// The precisions.
const (
	Exact Precision = false // float32 throughout
	Fast  Precision = true  // bfloat16 operands and float32 sums, where the processor has them
)

// Blocks, in floats: a tile's rows of a stay in the first-level cache, and the packed part of b in the second.
const (
	maxBlockDepth = 256
	maxBlockCols  = 256
	blockRows     = 48 // of a, converted or transposed at a time; a multiple of every tileRows
)

// product sets dst[i][j] from vector i of a and vector j of b.
type product struct {
	dst    Matrix
	a, b   operand
	metric Metric
	tile   tile
	bf16   bool
	packed []Matrix // if not nil, the panels of each block of b, which then needs no data
}

// Worker takes products on the calling thread, with one worker's scratch. They equal the pool's to the last bit.
type Worker struct{ panels, pairedA, pairedB, transposed, lastRows, edge Matrix }

// Multiply sets dst to x·y.
func (p *Pool) Multiply(dst, x, y Matrix, precision Precision) {
	p.multiply(product{dst: dst, a: byRows(x), b: byColumns(y)}, precision)
}

// MultiplyColumns sets dst to xᵀ·y.
func (p *Pool) MultiplyColumns(dst, x, y Matrix, precision Precision) {
	p.multiply(product{dst: dst, a: byColumns(x), b: byColumns(y)}, precision)
}

// Multiply sets dst to x·y.
func (s *Worker) Multiply(dst, x, y Matrix, precision Precision) {
	s.multiply(product{dst: dst, a: byRows(x), b: byColumns(y)}, precision)
}

// Compare is [Pool.Compare]: with [Dot], it sets dst to x·yᵀ.
func (s *Worker) Compare(dst, x, y Matrix, m Metric, precision Precision) {
	s.multiply(product{dst: dst, a: byRows(x), b: byRows(y), metric: m}, precision)
}

func (s *Worker) multiply(w product, precision Precision) {
	if w.prepare(precision) {
		w.compute(s)
	}
}

// prepare checks the shapes, chooses the tile, and reports whether there is anything left to compute.
func (w *product) prepare(precision Precision) bool {
	if w.dst.Rows != w.a.count || w.dst.Cols != w.b.count || w.a.depth != w.b.depth {
		panic(fmt.Sprintf("kernel: %dx%d times %dx%d into %dx%d", w.a.count, w.a.depth, w.b.depth, w.b.count, w.dst.Rows, w.dst.Cols))
	}
	if w.dst.Rows == 0 || w.dst.Cols == 0 {
		return false
	}
	if w.a.depth == 0 {
		for i := range w.dst.Rows {
			clear(w.dst.Row(i))
		}
		return false
	}
	byRows(w.dst).mustFit()
	w.a.mustFit()
	if w.packed == nil {
		w.b.mustFit()
	}
	w.chooseTile(precision)
	return true
}

func (w *product) chooseTile(precision Precision) {
	w.tile = [...]tile{Dot: active.tileDot, L1: active.tileL1, L2: active.tileSquaredL2}[w.metric]
	if precision == Fast && w.metric == Dot && HasBF16() {
		w.tile, w.bf16 = active.tileBF16, true
	}
}

func (p *Pool) multiply(w product, precision Precision) {
	if !w.prepare(precision) {
		return
	}
	// Each task packs its own columns, so divide by rows only where that repeats little packing.
	tiles, panels := ceilDiv(w.dst.Rows, active.tileRows), ceilDiv(w.dst.Cols, active.tileCols)
	rowParts, colParts := 1, ceilDiv(w.dst.Cols, maxBlockCols)
	for rowParts*colParts%p.Threads() != 0 && rowParts*colParts < 8*p.Threads() {
		if w.dst.Rows/rowParts > w.dst.Cols/colParts {
			rowParts++
		} else {
			colParts++
		}
	}
	rowParts, colParts = min(rowParts, tiles), min(colParts, panels)
	p.run(rowParts*colParts, func(worker, task int) {
		row, rows := share(task/colParts, rowParts, w.dst.Rows, active.tileRows)
		col, cols := share(task%colParts, colParts, w.dst.Cols, active.tileCols)
		part := w
		part.dst = Matrix{w.dst.Data[row*w.dst.Stride+col:], rows, cols, w.dst.Stride}
		part.a, part.b = w.a.block(row, rows, 0, w.a.depth), w.b.block(col, cols, 0, w.b.depth)
		part.compute(&p.scratch[worker])
	})
}

// share is one of parts nearly equal ranges of n that start at multiples of unit.
func share(part, parts, n, unit int) (start, size int) {
	units := ceilDiv(n, unit)
	start = part * units / parts * unit
	return start, min(n, (part+1)*units/parts*unit) - start
}

func (w *product) depthBlocks() int {
	if w.bf16 {
		return ceilDiv(w.b.depth, 2*maxBlockDepth)
	}
	return ceilDiv(w.b.depth, maxBlockDepth)
}

// pack lays out one block of the depth of b as panels.
func (w *product) pack(s *Worker, block int, panels *Matrix) {
	k, depth := share(block, w.depthBlocks(), w.b.depth, cacheLine)
	b := w.b.block(0, w.b.count, k, depth)
	if w.bf16 {
		b = b.paired(&s.pairedB)
	}
	b.pack(panels)
}

func (w *product) compute(s *Worker) {
	blocks := w.depthBlocks()
	for block := range blocks {
		k, depth := share(block, blocks, w.a.depth, cacheLine)
		panels := &s.panels
		if w.packed != nil {
			panels = &w.packed[block]
		} else {
			w.pack(s, block, panels)
		}
		for first := 0; first < w.a.count; first += blockRows {
			a := w.a.block(first, min(blockRows, w.a.count-first), k, depth)
			if w.bf16 {
				a = a.paired(&s.pairedA)
			}
			rows := a.asRows(&s.transposed)
			for lo := 0; lo < rows.Rows; lo += active.tileRows {
				hi := min(lo+active.tileRows, rows.Rows)
				dst := w.dst.Slice(first+lo, first+hi)
				w.strip(s, dst, rows.Slice(lo, hi), panels, block > 0)
				for row := 0; row < dst.Rows && block == blocks-1; row++ {
					w.metric.finish(dst.Row(row))
				}
			}
		}
	}
}

// strip computes up to tileRows rows. What does not fill a tile goes through the same tile on a copy, so that
// equal vectors get equal scores wherever they stand.
func (w *product) strip(s *Worker, dst, a Matrix, panels *Matrix, resume bool) {
	direct := dst.Cols / active.tileCols
	if a.Rows < active.tileRows {
		s.lastRows.Resize(active.tileRows, a.Cols)
		for i := range a.Rows {
			copy(s.lastRows.Row(i), a.Row(i))
		}
		a, direct = s.lastRows, 0
	}
	w.tile(&dst.Data[0], dst.Stride, &a.Data[0], a.Stride, &panels.Data[0], a.Cols, direct, resume)

	done := direct * active.tileCols
	if done == dst.Cols {
		return
	}
	rest := ceilDiv(dst.Cols-done, active.tileCols)
	s.edge.Resize(active.tileRows, rest*active.tileCols)
	for i := 0; i < dst.Rows && resume; i++ {
		copy(s.edge.Row(i), dst.Row(i)[done:])
	}
	w.tile(&s.edge.Data[0], s.edge.Stride, &a.Data[0], a.Stride, &panels.Row(direct)[0], a.Cols, rest, resume)
	for i := range dst.Rows {
		copy(dst.Row(i)[done:], s.edge.Row(i))
	}
}
