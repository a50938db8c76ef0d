package kernel

// operand is one side of a product: count vectors of depth floats, laid out as rows or as columns.
type operand struct {
	data         []float32
	count, depth int
	stride, step int // from vector to vector, and within one; one of them is 1
}

func byRows(m Matrix) operand    { return operand{m.Data, m.Rows, m.Cols, m.Stride, 1} }
func byColumns(m Matrix) operand { return operand{m.Data, m.Cols, m.Rows, 1, m.Stride} }

func (o operand) at(i, k int) float32 { return o.data[i*o.stride+k*o.step] }

func (o operand) from(i, k int) []float32 { return o.data[i*o.stride+k*o.step:] }

// block is count vectors from i on, and of each the depth floats from k on.
func (o operand) block(i, count, k, depth int) operand {
	return operand{o.from(i, k), count, depth, o.stride, o.step}
}

func (o operand) mustFit() {
	if o.count > 0 && o.depth > 0 {
		_ = o.at(o.count-1, o.depth-1)
	}
}

// sums adds up each vector from lo up to hi.
func (o operand) sums(scratch *Matrix, lo, hi int) []float32 {
	scratch.Resize(1, hi-lo)
	sums := scratch.Row(0)
	if o.step == 1 {
		for i := range sums {
			sums[i] = Sum(o.from(lo+i, 0)[:o.depth])
		}
		return sums
	}
	clear(sums)
	for k := range o.depth {
		AddScaled(sums, o.from(lo, k), 1)
	}
	return sums
}

// paired rounds to bfloat16 and puts two numbers in each float's place: number k and the one half the depth after
// it. Any pairing will do if both sides of the product use it, and this one needs no shuffles.
func (o operand) paired(scratch *Matrix) operand {
	half, whole := ceilDiv(o.depth, 2), o.depth/2
	var paired operand
	if o.step == 1 {
		scratch.Resize(o.count, half)
		for i := range o.count {
			active.pairBF16(scratch.Row(i)[:whole], o.from(i, 0), o.from(i, whole))
		}
		paired = byRows(*scratch)
	} else {
		scratch.Resize(half, o.count)
		for k := range whole {
			active.pairBF16(scratch.Row(k), o.from(0, k), o.from(0, whole+k))
		}
		paired = byColumns(*scratch)
	}
	if half > whole {
		for i := range o.count {
			paired.from(i, whole)[0] = joinBF16(o.at(i, o.depth-1), 0)
		}
	}
	return paired
}

// asRows is the vectors one after another, as a tile reads its first operand.
func (o operand) asRows(scratch *Matrix) Matrix {
	if o.step == 1 {
		return Matrix{o.data, o.count, o.depth, o.stride}
	}
	scratch.Resize(o.count, o.depth)
	transpose(scratch.Data, scratch.Stride, Matrix{o.data, o.depth, o.count, o.step})
	return *scratch
}

// pack copies the vectors into the columns of panels, as a tile reads its second operand. Each row of dst is a panel.
func (o operand) pack(dst *Matrix) {
	width := active.tileCols
	count, panelSize := ceilDiv(o.count, width), (o.depth+1)*width
	dst.Resize(1, count*panelSize)
	dst.Rows, dst.Cols, dst.Stride = count, panelSize, panelSize
	panels := dst.Data
	if o.step == 1 {
		for i := 0; i < o.count; i += width {
			transpose(panels[i/width*panelSize:], width, Matrix{o.from(i, 0), min(width, o.count-i), o.depth, o.stride})
		}
		return
	}
	whole := o.count / width
	for k := range o.depth {
		row := o.from(0, k)[:o.count]
		active.spread(&panels[k*width], panelSize, &row[0], whole)
		if rest := row[whole*width:]; len(rest) > 0 {
			copy(panels[whole*panelSize+k*width:], rest)
		}
	}
}

func transpose(dst []float32, dstStride int, src Matrix) {
	rows, cols := src.Rows&^7, src.Cols&^3
	for i := 0; i < rows; i += 8 {
		active.transpose8(&dst[i], dstStride, &src.Row(i)[0], src.Stride, cols/4)
	}
	for i := range src.Rows {
		row, first := src.Row(i), cols
		if i >= rows {
			first = 0
		}
		for j := first; j < len(row); j++ {
			dst[j*dstStride+i] = row[j]
		}
	}
}
