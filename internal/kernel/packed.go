package kernel

import "slices"

// Packed is the second operand of many small products, laid out once as the tiles read it. Workers may share one.
type Packed struct {
	shape     operand // without data
	precision Precision
	panels    [][]Matrix // for each block of columns, and in it each block of depth
}

// Set copies y, for products x·y.
func (k *Packed) Set(s *Worker, y Matrix, precision Precision) { k.set(s, byColumns(y), precision) }

// SetTransposed copies y, for products x·yᵀ.
func (k *Packed) SetTransposed(s *Worker, y Matrix, precision Precision) {
	k.set(s, byRows(y), precision)
}

func (k *Packed) set(s *Worker, b operand, precision Precision) {
	b.mustFit()
	k.shape, k.precision = operand{count: b.count, depth: b.depth}, precision
	k.panels = resized(k.panels, ceilDiv(b.count, maxBlockCols))
	for i := range k.panels {
		col := i * maxBlockCols
		w := product{b: b.block(col, min(maxBlockCols, b.count-col), 0, b.depth)}
		w.chooseTile(precision)
		k.panels[i] = resized(k.panels[i], w.depthBlocks())
		for block := range k.panels[i] {
			w.pack(s, block, &k.panels[i][block])
		}
	}
}

// compact moves the panels into one stretch of memory, in the order of their use.
func (k *Packed) compact() {
	size := 0
	for _, panels := range slices.Concat(k.panels...) {
		size += panels.Rows * panels.Stride
	}
	room := Allocate[float32](size)
	for _, blocks := range k.panels {
		for i := range blocks {
			n := copy(room, blocks[i].Data[:blocks[i].Rows*blocks[i].Stride])
			blocks[i].Data, room = room[:n:n], room[n:]
		}
	}
}

// MultiplyPacked sets dst to x·y.
func (s *Worker) MultiplyPacked(dst, x Matrix, y *Packed) { s.comparePacked(dst, x, y, Dot) }

func (s *Worker) comparePacked(dst, x Matrix, y *Packed, m Metric) {
	w := product{dst: dst, a: byRows(x), b: y.shape, metric: m, packed: y.panels[0]}
	if !w.prepare(y.precision) {
		return
	}
	for i, panels := range y.panels {
		w.dst, w.packed = dst.Columns(i*maxBlockCols, min(dst.Cols, (i+1)*maxBlockCols)), panels
		w.compute(s)
	}
}

// resized keeps the buffers that the elements of x already have.
func resized[T any](x []T, n int) []T { return slices.Grow(x[:0], n)[:n] }
