package train

import (
	"math"
	"math/rand/v2"
	"slices"
)

// sample is the candidates that a batch shares: all the rows of a table, or a fresh draw from them.
type sample struct {
	rows      []int32   // sorted
	columns   []int32   // for each row of the table, its place in rows; stale where it is not there
	logShares []float32 // the log of how many rows each stands for; nil if all are there
	mean      float32   // how many rows one stands for on average
	chances   []float32 // one over how many rows each stands for
	uneven    bool      // the logistic loss must go by chances, not by the mean

	size       int
	cumulative []float64 // the chance of each row or an earlier one; nil if nothing is drawn
}

// newSample draws size rows at a time, or takes all if there are no more than that. Half of the draws
// follow counts and the rest are uniform: frequent answers are the hard rivals, but rare ones need pushing too.
func newSample(size int, counts []int) *sample {
	s := &sample{size: size, mean: 1, columns: make([]int32, len(counts))}
	if size == All || size >= len(counts) {
		for row := range counts {
			s.rows, s.columns[row] = append(s.rows, int32(row)), int32(row)
		}
		return s
	}
	total, soFar := 0, 0.0
	for _, count := range counts {
		total += count
	}
	for _, count := range counts {
		soFar += 0.5*float64(count)/float64(total) + 0.5/float64(len(counts))
		s.cumulative = append(s.cumulative, soFar)
	}
	return s
}

func (s *sample) drawn() bool { return s.cumulative != nil }

// draw takes one row from each of size equal slices of probability, which varies less than independent draws do.
func (s *sample) draw(rng *rand.Rand) {
	if !s.drawn() {
		return
	}
	s.rows, s.logShares, s.chances = s.rows[:0], s.logShares[:0], s.chances[:0]
	for slice := range s.size {
		row, _ := slices.BinarySearch(s.cumulative[:len(s.cumulative)-1], (float64(slice)+rng.Float64())/float64(s.size))
		if len(s.rows) == 0 || s.rows[len(s.rows)-1] != int32(row) {
			s.rows, s.logShares = append(s.rows, int32(row)), append(s.logShares, 0)
		}
		s.logShares[len(s.rows)-1]++
	}
	for i, row := range s.rows {
		s.columns[row] = int32(i)
		chance := s.cumulative[row]
		if row > 0 {
			chance -= s.cumulative[row-1]
		}
		share := float64(s.logShares[i]) / (chance * float64(s.size))
		s.logShares[i], s.chances = float32(math.Log(share)), append(s.chances, float32(1/share))
	}
	s.mean = float32(len(s.cumulative)) / float32(len(s.rows))
}

// exclude takes the given rows out of a query's scores against the sample.
func (s *sample) exclude(scores []float32, rows []int32) {
	for _, row := range rows {
		if column := int(s.columns[row]); column < len(s.rows) && s.rows[column] == row {
			scores[column] = float32(math.Inf(-1))
		}
	}
}
