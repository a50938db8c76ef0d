package embed

import (
	"cmp"
	"math"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Sketchable reports a model that [Model.Screen] could serve.
func (m *Model) Sketchable() bool { return m.Sweeps() && m.Metric == kernel.Dot }

// Screens reports that the model has what [Model.Screen] needs.
func (m *Model) Screens() bool { return m.Stored != nil && m.Stored.Sketches != nil && m.Sketchable() }

// SketchBytes is the size of all the entities' sketches.
func (m *Model) SketchBytes() int64 {
	return int64(m.Entities.Rows) * int64(kernel.SketchBytes(m.Entities.Cols))
}

// FillSketches sets dst to those bytes, from the given one on.
func (m *Model) FillSketches(pool *kernel.Pool, dst []byte, from int64) {
	size := kernel.SketchBytes(m.Entities.Cols)
	first, skipped := int(from/int64(size)), int(from%int64(size))
	pool.For((skipped+len(dst)+size-1)/size, func(_, lo, hi int) {
		sketch := make([]byte, size)
		for i := lo; i < hi; i++ {
			kernel.Sketch(sketch, m.Entities.Row(first+i))
			at := i*size - skipped
			copy(dst[max(at, 0):], sketch[max(-at, 0):])
		}
	})
}

// Screen is [Model.Summarise] for one vector, from the sketches. One query waits on memory, and they are a quarter of
// it. No score of a run is above its highest, but the best may be a little below. The sums and the scores set aside
// are close, not exact.
func (m *Model) Screen(pool *kernel.Pool, highest, sums, vector []float32, aside *Aside) error {
	const runs = 64 // at a time
	probe, size, errs := kernel.NewProbe(vector), kernel.SketchBytes(len(vector)), make([]error, pool.Threads())
	pool.For(len(highest), func(worker, lo, hi int) {
		start, end := lo*kernel.Run, min(hi*kernel.Run, m.Entities.Rows)
		room, place := make([]float32, runs*kernel.Run), aside.From(start)
		var doubts [runs]float32
		for first := start; first < end; first += len(room) {
			scores, run := room[:min(len(room), end-first)], first/kernel.Run
			count := min(runs, hi-run)
			for i := range count {
				at := i * kernel.Run
				doubts[i] = probe.Dots(scores[at:min(at+kernel.Run, len(scores))], m.Stored.Sketches[(first+at)*size:])
			}
			place = aside.take(place, first, scores)
			kernel.Summarise(highest[run:], sums[run:], scores)
			for i, doubt := range doubts[:count] {
				highest[run+i] += doubt
				sums[run+i] *= float32(math.Exp(-float64(doubt)))
			}
			// Checksums follow a block behind, while it is in the cache: the products have work to do as they wait on memory.
			const block = 1 << 20
			behind := max(start, first+len(scores)-block/size)
			if first+len(scores) == end {
				behind = end
			}
			if _, err := m.sketches(start, behind); err != nil {
				errs[worker] = err
				return
			}
		}
	})
	return cmp.Or(errs...)
}
