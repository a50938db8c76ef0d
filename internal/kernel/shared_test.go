package kernel

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

func TestSharedTableEqualsCompare(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for _, rows := range []int{1, 37, 2003} { // the last is too large to count as cached
			for _, m := range []Metric{Dot, L1, L2} {
				table, x := gapped(rng, rows, 263), gapped(rng, blockRows+5, 263)
				want, shared := NewMatrix(x.Rows, rows), NewSharedTable(table, m)
				NewPool(1).Compare(want, x, table, m, Exact)
				check := func(i int) {
					got := make([]float32, rows)
					if shared.Compare(NewPool(1), got, x.Row(i)); !slices.Equal(got, want.Row(i)) {
						t.Errorf("metric %d, %d rows: vector %d scores otherwise", m, rows, i)
					}
				}
				check(0)
				var callers sync.WaitGroup
				for i := range x.Rows {
					callers.Go(func() { check(i) })
				}
				callers.Wait()
				check(1) // while others are expected
				if shared.expected > 1 {
					t.Errorf("a caller who is alone would wait for %d", shared.expected)
				}
			}
		}
	})
}
