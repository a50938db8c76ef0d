package train

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/lacuna/lacuna/internal/kernel"
)

// table is trainable rows: their weights, their optimiser's state, and the gradients of the step under way.
type table struct {
	weights, squares, means kernel.Matrix
	unit                    bool // rows stay on the unit circle

	parts   []part
	latest  []int32  // for each row, 1 + the index of its latest part, or 0
	marks   []uint64 // a bit for each row that has parts; nil if the table is too large to scan them
	touched []int32
	sums    []kernel.Matrix // a row of scratch for each worker

	// A table of guests hands on the parts of those rows that this rank has, and drops the others.
	home     *table
	firstOwn int32
	ownRows  []int32 // at home
}

// part is one term of a row's gradient: that of a score against a vector. A finished gradient is a Dot with pull 1.
// Rows sum their own parts, in a fixed order, so updates need no locks and do not depend on the threads.
type part struct {
	source   *kernel.Matrix
	index    int32
	metric   kernel.Metric
	pull     float32
	facts    float32 // how many times the row is regularised for it
	row      int32
	previous int32
}

func tableOver(weights kernel.Matrix, optimizer string, threads int) *table {
	rows, floats := weights.Rows, weights.Cols
	t := &table{weights: weights, latest: kernel.Allocate[int32](rows), sums: make([]kernel.Matrix, threads)}
	switch optimizer {
	case RowAdagrad:
		t.squares = kernel.NewMatrix(rows, 1)
	case Adam:
		t.squares, t.means = kernel.NewMatrix(rows, floats), kernel.NewMatrix(rows, floats)
	default:
		t.squares = kernel.NewMatrix(rows, floats)
	}
	if rows <= 1<<17 {
		t.marks = make([]uint64, rows/64+1)
	}
	for i := range t.sums {
		t.sums[i].Resize(1, floats)
	}
	return t
}

func (t *table) add(row int32, p part) {
	if t.home == nil {
		p.row = row
		t.parts = append(t.parts, p)
	} else if own := row - t.firstOwn; own >= 0 && int(own) < len(t.ownRows) {
		t.home.add(t.ownRows[own], p)
	}
}

// chain links each row's parts, and lists the rows that have any.
func (t *table) chain() {
	warm := int32(0)
	for i := 0; t.marks == nil && i < len(t.parts); i++ { // in a loop of its own, the waits for memory overlap
		warm += t.latest[t.parts[i].row]
	}
	runtime.KeepAlive(warm)
	for i := range t.parts {
		p := &t.parts[i]
		p.previous, t.latest[p.row] = t.latest[p.row], int32(i+1)
		if t.marks != nil {
			t.marks[p.row/64] |= 1 << (p.row % 64)
		} else if p.previous == 0 {
			t.touched = append(t.touched, p.row)
		}
	}
	// Rows go in order, as a batch's queries do, so each thread keeps to the part of the table that its cache holds.
	for i, word := range t.marks {
		for ; word != 0; word &= word - 1 {
			t.touched = append(t.touched, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	clear(t.marks)
}

// forget drops the parts.
func (t *table) forget() {
	for _, row := range t.touched {
		t.latest[row] = 0
	}
	t.parts, t.touched = t.parts[:0], t.touched[:0]
}

// gradient sums a row's chained parts into dst and adds the penalty's.
func (t *table) gradient(dst []float32, row int32, p penalty) {
	clear(dst)
	weights, facts := t.weights.Row(int(row)), float32(0)
	for i := t.latest[row]; i != 0; i = t.parts[i-1].previous {
		part := &t.parts[i-1]
		part.metric.AddGradient(dst, weights, part.source.Row(int(part.index)), part.pull)
		facts += part.facts
	}
	if facts > 0 && !t.unit {
		p.addGradient(dst, weights, facts)
	}
}

// update takes one step of the optimiser on every row that has parts, and forgets them.
func (t *table) update(pool *kernel.Pool, p penalty, rate float32) {
	t.chain()
	pool.For(len(t.touched), func(worker, lo, hi int) {
		gradient := t.sums[worker].Row(0)
		for i := lo; i < hi; i++ {
			if i+2 < hi {
				t.weights.Prefetch(int(t.touched[i+2]))
				t.squares.Prefetch(int(t.touched[i+2]))
			}
			row := int(t.touched[i])
			t.gradient(gradient, t.touched[i], p)
			switch weights, squares := t.weights.Row(row), t.squares.Row(row); {
			case t.means.Rows > 0:
				kernel.Adam(weights, t.means.Row(row), squares, gradient, rate)
			case len(squares) == len(weights):
				kernel.Adagrad(weights, squares, gradient, rate)
			default:
				squares[0] += kernel.Dot.Score(gradient, gradient) / float32(len(gradient))
				kernel.AddScaled(weights, gradient, -rate/float32(math.Sqrt(float64(squares[0])+1e-20)))
			}
			if t.unit {
				kernel.ToUnitCircle(t.weights.Row(row))
			}
		}
	})
	t.forget()
}

// lend makes the table stand for rows that something else computed, until drain.
func (t *table) lend(rows kernel.Matrix) {
	t.weights, t.latest = rows, resized(t.latest, rows.Rows)
	t.parts, t.touched = t.parts[:0], t.touched[:0]
	clear(t.latest)
}

// drain sets dst to the gradients of the rows that were lent.
func (t *table) drain(pool *kernel.Pool, dst *kernel.Matrix, p penalty) {
	t.chain()
	dst.Resize(t.weights.Rows, t.weights.Cols)
	pool.For(dst.Rows, func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			t.gradient(dst.Row(row), int32(row), p)
		}
	})
}

// penalty is the regularisers: n3 times the cubed moduli of a fact's three vectors, and l2 times their squares.
type penalty struct {
	n3, l2  float32
	complex bool
}

func (p penalty) addGradient(dst, weights []float32, facts float32) {
	switch {
	case p.n3 > 0 && p.complex:
		kernel.AddComplexSignedSquare(dst, weights, 3*p.n3*facts)
	case p.n3 > 0:
		kernel.AddSignedSquare(dst, weights, 3*p.n3*facts)
	}
	if p.l2 > 0 {
		kernel.AddScaled(dst, weights, 2*p.l2*facts)
	}
}
