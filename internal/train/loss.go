package train

import (
	"math"

	"github.com/lacuna/lacuna/internal/kernel"
)

// A loss takes the scores of one query: its own candidates, of which the first are the true answers, and the
// candidates that the batch shares. It replaces each score by weight times the derivative, and returns weight
// times the loss. A shared candidate stands for as many entities as its share says.
type loss func(own []float32, answers int, shared []float32, shares *sample, weight float32) float32

// softmax is each answer's cross-entropy, against the answers and the shared candidates together.
func softmax(own []float32, answers int, shared []float32, shares *sample, weight float32) float32 {
	if shares.logShares != nil {
		kernel.AddScaled(shared, shares.logShares, 1)
	}
	highest, ownSum := max(kernel.Max(own), kernel.Max(shared)), kernel.Sum(own[:answers])
	total := kernel.Exponentiate(own, highest) + kernel.Exponentiate(shared, highest)
	count := float32(answers)
	kernel.Scale(shared, weight*count/total)
	kernel.Scale(own, weight*count/total)
	kernel.Shift(own[:answers], -weight)
	return weight * (count*(highest+float32(math.Log(float64(total)))) - ownSum)
}

// logistic judges every candidate on its own: true for the answers, false for the rest. Offset is added to each score.
func logistic(offset float32) loss {
	return func(own []float32, answers int, shared []float32, shares *sample, weight float32) (value float32) {
		for i := range own {
			if own[i] += offset; i < answers {
				own[i] = -own[i]
			}
		}
		value = kernel.Sigmoid(own)
		for i := range own {
			if own[i] *= weight; i < answers {
				own[i] = -own[i]
			}
		}
		if len(shared) > 0 {
			kernel.Shift(shared, offset)
			value += shares.mean * kernel.Sigmoid(shared)
			if shares.uneven { // the value, which only shows divergence, stays rough
				kernel.Divide(shared, shares.chances)
				kernel.Scale(shared, weight)
			} else {
				kernel.Scale(shared, weight*shares.mean)
			}
		}
		return weight * value
	}
}

// hinge wants the one answer to beat each of the query's own negatives by the margin.
func hinge(margin float32) loss {
	return func(own []float32, _ int, _ []float32, _ *sample, weight float32) (value float32) {
		answer, negatives := own[0], own[1:]
		weight /= float32(len(negatives))
		own[0] = 0
		for i, score := range negatives {
			negatives[i] = 0
			if shortfall := margin + score - answer; !(shortfall <= 0) { // NaN must reach the total
				value += weight * shortfall
				negatives[i] = weight
				own[0] -= weight
			}
		}
		return value
	}
}
