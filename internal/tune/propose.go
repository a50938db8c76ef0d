package tune

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	spreadTrials = 4   // after the defaults, before the scores are used
	candidates   = 400 // that the surrogate chooses among
)

// propose lists points to try after some trials, the most promising first. It does not know how many trials will
// follow, so a longer search begins as a shorter one does.
func propose(axes []Axis, trials []Trial, seed uint64) [][]float64 {
	if len(trials) == 0 {
		return [][]float64{make([]float64, len(axes))}
	}
	points := make([][]float64, candidates)
	if len(trials) <= spreadTrials {
		for i := range points {
			points[i] = spread(axes, len(trials)+i, seed)
		}
		return points
	}
	ranked := slices.SortedStableFunc(slices.Values(trials), func(a, b Trial) int { return cmp.Compare(b.MRR, a.MRR) })
	model, rng := fitSurrogate(axes, ranked), rand.New(rand.NewPCG(seed, uint64(len(trials))))
	type candidate struct {
		point []float64
		gain  float64
	}
	list := make([]candidate, candidates)
	for i := range list {
		const leaders = 3
		point := near(axes, ranked[min(rng.IntN(leaders), rng.IntN(leaders))].Point, len(trials), rng)
		list[i] = candidate{point, model.expectedGain(point)}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.gain, a.gain) })
	for i, c := range list {
		points[i] = c.point
	}
	return points
}

// spread is the nth point of a Kronecker sequence. Points come in opposite pairs, so that two trials show a slope,
// and settings of little sway move little, so that they do not hide it.
func spread(axes []Axis, n int, seed uint64) []float64 {
	rng, point := rand.New(rand.NewPCG(seed, 0)), make([]float64, len(axes))
	stride := math.Phi
	for i, axis := range axes {
		_, share := math.Modf(rng.Float64() + float64((n+1)/2)*stride)
		const reach = 0.8
		x := reach * axis.Sway * (2*share - 1)
		if n%2 == 0 {
			x = -x
		}
		point[i], stride = max(x, axis.Low), math.Sqrt(stride+float64(i)+2)
	}
	return point
}

// near moves a few settings of a point, by less as the trials add up.
func near(axes []Axis, centre []float64, trials int, rng *rand.Rand) []float64 {
	point, sure := slices.Clone(centre), rng.IntN(len(axes))
	radius := max(1.2/math.Sqrt(float64(trials)), 0.2)
	for i, axis := range axes {
		if i == sure || rng.Float64() < 0.6*axis.Sway {
			point[i] = min(max(point[i]+radius*rng.NormFloat64(), axis.Low), 1)
		}
	}
	return point
}
