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

// lessons asks both ends of some of the held-out facts, in their order, until the deadline if there is one.
func (s *Sources) lessons(ctx context.Context, pool *kernel.Pool, facts []graph.Fact, heldOut *graph.Graph, deadline time.Time) ([]lesson, error) {
	var queries []graph.Query
	wanted, listed := graph.New(heldOut.Entities(), facts), map[graph.Query]bool{}
	for _, f := range facts {
		for _, q := range [2]graph.Query{f.Edge().Query, f.Edge().Reverse().Query} {
			if !listed[q] {
				queries, listed[q] = append(queries, q), true
			}
		}
	}
	lessons, scores := make([]lesson, 0, len(queries)), kernel.Matrix{}
	for part := range slices.Chunk(queries, min(rank.Block(heldOut.Entities()), 192)) {
		if err := ctx.Err(); err != nil || passed(deadline) {
			return lessons, err
		}
		dossiers := make([]dossier, len(part))
		scores.Resize(len(part), heldOut.Entities())
		s.compile(pool, scores, part, dossiers)
		for _, d := range dossiers {
			lessons = append(lessons, newLesson(d, wanted.Answers(d.Query), heldOut.Answers(d.Query)))
		}
	}
	return lessons, nil
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

func newLesson(d dossier, answers, heldOut []int32) lesson {
	l := lesson{dossier: d}
	for i, candidate := range d.candidates {
		if _, isAnswer := slices.BinarySearch(answers, candidate); isAnswer {
			l.answers = append(l.answers, i)
		} else if _, isTrue := slices.BinarySearch(heldOut, candidate); isTrue {
			l.spared = append(l.spared, i)
		}
	}
	l.unplaced = len(answers) - len(l.answers)
	return l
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
