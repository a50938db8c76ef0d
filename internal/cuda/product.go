package cuda

import (
	"unsafe"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Matrix is rows on the GPU.
type Matrix struct {
	Address
	Rows, Cols, Stride int
	Rounded            bool // to bfloat16
	transposed         bool
}

// T is the transpose.
func (m Matrix) T() Matrix {
	m.Rows, m.Cols, m.transposed = m.Cols, m.Rows, !m.transposed
	return m
}

// kind and order are cudaDataType and cublasOperation_t.
func (m Matrix) kind() uintptr  { return 14 * uintptr(Flag(m.Rounded)) }
func (m Matrix) order() uintptr { return uintptr(Flag(m.transposed)) }

// Flag is a truth value as the kernels take it.
func Flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}

var one, zero float32 = 1, 0

// Multiply sets dst to a·b, with sums in float32. cuBLAS reads columns where Lacuna has rows, so it is asked for bᵀ·aᵀ.
func (d *Device) Multiply(dst, a, b Matrix) {
	const inFloat32, anyAlgorithm = 68, ^uintptr(0)
	d.call(d.blas, "cublasGemmEx", d.handle, b.order(), a.order(), uintptr(dst.Cols), uintptr(dst.Rows), uintptr(a.Cols),
		uintptr(unsafe.Pointer(&one)), uintptr(b.Address), b.kind(), uintptr(b.Stride), uintptr(a.Address), a.kind(), uintptr(a.Stride),
		uintptr(unsafe.Pointer(&zero)), uintptr(dst.Address), dst.kind(), uintptr(dst.Stride), inFloat32, anyAlgorithm)
}

// ranking is the table that was last compared with, and scratch memory.
type ranking struct {
	source                 *float32
	table, vectors, scores Buffer
}

// TableChanged must be called when a table that was given to Compare has.
func (d *Device) TableChanged() { d.ranking.source = nil }

// Compare is [kernel.Accelerator.Compare]. It leaves short vectors to the processor, which scores them as fast as
// their scores could be fetched.
func (d *Device) Compare(dst, x, table kernel.Matrix, m kernel.Metric) bool {
	const fewestFloats, spare = 256, 200e6
	r := &d.ranking
	if m != kernel.Dot || table.Cols < fewestFloats || x.Rows == 0 {
		return false
	}
	if r.source != &table.Data[0] {
		if float64(4*len(table.Data)-r.table.bytes+4*len(dst.Data))+spare > d.FreeBytes() {
			return false
		}
		d.send(&r.table, table)
		r.source = &table.Data[0]
	}
	scores := Matrix{Address: d.Reserve(&r.scores, 4*dst.Rows*dst.Stride), Rows: dst.Rows, Cols: dst.Cols, Stride: dst.Stride}
	d.Multiply(scores, d.send(&r.vectors, x), Matrix{Address: r.table.Address, Rows: table.Rows, Cols: table.Cols, Stride: table.Stride}.T())
	d.Fetch(dst.Data[:(dst.Rows-1)*dst.Stride+dst.Cols], scores.Address)
	return d.err == nil
}

func (d *Device) send(b *Buffer, m kernel.Matrix) Matrix {
	d.Send(d.Reserve(b, 4*m.Rows*m.Stride), m.Data[:(m.Rows-1)*m.Stride+m.Cols])
	return Matrix{Address: b.Address, Rows: m.Rows, Cols: m.Cols, Stride: m.Stride}
}
