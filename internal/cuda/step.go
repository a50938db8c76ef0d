package cuda

import (
	_ "embed"
	"sync/atomic"
	"unsafe"

	"github.com/lacuna/lacuna/internal/native"
)

//go:embed step.ptx
var ptx string

// The structs are those of step.cu, field for field.

// Case is a query: a row, moved by some others in turn, with candidates of its own of which the first are answers.
type Case struct {
	Left                             Address
	First, Last, Start, End, Answers int32
	Weight                           float32
}

// Move is the argument of one application of the operator.
type Move struct {
	Row      Address
	Mirrored int64
}

// Term is a batch of cases. Scratch vectors lie Depth apart, and rows of scores Width apart.
type Term struct {
	Cases, Moves, Own, OwnColumns, SharedRows                                Address
	Candidates, LogShares, Factors                                           Address
	Queries, Befores, OwnScores, Scores, Losses, ByQueries, ByLefts, ByMoves Address
	RoundQueries, RoundShared, Pulls                                         Address
	fault                                                                    Address
	Floats, Depth, Shared, Width, Complex, Logistic                          int32
	Offset, Mean                                                             float32
}

// Part is one term of a row's gradient: a vector, times the number at Pull if there is one.
type Part struct {
	Source, Pull Address
	Facts, _     float32
}

// Update is a step of the optimiser on some rows, or on all if Rows is none.
type Update struct {
	Weights, Squares, Means, Rounded Address
	Dense                            [2]Address // gradients of all the rows, in bfloat16
	Rows, Starts, Parts              Address
	fault                            Address
	Floats, Depth, Complex, Rowwise  int32
	N3, L2, Rate, _                  float32
}

// Gather rounds so many shared candidates for the products.
func (d *Device) Gather(t Term, rows int) { launch(d, "gather", rows, threadsFor(t.Floats/2), t) }

// Ask makes the cases' queries and scores their own candidates.
func (d *Device) Ask(t Term, cases int) { launch(d, "ask", cases, threadsFor(max(t.Floats/2, 128)), t) }

// Judge turns the scores into pulls.
func (d *Device) Judge(t Term, cases int) {
	t.fault = Address(unsafe.Pointer(d.fault))
	launch(d, "judge", cases, threadsFor(t.Width/4), t)
}

// Reweigh multiplies each case's pulls by its factor.
func (d *Device) Reweigh(t Term, cases int) { launch(d, "reweigh", cases, threadsFor(t.Width), t) }

// Derive takes the queries' gradients back to their rows.
func (d *Device) Derive(t Term, cases int) { launch(d, "derive", cases, threadsFor(t.Floats/2), t) }

// Update steps so many rows.
func (d *Device) Update(u Update, rows int) {
	u.fault = Address(unsafe.Pointer(d.fault))
	launch(d, "update", rows, threadsFor(u.Floats/2), u)
}

// Average takes so many floats of a mean a share of the way to the latest.
func (d *Device) Average(mean, latest Address, floats int, share float32) {
	const threads = 256
	launch(d, "average", (floats+threads-1)/threads, threads, struct {
		mean, latest Address
		size         int64
		share, _     float32
	}{mean: mean, latest: latest, size: int64(floats), share: share})
}

// Diverged reports that some finished work met a loss or a weight that is no usable number.
func (d *Device) Diverged() bool { return d.fault != nil && atomic.LoadInt32(d.fault) != 0 }

// threadsFor is whole warps.
func threadsFor(items int32) int { return min(int(items)/32*32+32, 512) }

func launch[T any](d *Device, name string, blocks, threads int, argument T) {
	if blocks == 0 {
		return
	}
	function := d.kernels[name]
	if function == 0 {
		d.call(d.driver, "cuModuleGetFunction", uintptr(unsafe.Pointer(&function)), d.module, uintptr(unsafe.Pointer(native.Text(name))))
		d.kernels[name] = function
	}
	arguments := [1]*T{&argument}
	d.call(d.driver, "cuLaunchKernel", function, uintptr(blocks), 1, 1, uintptr(threads), 1, 1, 0, 0, uintptr(unsafe.Pointer(&arguments)), 0)
}
