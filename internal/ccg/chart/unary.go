package chart

import "github.com/lacuna/lacuna/internal/ccg"

// change is a rule of one child.
type change struct {
	to     string
	origin origin
	cost   float32
}

const (
	ofNoun       = `N\N`
	ofNounPhrase = `NP\NP`
	ofVerb       = `(S\NP)\(S\NP)`
	ofSentence   = `S/S`
)

func changes(s sign) []change {
	switch s.origin {
	case setOff:
		return []change{{ofNounPhrase, plain, 1.5}}
	case conjunct:
		return nil
	}
	switch s.category.String() {
	case "N", "N[num]":
		if s.origin == coordinated { // cats and dogs are two kinds of thing, not one
			return nil
		}
		return []change{{"NP", nounPhrase, 0}}
	case "NP":
		return []change{{`S/(S\NP)`, raised, 0.5}, {`(S\NP)\((S\NP)/NP)`, raised, 3},
			{`((S\NP)/NP)\(((S\NP)/NP)/NP)`, raised, 2}, {`((S\NP)/PP)\(((S\NP)/PP)/NP)`, raised, 2}}
	case "PP":
		return []change{{`(S\NP)\((S\NP)/PP)`, raised, 2}}
	case `S[ng]\NP`:
		return []change{{ofNoun, changed, 0.5}, {ofNounPhrase, reduced, 0.7}, {ofVerb, changed, 1}, {ofSentence, changed, 1.5}, {"NP", changed, 1.5}}
	case `S[pss]\NP`:
		return []change{{ofNoun, changed, 0.5}, {ofNounPhrase, reduced, 0.7}, {ofVerb, changed, 2}, {ofSentence, changed, 2}}
	case `S[adj]\NP`:
		return []change{{ofNoun, changed, 1.5}, {ofNounPhrase, reduced, 1.5}, {ofVerb, changed, 3}, {ofSentence, changed, 3}}
	case `S[to]\NP`:
		return []change{{ofNoun, changed, 1}, {ofNounPhrase, reduced, 1.2}, {ofVerb, changed, 0.7}, {ofSentence, changed, 1.5}, {"NP", changed, 4}}
	case "S[dcl]": // the day he left
		return []change{{ofNoun, changed, 4}}
	case `S[dcl]/NP`, `(S[to]\NP)/NP`:
		return []change{{ofNoun, changed, 1}, {ofNounPhrase, reduced, 1.2}}
	}
	return nil
}

// unary lists what a constituent can become alone.
func unary(s sign) (outcomes []outcome) {
	for _, c := range changes(s) {
		rule := ccg.Change
		if c.origin == raised {
			rule = ccg.Raise
		}
		outcomes = append(outcomes, outcome{sign{ccg.MustCategory(c.to), c.origin}, rule, c.cost})
	}
	return outcomes
}

// The cost of a constituent that makes no sense alone, and of one that may not stand alone even as a fragment.
const incomplete, unusable = 10, 1000

// rootCost is how unlikely a constituent is to be all that someone says.
func rootCost(s sign) float32 {
	c := s.category
	switch {
	case s.origin == raised || s.origin == setOff || s.origin == reduced:
		return unusable
	case s.origin == conjunct:
		return incomplete
	case c.Atom == "S" && (c.Feature == "dcl" || c.Feature == "q" || c.Feature == "wq"):
		return 0
	case form(c) == "b":
		return 1
	case c.Atom == "NP":
		return 4
	case c.Atom == "S" || c.Atom == "PP" || form(c) != "":
		return 5
	}
	return incomplete
}
