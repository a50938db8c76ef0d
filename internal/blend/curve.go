package blend

import "math"

// curve straightens log-odds. One line through all candidates follows the unlikely ones, which are most, and misses
// the likeliest, which are the ones shown. It is the value at 0 and then the slope between each two knots, all
// rising. An empty one changes nothing.
type curve []float64

var knots = []float64{math.Inf(-1), -4, -2, -0.5, math.Inf(1)}

// stretches is 1, and how much of the way from 0 to x lies between each two knots.
func stretches(x float64) []float64 {
	parts := []float64{1}
	for i, low := range knots[:len(knots)-1] {
		high := knots[i+1]
		parts = append(parts, min(max(x, low), high)-min(max(0, low), high))
	}
	return parts
}

func (c curve) at(x float64) float64 {
	if len(c) == 0 || math.IsInf(x, 0) {
		return x
	}
	return dot(c, stretches(x))
}

// before is the x at which the curve has a value.
func (c curve) before(y float64) float64 {
	if len(c) == 0 || math.IsInf(y, 0) {
		return y
	}
	i := 1 // the knot that ends y's stretch, or the last that is finite
	for i < len(knots)-2 && c.at(knots[i]) < y {
		i++
	}
	beyond := y - c.at(knots[i])
	if beyond > 0 {
		return knots[i] + beyond/c[i+1]
	}
	return knots[i] + beyond/c[i]
}

// fitCurve takes examples of whole facts. Its result is shift above what fits them.
func (o *Odds) fitCurve(pairs []example, seen, shift float64) {
	prior, rising := []float64{-shift}, []int{}
	for i := range len(knots) - 1 {
		prior, rising = append(prior, 1), append(rising, i+1)
	}
	examples := make([]example, len(pairs))
	for i, pair := range pairs {
		examples[i] = example{stretches(dot(o.Both[:], pair.evidence) + shift), pair.weight, pair.heldOut}
	}
	o.Curve = regression{examples, seen, prior}.fit(rising...)
	o.Curve[0] += shift
}
