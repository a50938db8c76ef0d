package lacuna

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/rules"
)

// prohibitions lists the certain rules that the fact would break, each with the facts that it would clash with.
func (q *inquiry) prohibitions() {
	if !q.c.logic.Forbids(q.fact.Edge()) {
		return
	}
	const mostSearched = 10_000
	settled, own, listed := q.c.logic.Settled, rules.Claim{Fact: q.fact}, map[int]bool{}
	violations, _ := rules.Violations(q.c.rules, settled.With([]rules.Derivation{{Claim: own}}), mostSearched)
	for _, v := range violations {
		if at := slices.Index(v.Claims, own); at >= 0 && !listed[v.Rule] {
			listed[v.Rule] = true
			r := q.names.explain(q.c.rules[v.Rule], settled, rules.Derivation{Premises: slices.Delete(v.Claims, at, at+1)})
			detail := "it would break the rule " + r.Rule
			if len(r.Premises) > 0 {
				detail += ", given " + r.Premises.String()
			}
			q.found = append(q.found, Evidence{"forbidden", against, math.NaN(), detail, r})
		}
	}
	if len(listed) == 0 {
		q.add("forbidden", against, math.NaN(), forbiddenNote)
	}
}

// rules lists those that derive the fact, and then those that deny it.
func (q *inquiry) rules() {
	if q.c.ruleScorer == nil {
		return
	}
	steps := map[string][]rules.Derivation{}
	chained, isChained := q.c.logic.Derivation(q.fact) // its premises may be derived too
	if isChained {
		steps[inFavour] = append(steps[inFavour], chained)
	}
	for d := range q.c.ruleScorer().Derivations(q.fact) {
		if d.False {
			steps[against] = append(steps[against], d)
		} else if !isChained || d.Rule != chained.Rule {
			steps[inFavour] = append(steps[inFavour], d)
		}
	}
	for _, bearing := range []string{inFavour, against} {
		list := steps[bearing]
		for _, d := range list[:min(len(list), mostShown)] {
			q.cite("rule", bearing, d.Confidence, q.c.because(d))
		}
		q.more("rule", bearing, len(list))
	}
}

func (q *inquiry) sentences() {
	quotes := q.c.corpus.quotesOf(q.fact.Head, q.fact.Tail)
	for _, quote := range quotes[:min(len(quotes), mostShown)] {
		q.cite("sentence", "", math.NaN(), Reason{Quote: quote})
	}
	q.more("sentence", "", len(quotes))
}
