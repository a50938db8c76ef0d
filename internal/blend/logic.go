package blend

import (
	"context"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
)

// Logic is what rules say over a scorer's head: a derived fact is at least as likely as its derivation, and a
// forbidden one is no candidate. A nil Logic says nothing.
type Logic struct {
	World       rules.World // what rules take as premises: the learned facts and the certain consequences
	Settled     rules.World // what a new fact must not contradict: the validation facts too
	Constraints *rules.Constraints
	Derived     *Derived
	Raises      bool // derivations raise scores too, not only probabilities
}

// Forbids reports a fact that is known to be false, or that would break a certain rule.
func (l *Logic) Forbids(e graph.Edge) bool {
	return l != nil && l.Constraints.Forbids(l.Settled, e.Fact())
}

// Derivation is how a fact was derived, if it was.
func (l *Logic) Derivation(f graph.Fact) (rules.Derivation, bool) {
	if l == nil {
		return rules.Derivation{}, false
	}
	return l.Derived.derivation(f)
}

// withCertain adds to a query's known answers those that follow for certain. As candidates, they would take the whole
// softmax from the others, and the more of them a query had, the less room it would seem to have.
func (l *Logic) withCertain(q graph.Query, known []int32) []int32 {
	if l == nil || len(l.Derived.Answers(q)) == 0 {
		return known
	}
	answers := slices.Concat(known, l.World.True.Answers(q))
	slices.Sort(answers)
	return slices.Compact(answers)
}

func (l *Logic) exclude(q graph.Query, row rank.Row) {
	if l == nil {
		return
	}
	answers, all := l.Constraints.Forbidden(l.Settled, q)
	if rank.Take(row, answers); all {
		row.ExcludeAll()
	}
}

// logOdds is -Inf for an edge that was not derived, and +Inf for a certain one.
func (l *Logic) logOdds(e graph.Edge) float64 {
	if l == nil {
		return math.Inf(-1)
	}
	return logOddsOf(l.Derived.confidence(e))
}

func (l *Logic) derivedAnswers(q graph.Query) (edges []graph.Edge) {
	if l == nil {
		return nil
	}
	for _, answer := range l.Derived.Answers(q) {
		edges = append(edges, graph.Edge{Query: q, Answer: answer})
	}
	return edges
}

// raise lifts a derived edge's score to that at which the scorer would give it the derivation's probability.
func (j *Judge) raise(v view, e graph.Edge, score float32) float32 {
	if j.Logic == nil || !j.Logic.Raises {
		return score
	}
	target, forbidden := min(j.Logic.logOdds(e), 30), j.Logic.Forbids(e)
	if forbidden && j.Plain == Confidences {
		return 0
	}
	if forbidden || math.IsInf(target, -1) || math.IsInf(v.logTotal, 0) {
		return score
	}
	low, high := float32(v.logTotal)-100, float32(v.logTotal)+100
	if v.plain != nil {
		low, high = max(low, v.plain.None), v.plain.Highest
	}
	return max(score, bisect(low, high, func(s float32) bool { return j.Odds.alone(v.of(s)) < target }))
}

// Scorer is what ranks answers: the ranker's own, with misfits lowered, and derived facts raised if the logic does that.
func (j *Judge) Scorer() rank.Scorer {
	if j.Logic == nil || !j.Logic.Raises {
		return j.Types.lowering(j.Ranker.Scorer)
	}
	return raised{j.Types.lowering(j.Ranker.Scorer), j}
}

type raised struct {
	rank.Scorer
	judge *Judge
}

func (r raised) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	r.Scorer.Score(pool, dst, queries)
	pool.For(len(queries), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			if derived, scores := r.judge.Logic.derivedAnswers(queries[i]), dst.Row(i); len(derived) > 0 {
				v := r.judge.look(queries[i], rank.Whole(slices.Clone(scores)))
				for _, e := range derived {
					scores[e.Answer] = r.judge.raise(v, e, scores[e.Answer])
				}
			}
		}
	})
}

// takeDerived starts the list with the surest derived facts.
func (h *hunt) takeDerived(ctx context.Context) error {
	if h.Logic == nil {
		return nil
	}
	top := rank.NewTop[graph.Fact](h.Count, 0)
	for _, f := range h.Logic.Derived.Facts() {
		if h.About != nil && f.Head != *h.About && f.Tail != *h.About {
			continue
		}
		confidence := float32(h.Logic.Derived.confidence(f.Edge()))
		if _, wanted := slices.BinarySearch(h.Links, f.Edge().Link); wanted && confidence > top.Floor() && !h.Known.Has(f.Edge()) && !h.Logic.Forbids(f.Edge()) {
			top.Add(f, confidence)
		}
	}
	var uncertain []graph.Fact
	for _, best := range top.Best() {
		if h.judged[best.Item] = true; h.Logic.Derived.confidence(best.Item.Edge()) == 1 {
			h.best.Add(Finding{best.Item, math.Inf(1)}, math.MaxFloat32)
		} else {
			uncertain = append(uncertain, best.Item)
		}
	}
	verdicts, err := h.Verdicts(ctx, uncertain)
	for i, v := range verdicts {
		h.best.Add(Finding{uncertain[i], logOddsOf(v.Probability)}, float32(logOddsOf(v.Probability)))
	}
	return err
}
