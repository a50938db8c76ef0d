package train

import (
	"math"

	"github.com/lacuna/lacuna/internal/kernel"
)

// A loss takes the scores of one query: its own candidates, of which the first are the true answers, and the
// candidates that the batch shares. A shared candidate stands for as many entities as its share says.
type loss struct {
	name   string
	offset float32 // added to each score under the logistic loss; the margin of a hinge
}

var softmax = loss{name: Softmax}

func logistic(offset float32) loss { return loss{Logistic, offset} }

func hinge(margin float32) loss { return loss{Margin, margin} }

// sumUp is the part of a softmax that ranks do apart. It sets each shared score to its exponential over the highest's,
// and returns the highest and the log of the true total.
func (l loss) sumUp(shared []float32, shares *sample) (highest, logTotal float32) {
	if l.name != Softmax {
		return 0, 0
	}
	if shares.logShares != nil {
		kernel.AddScaled(shared, shares.logShares, 1)
	}
	if highest = kernel.Max(shared); math.IsInf(float64(highest), -1) {
		clear(shared)
		return highest, highest
	}
	return highest, highest + float32(math.Log(float64(kernel.Exponentiate(shared, highest))))
}

// verdict is a query's scores after sumUp.
type verdict struct {
	own, shared []float32
	answers     int
	weight      float32
	highest     float32
	logTotals   []float32 // of each rank
}

// pull replaces each score by weight times the derivative, and returns weight times the loss.
func (l loss) pull(v verdict, shares *sample) float32 {
	switch l.name {
	case Logistic:
		return v.logistic(l.offset, shares)
	case Margin:
		return v.hinge(l.offset)
	}
	return v.softmax()
}

// softmax is each answer's cross-entropy, against the answers and the shared candidates together.
func (v verdict) softmax() float32 {
	top, ownSum := max(kernel.Max(v.own), kernel.Max(v.logTotals)), kernel.Sum(v.own[:v.answers])
	total, count := kernel.Exponentiate(v.own, top)+kernel.SumExp(v.logTotals, top), float32(v.answers)
	kernel.Scale(v.shared, v.weight*count/total*float32(math.Exp(float64(v.highest-top))))
	kernel.Scale(v.own, v.weight*count/total)
	kernel.Shift(v.own[:v.answers], -v.weight)
	return v.weight * (count*(top+float32(math.Log(float64(total)))) - ownSum)
}

// logistic judges every candidate on its own: true for the answers, false for the rest.
func (v verdict) logistic(offset float32, shares *sample) (value float32) {
	for i := range v.own {
		if v.own[i] += offset; i < v.answers {
			v.own[i] = -v.own[i]
		}
	}
	value = kernel.Sigmoid(v.own)
	for i := range v.own {
		if v.own[i] *= v.weight; i < v.answers {
			v.own[i] = -v.own[i]
		}
	}
	if len(v.shared) > 0 {
		kernel.Shift(v.shared, offset)
		value += shares.mean * kernel.Sigmoid(v.shared)
		if shares.uneven { // the value, which only shows divergence, stays rough
			kernel.Divide(v.shared, shares.chances)
			kernel.Scale(v.shared, v.weight)
		} else {
			kernel.Scale(v.shared, v.weight*shares.mean)
		}
	}
	return v.weight * value
}

// hinge wants the one answer to beat each of the query's own negatives by the margin.
func (v verdict) hinge(margin float32) (value float32) {
	answer, negatives := v.own[0], v.own[1:]
	weight := v.weight / float32(len(negatives))
	v.own[0] = 0
	for i, score := range negatives {
		negatives[i] = 0
		if shortfall := margin + score - answer; !(shortfall <= 0) { // NaN must reach the total
			value += weight * shortfall
			negatives[i] = weight
			v.own[0] -= weight
		}
	}
	return value
}
