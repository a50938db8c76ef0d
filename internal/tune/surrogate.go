package tune

import (
	"math"
	"slices"
)

// surrogate is a Gaussian process that guesses a point's score from the trials. Its kernel is fixed, since a few
// trials could not fit one. It sees only their order, so a trial that diverged or was pruned does not bend it.
type surrogate struct {
	axes     []Axis
	points   [][]float64
	factor   [][]float64 // the rows of the Cholesky factor of their covariance
	whitened []float64   // their scores, divided by that
	best     float64     // the guess at the best trial
}

// fitSurrogate takes trials with the best first.
func fitSurrogate(axes []Axis, ranked []Trial) *surrogate {
	const mostTrials, noise = 100, 0.05
	ranked = ranked[:min(len(ranked), mostTrials)]
	s, scores := &surrogate{axes: axes}, make([]float64, len(ranked))
	for i, t := range ranked {
		place := slices.IndexFunc(ranked, func(other Trial) bool { return other.MRR == t.MRR })
		scores[i] = math.Sqrt2 * math.Erfinv(1-float64(2*place+1)/float64(len(ranked)))
		row := s.whiten(s.covariances(t.Point))
		s.points, s.factor = append(s.points, t.Point), append(s.factor, append(row, math.Sqrt(1+noise-dot(row, row))))
	}
	s.whitened = s.whiten(scores)
	s.best, _ = s.guess(ranked[0].Point)
	return s
}

// covariances of a point with the trials. Half is a sum over the axes, which lets a trial speak for far points that
// share one setting with it.
func (s *surrogate) covariances(point []float64) []float64 {
	const length = 0.6
	row := make([]float64, len(s.points))
	for i, other := range s.points {
		var squares, alone, total float64
		for j, axis := range s.axes {
			gap, weight := (point[j]-other[j])/length, axis.Sway*axis.Sway
			squares, alone, total = squares+weight*gap*gap, alone+weight*math.Exp(-gap*gap/2), total+weight
		}
		row[i] = (math.Exp(-squares/2) + alone/total) / 2
	}
	return row
}

// whiten solves factor × result = v, in place.
func (s *surrogate) whiten(v []float64) []float64 {
	for i, row := range s.factor {
		v[i] = (v[i] - dot(row[:i], v)) / row[i]
	}
	return v
}

func (s *surrogate) guess(point []float64) (mean, deviation float64) {
	row := s.whiten(s.covariances(point))
	return dot(row, s.whitened), math.Sqrt(max(1-dot(row, row), 1e-12))
}

// expectedGain is by how much a point is expected to beat the best trial, counting a loss as 0.
func (s *surrogate) expectedGain(point []float64) float64 {
	mean, deviation := s.guess(point)
	z := (mean - s.best) / deviation
	return deviation * (z*math.Erfc(-z/math.Sqrt2)/2 + math.Exp(-z*z/2)/math.Sqrt(2*math.Pi))
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
