package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Scored is an item and how good it is.
type Scored[T any] struct {
	Item  T
	Score float32
}

// Top keeps the best few of many items. Among equals the earlier wins.
type Top[T any] struct {
	size  int
	floor float32
	items []Scored[T]
}

// NewTop keeps the best size items, of those that score above floor.
func NewTop[T any](size int, floor float32) *Top[T] { return &Top[T]{size: size, floor: floor} }

// Floor is a score that an item has to pass.
func (t *Top[T]) Floor() float32 { return t.floor }

// Add offers an item.
func (t *Top[T]) Add(item T, score float32) {
	if score > t.floor {
		if t.items = append(t.items, Scored[T]{item, score}); len(t.items)/2 >= t.size {
			t.Best()
		}
	}
}

// Best is the items kept so far, best first, until the next Add.
func (t *Top[T]) Best() []Scored[T] {
	slices.SortStableFunc(t.items, func(a, b Scored[T]) int { return cmp.Compare(b.Score, a.Score) })
	if len(t.items) >= t.size && t.size > 0 {
		t.floor = t.items[t.size-1].Score
	}
	t.items = t.items[:min(len(t.items), t.size)]
	return t.items
}

// Best is the count highest of a row of scores, of those above floor.
func Best(scores []float32, count int, floor float32) []Scored[int32] {
	// The highest of a run is quick to find. The count best of those are a floor, which most runs are wholly under.
	const run = kernel.Run
	highest := make([]float32, 0, len(scores)/run+1)
	for part := range slices.Chunk(scores, run) {
		highest = append(highest, kernel.Max(part))
	}
	if 0 < count && count < len(highest) && len(highest) < 16*count { // a short list soon finds its own floor
		sorted := slices.Clone(highest)
		slices.Sort(sorted)
		if below := math.Nextafter32(sorted[len(sorted)-count], Excluded); below > floor {
			floor = below
		}
	}
	top := NewTop[int32](count, floor)
	for i, most := range highest {
		if most <= top.floor {
			continue
		}
		for e := i * run; e < min((i+1)*run, len(scores)); e++ {
			if scores[e] > top.floor {
				top.Add(int32(e), scores[e])
			}
		}
	}
	return top.Best()
}
