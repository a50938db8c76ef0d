package train

import (
	"math/bits"

	"github.com/lacuna/lacuna/internal/kernel"
)

// table is trainable rows: their weights, their optimiser's state, and the gradients of the step under way.
type table struct {
	weights, squares, means kernel.Matrix
	unit                    bool // rows stay on the unit circle

	parts   []part
	latest  []int32  // for each row, 1 + the index of its latest part, or 0
	marks   []uint64 // a bit for each row that has parts
	touched []int32
	sums    []kernel.Matrix // a row of scratch for each worker
}

// part is one term of a row's gradient: that of a score against a vector. A finished gradient is a Dot with pull 1.
// Rows sum their own parts, in a fixed order, so updates need no locks and do not depend on the threads.
type part struct {
	source   *kernel.Matrix
	index    int32
	metric   kernel.Metric
	pull     float32
	facts    float32 // how many times the row is regularised for it
	previous int32
}

func tableOver(weights kernel.Matrix, optimizer string, threads int) *table {
	rows, floats := weights.Rows, weights.Cols
	t := &table{
		weights: weights,
		squares: kernel.NewMatrix(rows, floats),
		marks:   make([]uint64, rows/64+1),
		latest:  make([]int32, rows),
		sums:    make([]kernel.Matrix, threads),
	}
	if optimizer == Adam {
		t.means = kernel.NewMatrix(rows, floats)
	}
	for i := range t.sums {
		t.sums[i].Resize(1, floats)
	}
	return t
}

func (t *table) add(row int32, p part) {
	p.previous = t.latest[row]
	t.marks[row/64] |= 1 << (row % 64)
	t.parts = append(t.parts, p)
	t.latest[row] = int32(len(t.parts))
}

// gradient sums a row's parts into dst and adds the penalty's.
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
	// Rows go in order, as a batch's queries do, so each thread keeps to the part of the table that its cache holds.
	for i, word := range t.marks {
		for ; word != 0; word &= word - 1 {
			t.touched = append(t.touched, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	clear(t.marks)
	pool.For(len(t.touched), func(worker, lo, hi int) {
		gradient := t.sums[worker].Row(0)
		for i := lo; i < hi; i++ {
			if i+2 < hi {
				t.weights.Prefetch(int(t.touched[i+2]))
				t.squares.Prefetch(int(t.touched[i+2]))
			}
			row := int(t.touched[i])
			t.gradient(gradient, t.touched[i], p)
			if t.means.Rows > 0 {
				kernel.Adam(t.weights.Row(row), t.means.Row(row), t.squares.Row(row), gradient, rate)
			} else {
				kernel.Adagrad(t.weights.Row(row), t.squares.Row(row), gradient, rate)
			}
			if t.unit {
				kernel.ToUnitCircle(t.weights.Row(row))
			}
		}
	})
	for _, row := range t.touched {
		t.latest[row] = 0
	}
	t.parts, t.touched = t.parts[:0], t.touched[:0]
}

// lend makes the table stand for rows that something else computed, until drain.
func (t *table) lend(rows kernel.Matrix) {
	t.weights, t.latest, t.marks = rows, resized(t.latest, rows.Rows), resized(t.marks, rows.Rows/64+1)
	t.parts = t.parts[:0]
	clear(t.latest)
}

// drain sets dst to the gradients of the rows that were lent.
func (t *table) drain(pool *kernel.Pool, dst *kernel.Matrix, p penalty) {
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
