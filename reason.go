package lacuna

import (
	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
)

// Reason is why a fact is proposed. It is spelled with the names of [Options].Names, where there are any.
type Reason struct {
	Rule     string  // that derives it, if one does
	Weight   float64 // of that rule
	Premises Claims  // that match the rule
	Way      []Fact  // or the known facts that lead along a path
	Quote    Quote   // or a sentence that mentions both entities
	Similar  []Fact  // otherwise, the known facts that are most like it
}

func (r Reason) String() string {
	switch {
	case r.Rule != "" && len(r.Premises) == 0:
		return "by the rule " + r.Rule
	case r.Rule != "":
		return "from " + listed(r.Premises) + " by the rule " + r.Rule
	case len(r.Way) > 0:
		return "from " + listed(r.Way)
	case r.Quote != Quote{}:
		return "mentioned together in " + r.Quote.String()
	case len(r.Similar) > 0:
		return "like " + listed(r.Similar)
	}
	return "from the embedding alone"
}

// reason prefers a rule. A weak one gives way to a sentence, and a very weak one to similar facts too.
func (c *contents) reason(asked graph.Edge) (r Reason) {
	const weak, veryWeak = 0.3, 0.05
	f := asked.Fact()
	derivation, derived := c.logic.Derivation(f)
	if !derived && c.ruleScorer != nil {
		derivation, derived = c.ruleScorer().ExplainAnswer(asked)
	}
	given := derived && derivation.Rule < len(c.rules)
	if !given && derivation.Confidence < weak {
		if r.Quote = c.corpus.quote(f.Head, f.Tail); r.Quote != (Quote{}) {
			return r
		}
	}
	if !given && derivation.Confidence < veryWeak && c.embedding != nil {
		r.Similar = c.shown().spellAll(blend.Precedents(c.known, c.embedding, f))
	}
	if derived && r.Similar == nil {
		return c.because(derivation)
	}
	return r
}

func (c *contents) because(d rules.Derivation) Reason {
	return c.shown().explain(c.ruleScorer().Rule(d.Rule), c.world, d)
}

// reasons gives a reason for each of count facts, each from the end that was asked about.
func (c *contents) reasons(pool *kernel.Pool, count int, edge func(i int) graph.Edge) []Reason {
	reasons := make([]Reason, count)
	pool.For(count, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			reasons[i] = c.reason(edge(i))
		}
	})
	return reasons
}
