package kernel

import (
	"math"
	"slices"
)

// Run is how many scores [Summarise] takes together.
const Run = 64

// Summarise sets, for each run of x, its highest value and the sum of exp(value - highest). The last run may be short.
func Summarise(highest, sums, x []float32) {
	whole := len(x) / Run
	active.summarise(highest[:whole], sums[:whole], x)
	if rest := x[whole*Run:]; len(rest) > 0 {
		highest[whole] = Max(rest)
		sums[whole] = SumExp(rest, highest[whole])
	}
}

func summarisePortably(highest, sums, x []float32) {
	for i := range highest {
		run := x[i*Run:][:Run]
		highest[i], sums[i] = slices.Max(run), 0
		for _, v := range run {
			sums[i] += float32(math.Exp(float64(v - highest[i])))
		}
	}
}
