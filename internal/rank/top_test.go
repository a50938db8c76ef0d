package rank

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestOfLongRowsWithTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		scores, levels := make([]float32, rng.IntN(3000)), 1+rng.IntN(500)
		count, floor := 1+rng.IntN(50), []float32{Excluded, 0, float32(levels - 3)}[rng.IntN(3)]
		var want []Scored[int32]
		for e := range scores {
			if scores[e] = float32(rng.IntN(levels)); rng.IntN(levels) == 0 {
				scores[e] = Excluded
			}
			if scores[e] > floor {
				want = append(want, Scored[int32]{int32(e), scores[e]})
			}
		}
		slices.SortStableFunc(want, func(a, b Scored[int32]) int { return cmp.Compare(b.Score, a.Score) })
		if got := Best(scores, count, floor); !slices.Equal(got, want[:min(len(want), count)]) {
			t.Fatalf("the best %d above %v of %d are %v", count, floor, len(scores), got)
		}
	}
}
