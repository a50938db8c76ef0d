package lacuna

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// theory is rules and known-false facts, bound to the names of some facts.
type theory struct {
	names     vocabulary
	rules     []rules.Rule
	negatives *graph.Graph
}

// newTheory takes nil for either the rules or the negatives.
func newTheory(names vocabulary, facts *graph.Graph, text *Rules, negatives *Facts, o Observer) (t theory, err error) {
	t.names, t.negatives = names, graph.New(facts.Entities(), nil)
	if text != nil {
		if t.rules, t.names, err = text.bind(names, facts); err != nil {
			return t, err
		}
		if len(t.rules) == 0 {
			o.notef("%s holds no rules", text.name)
		}
	}
	if negatives == nil {
		return t, nil
	}
	var unseen []Fact
	if t.negatives, unseen = t.names.index(negatives); len(unseen) > 0 {
		o.notef("%s left out, for a name that no true fact has, such as %s", counted(len(unseen), "false fact"), unseen[0])
	}
	return t, nil
}

func (t theory) checkNegatives(known *graph.Graph) error {
	for _, f := range t.negatives.Facts() {
		if known.Has(f.Edge()) {
			return fmt.Errorf("%s is given both as true and as false; remove one of the two", t.names.spell(f))
		}
	}
	return nil
}

// conclude gives what follows from the facts with at least the given confidence, and the world that holds what follows for certain.
func (t theory) conclude(ctx context.Context, facts *graph.Graph, likely []rules.Likely, floor float64) ([]rules.Derivation, rules.World, error) {
	given := rules.World{True: facts, False: t.negatives}
	derivations, err := rules.Infer(ctx, t.rules, given, likely, floor)
	return derivations, given.With(certainOnly(derivations)), err
}

// fewRules is more than people write by hand. Mined ones, chained far, would derive nearly everything.
const fewRules = 100

// concludeFar goes down to the given floor if the rules allow it, and else to what is likelier true than not.
func (t theory) concludeFar(ctx context.Context, facts *graph.Graph, likely []rules.Likely, floor float64, o Observer) ([]rules.Derivation, rules.World, error) {
	if len(t.rules) <= fewRules {
		derivations, world, err := t.conclude(ctx, facts, likely, floor)
		if limit, ok := errors.AsType[*rules.LimitError](err); !ok || !limit.Tangled {
			return derivations, world, err
		}
	}
	o.notef("these rules derive so much that only what has confidence 0.5 or more is kept")
	return t.conclude(ctx, facts, likely, 0.5)
}

func certainOnly(derivations []rules.Derivation) []rules.Derivation {
	return slices.DeleteFunc(slices.Clone(derivations), func(d rules.Derivation) bool { return d.Confidence < 1 })
}

// reportViolations names the facts that break a certain rule.
func (t theory) reportViolations(world rules.World, o Observer) {
	const shown = 10
	violations, total := rules.Violations(t.rules, world, shown)
	for _, v := range violations {
		rule := t.rules[v.Rule]
		o.notef("the rule on line %d, %s, is broken by %s", rule.Line, rule.Text(t.names.forRules()), t.names.spellClaims(world, v.Claims))
	}
	if total > len(violations) {
		o.notef("certain rules are broken at least %d times; give a weight to a rule that has exceptions", total)
	}
}

// someConclusions is a sample of what one step of the rules says about the relations that pass the test.
func (t theory) someConclusions(world rules.World, most int, wanted func(relation int32) bool) (facts []graph.Fact) {
	grounder := rules.NewGrounder(t.rules, world)
	for i, rule := range t.rules {
		heads := slices.DeleteFunc(rule.Clauses(), func(c rules.Clause) bool { return c.Head.Negated || !wanted(c.Head.Relation) })
		if len(heads) == 0 {
			continue
		}
		grounder.Each(i, most, func(b rules.Binding) {
			for _, c := range heads {
				facts = append(facts, c.Head.Ground(b))
			}
		})
	}
	return facts
}

// Inference says how far [Apply] goes.
type Inference struct {
	Negatives     *Facts  // known-false facts, which negated premises match
	MinConfidence float64 // of a derivation, which is the product of its rules' weights; 0 means 0.1, or 0.5 if that is too much
	Observer
}

// Apply lists what follows from facts by rules alone, each fact with the last step of its best derivation.
// What a certain rule forbids is left out, and facts that break one are noted.
func Apply(ctx context.Context, facts *Facts, text *Rules, opt Inference) (findings []Finding, err error) {
	if !(opt.MinConfidence >= 0 && opt.MinConfidence <= 1) {
		return nil, optionErrorf("--min-confidence is %v; it must be above 0 and at most 1", opt.MinConfidence)
	}
	known := graph.New(facts.list.Entities.Len(), facts.list.Facts)
	t, err := newTheory(facts.vocabulary(), known, text, opt.Negatives, opt.Observer)
	if err == nil {
		err = t.checkNegatives(known)
	}
	if err != nil {
		return nil, err
	}
	var derivations []rules.Derivation
	var world rules.World
	if opt.MinConfidence > 0 {
		derivations, world, err = t.conclude(ctx, known, nil, opt.MinConfidence)
	} else {
		derivations, world, err = t.concludeFar(ctx, known, nil, 0.1, opt.Observer)
	}
	if err != nil {
		return nil, err
	}
	t.reportViolations(world, opt.Observer)
	constraints := rules.NewConstraints(t.rules)
	for _, d := range derivations {
		if !d.False && !constraints.Forbids(world, d.Fact) {
			findings = append(findings, Finding{t.names.spell(d.Fact), d.Confidence, t.names.explain(t.rules[d.Rule], world, d)})
		}
	}
	if len(findings) == 0 {
		opt.notef("nothing new follows: no premise holds, or the conclusions are known, forbidden or under --min-confidence")
	}
	return findings, nil
}
