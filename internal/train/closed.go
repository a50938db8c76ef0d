package train

import (
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Closed asks for one-to-many logistic loss in a closed world, whose scores can be held against a threshold: every
// entity is asked under every relation, even if it has no answers, and whatever is not a fact is false. Only
// forward links are learned. A run with it cannot be resumed.
type Closed struct {
	Usage []int // of each entity; the more it is used, the more often it is a candidate
}

// A sample of the entities gives that loss on average. But nearly all of it comes from a few wrong answers, which
// a sample seldom holds, and then at a great weight. So a query keeps the ones that it has met as rivals, which it
// scores every time at a weight of 1, and the sample stands for the rest.
const (
	mostRivals            = 64
	rivalFrom, rivalUntil = 0.02, 0.002 // probabilities
)

type closedWorld struct {
	Closed
	rivals [][]int32 // by query
}

func (s *stepper) rivalsOf(q graph.Query) *[]int32 {
	return &s.closed.rivals[int(q.Entity)*s.links.weights.Rows/2+int(graph.RelationOf(q.Link))]
}

func (s *stepper) appendEveryQuery(groups []group) []group {
	for entity := range int32(s.facts.Entities()) {
		for relation := range int32(s.links.weights.Rows / 2) {
			q := graph.Query{Entity: entity, Link: graph.Forward(relation)}
			start, answers := s.facts.Find(q)
			groups = append(groups, group{q, uint32(start), uint32(len(answers))})
		}
	}
	return groups
}

func (s *stepper) learnClosed() {
	s.regroup()
	s.closed.rivals = make([][]int32, len(s.groups))
	s.entityTerm = &term{
		left: s.entities, candidates: s.entities, operator: s.form.Operator, metric: s.form.Metric,
		loss: logistic(s.LogisticOffset()), shared: newSample(s.Samples, s.closed.Usage, s.shard),
	}
	s.entityTerm.shared.uneven = s.entityTerm.shared.drawn()
}

// poseClosed adds to a query's rivals some entities nearby in the graph, which are the likeliest to become rivals.
func (s *stepper) poseClosed(batch []group, rng *rand.Rand) (edges int) {
	const tries = 6
	t := s.entityTerm
	for _, g := range batch {
		start := len(t.own)
		t.own = append(append(t.own, s.facts.Targets[g.start:][:g.count]...), *s.rivalsOf(g.Query)...)
		for try := range tries {
			near := s.neighbour(g.Entity, rng)
			if try%2 == 1 {
				near = s.neighbour(near, rng)
			}
			if !slices.Contains(t.own[start:], near) {
				t.own = append(t.own, near)
			}
		}
		t.moves = append(t.moves, move{table: s.links, row: g.Link})
		t.add(question{left: g.Entity, answers: int(g.count), weight: 1, penalised: 1})
		edges += int(g.count)
	}
	t.shared.draw(rng)
	return edges
}

func (s *stepper) neighbour(entity int32, rng *rand.Rand) int32 {
	if _, targets := s.facts.Edges(entity); len(targets) > 0 {
		return targets[rng.IntN(len(targets))]
	}
	return entity
}

// noteRivals reads the pulls of the batch that was just run, each of which is a probability times a weight.
func (s *stepper) noteRivals(batch []group) {
	t := s.entityTerm
	s.pool.For(len(batch), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			c, pulls, place := t.cases[i], t.scores.Row(i), s.rivalsOf(batch[i].Query)
			rivals := (*place)[:0]
			for j := c.start + c.answers; j < c.end && len(rivals) < mostRivals; j++ {
				if t.ownScores[j] > rivalUntil {
					rivals = append(rivals, t.own[j])
				}
			}
			const block = 64 // most hold none
			for first := 0; t.shared.uneven && first < len(pulls) && len(rivals) < mostRivals; first += block {
				if part := pulls[first:min(first+block, len(pulls))]; kernel.Max(part) > rivalFrom {
					rivals = t.shared.appendLikely(rivals, part, first)
				}
			}
			*place = rivals
		}
	})
}

func (s *sample) appendLikely(rows []int32, pulls []float32, first int) []int32 {
	for j, pull := range pulls {
		if pull*s.chances[first+j] > rivalFrom {
			rows = append(rows, s.rows[first+j])
		}
	}
	return rows
}
