package kernel

// cacheLine is in floats.
const cacheLine = 16

// Matrix is rows of floats, each Stride floats after the last.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix makes a matrix of zeros with no gap between rows.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Allocate[float32](rows * cols), rows, cols, cols}
}

// MatrixOf views data as rows of cols floats.
func MatrixOf(data []float32, cols int) Matrix { return Matrix{data, len(data) / cols, cols, cols} }

// Resize reshapes a scratch matrix, whose contents are then arbitrary. Rows are an odd number of cache lines
// apart, which spreads a column over all cache sets.
func (m *Matrix) Resize(rows, cols int) {
	stride := (ceilDiv(cols, cacheLine) | 1) * cacheLine
	if need := rows * stride; need > len(m.Data) {
		m.Data = Allocate[float32](need + need/8) // batches vary a little in size
	}
	m.Rows, m.Cols, m.Stride = rows, cols, stride
}

// Row is a view of one row.
func (m *Matrix) Row(i int) []float32 {
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

// Slice is a view of the rows from lo up to hi.
func (m *Matrix) Slice(lo, hi int) Matrix {
	return Matrix{m.Data[min(lo*m.Stride, len(m.Data)):], hi - lo, m.Cols, m.Stride}
}

// Columns is a view of the columns from lo up to hi.
func (m *Matrix) Columns(lo, hi int) Matrix {
	return Matrix{m.Data[min(lo, len(m.Data)):], m.Rows, hi - lo, m.Stride}
}

// Prefetch starts loading a row that will be needed soon.
func (m *Matrix) Prefetch(i int) { prefetch(m.Row(i)) }

// Gather resizes dst and fills it with the given rows of table.
func (p *Pool) Gather(dst *Matrix, table Matrix, rows []int32) {
	dst.Resize(len(rows), table.Cols)
	p.For(len(rows), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			if i+1 < hi {
				table.Prefetch(int(rows[i+1]))
			}
			copy(dst.Row(i), table.Row(int(rows[i])))
		}
	})
}

// SumRows sets dst to the sum of the rows of m.
func (p *Pool) SumRows(dst []float32, m Matrix) {
	p.For(ceilDiv(m.Cols, cacheLine), func(worker, lo, hi int) {
		lo, hi = lo*cacheLine, min(hi*cacheLine, m.Cols)
		copy(dst[lo:hi], byColumns(m).sums(&p.scratch[worker].edge, lo, hi))
	})
}

// Allocate makes a slice that will be read at random.
func Allocate[T any](n int) []T {
	x := make([]T, n)
	PreferHugePages(x)
	return x
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
