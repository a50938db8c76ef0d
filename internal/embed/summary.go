package embed

import (
	"cmp"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Verify reports damage to some rows of Entities. Until it has passed them, nothing may rest on their values.
func (m *Model) Verify(lo, hi int) error {
	if m.Unverified == nil {
		return nil
	}
	return m.Unverified(lo*m.Entities.Stride, hi*m.Entities.Stride)
}

// Summarises reports that a score follows from two vectors alone, as [Model.Summarise] needs.
func (m *Model) Summarises() bool { return m.Pairs == nil && m.Prior == nil }

// Summarise is [kernel.Summarise] of each vector's scores, which never leave the cache. Nor do the rows of the table
// between being verified and scored.
func (m *Model) Summarise(pool *kernel.Pool, highest, sums, vectors kernel.Matrix) error {
	const stretch = 4 * kernel.Run
	errs := make([]error, pool.Threads())
	pool.For((m.Entities.Rows+stretch-1)/stretch, func(worker, lo, hi int) {
		var scores kernel.Matrix
		for first := lo * stretch; first < hi*stretch && errs[worker] == nil; first += stretch {
			table := m.Entities.Slice(first, min(first+stretch, m.Entities.Rows))
			errs[worker] = m.Verify(first, first+table.Rows)
			scores.Resize(vectors.Rows, table.Rows)
			m.compare(pool.Worker(worker), scores, vectors, table)
			for i := range vectors.Rows {
				kernel.Summarise(highest.Row(i)[first/kernel.Run:], sums.Row(i)[first/kernel.Run:], scores.Row(i))
			}
		}
	})
	return cmp.Or(errs...)
}

func (m *Model) compare(w *kernel.Worker, dst, vectors, table kernel.Matrix) {
	const fewestToPack = 4
	if vectors.Rows >= fewestToPack {
		w.Compare(dst, vectors, table, m.Metric, kernel.Exact)
		return
	}
	for i := range vectors.Rows {
		vector, scores := vectors.Row(i), dst.Row(i)
		for e := range scores {
			scores[e] = m.Metric.Score(vector, table.Row(e))
		}
	}
}
