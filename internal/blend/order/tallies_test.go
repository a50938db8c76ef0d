package order

import (
	"math/rand/v2"
	"testing"
)

func TestTalliesMatchAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, entities := range []int32{1, 1000, 150_000, 1 << 24} {
		counts := newTallies[int](int(entities))
		for _, touches := range []int{100, 200_000, 100} {
			want := map[int32]int{}
			for range touches {
				e := rng.Int32N(entities)
				*counts.touch(e)++
				want[e]++
			}
			for e, count := range want {
				if other := rng.Int32N(entities); *counts.of(e) != count || *counts.of(other) != want[other] || len(counts.touched) != len(want) {
					t.Fatalf("of %d entities, %d or %d is miscounted", entities, e, other)
				}
			}
			counts.reset()
		}
		if len(counts.slots) > 1<<19 {
			t.Errorf("%d entities take %d slots", entities, len(counts.slots))
		}
	}
}
