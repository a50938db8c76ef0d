package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSummariseMatchesEachRunAlone(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, size := range []int{0, 1, Run, 3*Run + 7} {
			x, runs := random(rand.New(rand.NewPCG(1, 1)), size+1)[1:], ceilDiv(size, Run)
			Scale(x, 30)
			highest, sums := make([]float32, runs+1), make([]float32, runs+1)
			Summarise(highest, sums, x)
			for i, run := range slices.Collect(slices.Chunk(x, Run)) {
				if want := portable.highest(run); highest[i] != want || !near(sums[i], portable.sumExp(run, want), 1e-5) {
					t.Errorf("run %d of %d values has %v and %v", i, size, highest[i], sums[i])
				}
			}
			if highest[runs] != 0 || sums[runs] != 0 {
				t.Errorf("it wrote past the runs of %d values", size)
			}
		}
	})
}
