package rules

import (
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// effort is how far a rule is followed for one query. In a large graph, a mined rule that passes a hub can have
// millions of answers, and then says next to nothing of each.
type effort uint8

const (
	slight effort = iota
	ample
	unbounded
)

// strong is the least weight of a mined rule that gets ample effort.
const strong = 0.1

// hubAnswers under one link are too many for slight effort.
const hubAnswers = 4096

func (s *Scorer) effortFor(number int32, r *Rule) effort {
	switch {
	case !s.Bounded || int(number) < len(s.rules):
		return unbounded
	case r.Weight >= strong:
		return ample
	}
	return slight
}

// allow bounds the walker's next step.
func (s *search) allow(e effort) {
	const slightWork, ampleWork = 1 << 14, 1 << 18
	switch w := s.walker; e {
	case slight:
		w.Limit, w.Widest = w.Work+slightWork, hubAnswers
	case ample:
		w.Limit, w.Widest = w.Work+ampleWork, math.MaxInt
	default:
		w.Limit, w.Widest = math.MaxInt, math.MaxInt
	}
}

// isBroad reports a rule whose answers are not worth listing.
func (s *search) isBroad(c constantRule) bool {
	return c.effort == slight &&
		(c.target == anyTarget || len(s.world.True.Answers(graph.Query{Entity: c.target, Link: graph.Inverse(c.link)})) > hubAnswers)
}

// holdersAmong is those of some entities that findHolders would list.
func (s *search) holdersAmong(c constantRule, entities []int32) (holders []int32) {
	for _, e := range entities {
		q := graph.Query{Entity: e, Link: c.link}
		if e == c.constant || e == c.target {
			continue
		}
		if c.target == anyTarget && walk.Leaves(s.world.True.Answers(q), e, c.constant) || s.world.True.Has(graph.Edge{Query: q, Answer: c.target}) {
			holders = append(holders, e)
		}
	}
	return holders
}
