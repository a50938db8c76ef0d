package order

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
)

// lesson is a dossier with the held-out answers to its query.
type lesson struct {
	dossier
	answers  []int // places among the candidates
	spared   []int // those of other held-out answers, which are no rivals
	unplaced int   // how many answers were not proposed
}

// ask compiles both ends of some facts, in their order, until the deadline if there is one.
func (s *Sources) ask(ctx context.Context, pool *kernel.Pool, facts []graph.Fact, deadline time.Time, observe func(share float64)) ([]dossier, error) {
	var queries []graph.Query
	listed := map[graph.Query]bool{}
	for _, f := range facts {
		for _, q := range [2]graph.Query{f.Edge().Query, f.Edge().Reverse().Query} {
			if !listed[q] {
				queries, listed[q] = append(queries, q), true
			}
		}
	}
	const mostAtOnce = 192 // between two looks at the clock
	dossiers, ranker, done := make([]dossier, len(queries)), s.ranker(pool), 0
	for part := range slices.Chunk(queries, min(ranker.Block(), mostAtOnce)) {
		if ctx.Err() != nil || passed(deadline) {
			break
		}
		if err := s.investigate(ctx, ranker, part, dossiers[done:]); err != nil {
			return nil, err
		}
		done += len(part)
		observe(float64(done) / float64(len(queries)))
	}
	return dossiers[:done], ctx.Err()
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// appendLesson adds one for those of a query's held-out answers that are wanted, if any is.
func appendLesson(lessons []lesson, d dossier, heldOut []int32, wanted func(answer int32) bool) []lesson {
	l := lesson{dossier: d}
	for _, answer := range heldOut {
		switch place := slices.Index(d.candidates, answer); {
		case place >= 0 && wanted(answer):
			l.answers = append(l.answers, place)
		case place >= 0:
			l.spared = append(l.spared, place)
		case wanted(answer):
			l.unplaced++
		}
	}
	if len(l.answers)+l.unplaced == 0 {
		return lessons
	}
	return append(lessons, l)
}

// marks are sums over the answers of some lessons.
type marks struct{ loss, reciprocals, answers float64 }

func (m *marks) add(other marks) {
	m.loss, m.reciprocals, m.answers = m.loss+other.loss, m.reciprocals+other.reciprocals, m.answers+other.answers
}

// mark turns what the network says of each candidate into the derivative of the loss by that. Each answer is in a
// softmax of its own, with the wrong candidates and with all that were not proposed. The network has no say over
// those, which keeps the two kinds on one scale.
func (l *lesson) mark(says []float32) marks {
	m := marks{answers: float64(len(l.answers) + l.unplaced)}
	kernel.AddScaled(says, l.logShares, 1)
	own := make([]float32, len(l.answers))
	for k, i := range l.answers {
		own[k], says[i] = says[i], rank.Excluded
	}
	for _, i := range l.spared {
		says[i] = rank.Excluded
	}
	for _, score := range own {
		m.reciprocals += 1 / rank.Among(says, score)
	}
	highest := max(kernel.Max(says), l.logRest)
	rivals := float64(kernel.Exponentiate(says, highest)) + math.Exp(float64(l.logRest-highest))
	m.loss = float64(l.unplaced) * (math.Log(rivals) - float64(l.logRest-highest))
	pull := float64(l.unplaced) / rivals
	for k, score := range own {
		const extreme = 60
		size := math.Exp(float64(max(min(score-highest, extreme), -extreme)))
		m.loss, pull = m.loss+math.Log1p(rivals/size), pull+1/(rivals+size)
		own[k] = float32(-rivals / (rivals + size))
	}
	kernel.Scale(says, float32(pull))
	for k, i := range l.answers {
		says[i] = own[k]
	}
	return m
}
