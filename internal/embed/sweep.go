package embed

import (
	"cmp"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Sweeps reports that a score follows from two vectors alone, as [Model.Sweep] needs.
func (m *Model) Sweeps() bool { return m.Pairs == nil && m.Prior == nil }

// Aside is some rows of the table, in order, and the scores that a sweep takes out for them.
type Aside struct {
	Rows   []int32
	Scores []float32
}

// Reset keeps the scratch memory.
func (a *Aside) Reset(rows []int32) {
	a.Rows, a.Scores = rows, slices.Grow(a.Scores[:0], len(rows))[:len(rows)]
}

// From is the place of the first of the rows that is not before the given one.
func (a *Aside) From(row int) int {
	place, _ := slices.BinarySearch(a.Rows, int32(row))
	return place
}

// take goes on from a place through the scores that begin at the first row, and gives the place where it stopped.
func (a *Aside) take(place, first int, scores []float32) int {
	for ; place < len(a.Rows) && int(a.Rows[place])-first < len(scores); place++ {
		score := &scores[int(a.Rows[place])-first]
		a.Scores[place], *score = *score, float32(math.Inf(-1))
	}
	return place
}

// stretch is how many entities are scored at a time.
const stretch = 4 * kernel.Run

// Sweep visits, on several threads, the scores of each vector for one stretch of the entities after another. They never
// leave the cache. Those that are set aside for a vector are -Inf.
func (m *Model) Sweep(pool *kernel.Pool, vectors kernel.Matrix, aside []Aside, visit func(worker, first int, scores kernel.Matrix)) error {
	errs := make([]error, pool.Threads())
	pool.For((m.Entities.Rows+stretch-1)/stretch, func(worker, lo, hi int) {
		var scores kernel.Matrix
		places := make([]int, len(aside))
		for i := range aside {
			places[i] = aside[i].From(lo * stretch)
		}
		for first := lo * stretch; first < hi*stretch; first += stretch {
			table := m.Entities.Slice(first, min(first+stretch, m.Entities.Rows))
			if err := m.verifyRows(first, first+table.Rows); err != nil {
				errs[worker] = err
				return
			}
			scores.Resize(vectors.Rows, table.Rows)
			pool.Worker(worker).Compare(scores, vectors, table, m.Metric, kernel.Exact)
			for i := range aside {
				places[i] = aside[i].take(places[i], first, scores.Row(i))
			}
			visit(worker, first, scores)
		}
	})
	return cmp.Or(errs...)
}

// Summarise is [kernel.Summarise] of each vector's scores, but for those that are set aside.
func (m *Model) Summarise(pool *kernel.Pool, highest, sums, vectors kernel.Matrix, aside []Aside) error {
	return m.Sweep(pool, vectors, aside, func(_, first int, scores kernel.Matrix) {
		for i := range vectors.Rows {
			kernel.Summarise(highest.Row(i)[first/kernel.Run:], sums.Row(i)[first/kernel.Run:], scores.Row(i))
		}
	})
}
