package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/team"
)

// sample is the candidates that a batch shares: all the rows of a table, or a fresh draw from them.
type sample struct {
	rows      []int32   // sorted; of a sharded table, those of this rank
	logShares []float32 // the log of how many rows each stands for; nil if all are there
	mean      float32   // how many rows one stands for on average
	chances   []float32 // one over how many rows each stands for
	uneven    bool      // the logistic loss must go by chances, not by the mean

	shard      team.Shard
	size       int
	cumulative []float64 // the chance of each row or an earlier one; nil if nothing is drawn
	guide      []int32   // for equal steps of chance, the first row that reaches each
	picks      []int32
	points     []float64
}

// newSample draws size rows at a time, or takes all if there are no more than that. Half of the draws
// follow counts and the rest are uniform: frequent answers are the hard rivals, but rare ones need pushing too.
func newSample(size int, counts []int, shard team.Shard) *sample {
	s := &sample{size: size, mean: 1, shard: shard}
	if size == All || size >= len(counts) {
		for row := range int32(shard.Held(len(counts))) {
			s.rows = append(s.rows, row)
		}
		return s
	}
	total, soFar := sum(counts), 0.0
	s.cumulative, s.guide = make([]float64, len(counts)), make([]int32, len(counts)/4+1)
	step := 0
	for row, count := range counts {
		soFar += 0.5*float64(count)/total + 0.5/float64(len(counts))
		for s.cumulative[row] = soFar; step < len(s.guide) && float64(step) <= soFar*float64(len(s.guide)); step++ {
			s.guide[step] = int32(row)
		}
	}
	return s
}

func (s *sample) drawn() bool { return s.cumulative != nil }

// draw takes one row from each of size equal slices of probability, which varies less than independent draws do.
// Every rank draws the same, and keeps its own.
func (s *sample) draw(rng *rand.Rand) {
	if !s.drawn() {
		return
	}
	s.pick(rng)
	s.rows, s.logShares, s.chances = s.rows[:0], s.logShares[:0], s.chances[:0]
	distinct := 0
	for i := 0; i < len(s.picks); distinct++ {
		picked, times := s.picks[i], 0
		for ; i < len(s.picks) && s.picks[i] == picked; i++ {
			times++
		}
		row, chance := s.shard.Row(picked), s.cumulative[picked]
		if row == team.Elsewhere {
			continue
		}
		if picked > 0 {
			chance -= s.cumulative[picked-1]
		}
		share := float64(times) / (chance * float64(s.size))
		s.rows, s.logShares, s.chances = append(s.rows, row), append(s.logShares, float32(math.Log(share))), append(s.chances, float32(1/share))
	}
	s.mean = float32(len(s.cumulative)) / float32(distinct)
}

// pick takes two passes, so that on a large table the waits for memory overlap.
func (s *sample) pick(rng *rand.Rand) {
	s.picks, s.points = resized(s.picks, s.size), resized(s.points, s.size)
	for slice := range s.size {
		s.points[slice] = (float64(slice) + rng.Float64()) / float64(s.size)
		s.picks[slice] = s.guide[min(int(s.points[slice]*float64(len(s.guide))), len(s.guide)-1)]
	}
	for slice, row := range s.picks {
		for int(row) < len(s.cumulative)-1 && s.cumulative[row] < s.points[slice] {
			row++
		}
		s.picks[slice] = row
	}
}

// column is a row's place among the sample's.
func (s *sample) column(row int32) (column int, found bool) {
	if !s.drawn() {
		return int(row), row != team.Elsewhere && int(row) < len(s.rows)
	}
	return slices.BinarySearch(s.rows, row)
}

// exclude takes the given rows out of a query's scores against the sample.
func (s *sample) exclude(scores []float32, rows []int32) {
	for _, row := range rows {
		if column, found := s.column(row); found {
			scores[column] = float32(math.Inf(-1))
		}
	}
}
