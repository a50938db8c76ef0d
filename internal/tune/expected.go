package tune

import (
	"math"
	"slices"
)

// ExpectedBest gives, for each n from 1 to the number of scores, the expected maximum of n draws from them with
// replacement (Dodge et al. 2019, "Show Your Work").
func ExpectedBest(scores []float64) []float64 {
	sorted, expected := slices.Sorted(slices.Values(scores)), make([]float64, len(scores))
	for n := range expected {
		below := 0.0 // the chance that every draw is among the scores before this one
		for i, score := range sorted {
			atMost := math.Pow(float64(i+1)/float64(len(sorted)), float64(n+1))
			expected[n], below = expected[n]+score*(atMost-below), atMost
		}
	}
	return expected
}
