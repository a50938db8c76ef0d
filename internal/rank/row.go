package rank

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Row is one query's score for every entity, however it is held. One goroutine uses it at a time.
type Row interface {
	At(entity int32) float32
	Set(entity int32, score float32)
	Shift(by float32)
	ExcludeAll()
	LogSumExp() float64
	// Best is the count highest scores above floor. Among equals the earlier entity wins.
	Best(count int, floor float32) []Scored[int32]
	// Above is how many scores are higher than the given one.
	Above(score float32) int
	// Draw draws count entities by the softmax of their scores, each with the number that it stands for.
	Draw(count int, rng *rand.Rand) []Scored[int32]
}

// Take excludes some entities from a row, and gives the scores that they had.
func Take(row Row, entities []int32) []float32 {
	scores := make([]float32, len(entities))
	for i, e := range entities {
		scores[i] = row.At(e)
		row.Set(e, Excluded)
	}
	return scores
}

// Whole is a [Row] that holds every score.
type Whole []float32

func (w Whole) At(entity int32) float32         { return w[entity] }
func (w Whole) Set(entity int32, score float32) { w[entity] = score }
func (w Whole) Shift(by float32)                { kernel.Shift(w, by) }
func (w Whole) ExcludeAll()                     { kernel.Fill(w, Excluded) }
func (w Whole) LogSumExp() float64              { return kernel.LogSumExp(w) }

func (w Whole) Best(count int, floor float32) []Scored[int32] { return Best(w, count, floor) }

func (w Whole) Above(score float32) int {
	above, _ := kernel.CountFrom(w, score)
	return above
}

func (w Whole) Draw(count int, rng *rand.Rand) []Scored[int32] {
	highest := kernel.Max(w)
	if highest == Excluded {
		return nil
	}
	d, first := newDraw(highest, kernel.SumExp(w, highest), count, rng), 0
	for run := range slices.Chunk(w, kernel.Run) {
		if !d.passes(kernel.SumExp(run, highest)) {
			d.search(first, run)
		}
		first += kernel.Run
	}
	return d.drawn
}

// draw takes entities at even gaps in the running sum of exp(score - highest).
type draw struct {
	highest   float32
	gap, next float64
	drawn     []Scored[int32]
}

func newDraw(highest, total float32, count int, rng *rand.Rand) *draw {
	gap := float64(total) / float64(count)
	return &draw{highest: highest, gap: gap, next: gap * rng.Float64()}
}

// passes goes past a run with the given sum, unless a draw falls in it.
func (d *draw) passes(sum float32) bool {
	if float64(sum) <= d.next {
		d.next -= float64(sum)
		return true
	}
	return false
}

func (d *draw) search(first int, run []float32) {
	for i, score := range run {
		size := math.Exp(float64(score - d.highest))
		for d.next -= size; d.next < 0; d.next += d.gap {
			d.drawn = append(d.drawn, Scored[int32]{int32(first + i), float32(d.gap / size)})
		}
	}
}
