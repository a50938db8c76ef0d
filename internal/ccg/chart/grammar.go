package chart

import "github.com/lacuna/lacuna/internal/ccg"

// origin is how a constituent was made, as far as that limits its use. The limits leave one derivation for each meaning.
type origin uint8

const (
	plain            origin = iota
	word                    // with any punctuation after it
	opening                 // a mark that belongs to the word after it
	opened                  // a word with such a mark
	premodified             // by a modifier or an auxiliary; what modifies it from the right must do so first
	nounPhrase              // made from a noun, which is what a reduced relative modifies
	composedForward         // may not be the function of a forward rule (Eisner 1996)
	composedBackward        // nor this of a backward one
	raised                  // only to be composed
	conjunct                // a conjunction and what follows it
	coordinated             // two conjuncts
	setOff                  // a noun phrase after a comma or bracket, only to become an appositive
	changed                 // to another type; conjuncts are changed together, not one by one
	reduced                 // a reduced relative that modifies a noun phrase
)

// sign is all that the rules see of a constituent.
type sign struct {
	category *ccg.Category
	origin   origin
}

// outcome is a sign that a rule makes. Its cost is minus a log probability, and stands for how rare the rule is.
type outcome struct {
	sign
	rule ccg.Rule
	cost float32
}

// binary lists what two neighbours can make.
func binary(left, right sign) []outcome {
	switch {
	case left.origin == conjunct || left.origin == setOff || right.origin == setOff:
		return nil
	case right.category.IsPunctuation():
		return absorb(left, right)
	case left.category.IsPunctuation():
		return afterMark(left, right)
	case left.category.Atom == "conj":
		return conjoin(right, 0)
	case right.origin == conjunct:
		if left.origin == raised || left.origin == changed || left.origin == reduced || !right.category.Argument.Matches(left.category) {
			return nil
		}
		return []outcome{{sign{left.category, coordinated}, ccg.BackwardApply, 0}}
	}
	var outcomes []outcome
	for rule := ccg.ForwardApply; rule <= ccg.BackwardCrossCompose; rule++ {
		if result := ccg.Combine(rule, left.category, right.category); result != nil {
			if o, allowed := restrict(rule, left, right, result); allowed {
				outcomes = append(outcomes, o)
			}
		}
	}
	return outcomes
}

// restrict keeps application and composition to the normal form, and composition to where English needs it.
func restrict(rule ccg.Rule, left, right sign, result *ccg.Category) (o outcome, allowed bool) {
	o = outcome{sign{result, plain}, rule, 0}
	l, r := left.category, right.category
	switch rule {
	case ccg.ForwardApply:
		if l.IsModifier() || isAuxiliary(l) {
			o.origin = premodified
		} else if result.Atom == "NP" && r.Target().Atom == "N" {
			o.origin = nounPhrase
		}
		return o, left.origin != composedForward && left.origin != raised && right.origin != raised && agrees(l.Argument, r)
	case ccg.BackwardApply:
		if left.origin == premodified && r.IsModifier() || left.origin == nounPhrase && right.origin == reduced {
			return o, false
		}
		if right.origin == changed && isVerbPhrase(l) && l.Argument.Feature == "thr" {
			o.cost = 6 // in "there is no dog barking" it is not "there" that barks
		}
		return o, right.origin != composedBackward && right.origin != raised && left.origin != raised && agrees(r.Argument, l)
	case ccg.ForwardCompose:
		o.origin, o.cost = composedForward, 0.3
		awaitsNoun := r.Argument.Atom == "N" && !l.IsModifier()
		return o, left.origin != composedForward && right.origin != raised && !awaitsNoun
	case ccg.BackwardCompose: // for clusters of arguments, as in "gave Ann a book and Bob a pen"
		o.origin = composedBackward
		return o, (left.origin == raised || left.origin == composedBackward) && right.origin != composedBackward
	case ccg.BackwardCrossCompose:
		if !isAuxiliary(l) {
			o.cost = 1
		}
		crosses := result.Target().Atom == "S" || l.Argument.Atom == "PP"
		moves := r.IsModifier() && right.origin != composedBackward || right.origin == raised
		return o, crosses && moves && (isAuxiliary(l) || !l.IsModifier()) && left.origin != composedForward && left.origin != raised
	}
	return o, false
}

// agrees keeps an ordinary noun phrase from standing for "there".
func agrees(wanted, given *ccg.Category) bool {
	return wanted.Feature != "thr" || given.Feature == "thr"
}

func isVerbPhrase(c *ccg.Category) bool {
	return c.Slash == '\\' && c.Result.Atom == "S" && c.Argument.Atom == "NP"
}

// form is the feature of a verb phrase, and empty for anything else.
func form(c *ccg.Category) string {
	if isVerbPhrase(c) {
		return c.Result.Feature
	}
	return ""
}

func isAuxiliary(c *ccg.Category) bool {
	if c.Slash != '/' || form(c.Result) == "" {
		return false
	}
	f := form(c.Argument)
	return f == "b" || f == "ng" || f == "pt" || f == "pss"
}

// absorb gives a mark to the word before it.
func absorb(left, mark sign) []outcome {
	if left.origin != word || left.category.IsPunctuation() || mark.origin == opening {
		return nil
	}
	return []outcome{{left, ccg.RightPunctuation, 0}}
}

func afterMark(mark, right sign) (outcomes []outcome) {
	if mark.origin == opening && (right.origin == word || right.origin == opened) {
		outcomes = append(outcomes, outcome{sign{right.category, opened}, ccg.LeftPunctuation, 0})
	}
	atom := mark.category.Atom
	separates := mark.origin == word && (atom == "," || atom == ";" || atom == ":")
	if right.category.Atom == "NP" && (separates || atom == "LRB") {
		outcomes = append(outcomes, outcome{sign{right.category, setOff}, ccg.LeftPunctuation, 0})
	}
	if separates { // though the tagger should have called it a conjunction
		outcomes = append(outcomes, conjoin(right, 4)...)
	}
	return outcomes
}

func conjoin(right sign, cost float32) []outcome {
	c := right.category
	if right.origin == raised || right.origin == conjunct || c.Atom == "conj" {
		return nil
	}
	like := func(c *ccg.Category, cost float32) outcome {
		return outcome{sign{&ccg.Category{Slash: '\\', Result: c, Argument: c}, conjunct}, ccg.Conjoin, cost}
	}
	outcomes := []outcome{like(c, cost)}
	if f := form(c); f == "ng" || f == "pss" || f == "adj" { // predicates need not be alike: "is tired and resting"
		for _, other := range []string{"ng", "pss", "adj"} {
			if other != f {
				outcomes = append(outcomes, like(ccg.MustCategory(`S[`+other+`]\NP`), cost+2))
			}
		}
	}
	return outcomes
}
