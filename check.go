package lacuna

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// RuleCheck is how far an embedding obeys a rule.
type RuleCheck struct {
	Rule            string
	Score           float64 // the rule's mean probability where its premise is known; NaN if that is nowhere
	Converse        float64 // the same, with premise and conclusion swapped
	Groundings      int     // that Score is the mean of; 1,000 at most
	CounterExamples Claims  // the premises of the grounding that the embedding believes least, if under one half
}

// CheckRules measures rules by the embedding alone, whatever they were used for in training. With nil it takes the
// model's own rules.
func (m *Model) CheckRules(ctx context.Context, text *Rules) (checks []RuleCheck, err error) {
	const mostGroundings = 1000
	err = m.useEmbedding(func(c *contents, judge *blend.Judge) error {
		list, err := c.rulesToCheck(text)
		if err != nil {
			return err
		}
		both, converseOf := list[:len(list):len(list)], map[int]int{}
		for i, rule := range list {
			if converse, ok := rule.Converse(); ok {
				both, converseOf[i] = append(both, converse), len(both)
			}
		}
		results, err := blend.Obey(ctx, judge.Ranker, c.embedding, c.given(), both, mostGroundings)
		if err != nil {
			return err
		}
		for i, rule := range list {
			check := RuleCheck{Rule: rule.Text(c.forRules()), Score: results[i].Score, Converse: math.NaN(), Groundings: len(results[i].Groundings)}
			if converse, ok := converseOf[i]; ok {
				check.Converse = results[converse].Score
			}
			if worst := results[i].Groundings; len(worst) > 0 && worst[0].Score < 0.5 {
				check.CounterExamples = c.knownAtoms(c.known, rule, worst[0].Item)
			}
			checks = append(checks, check)
		}
		return nil
	})
	return checks, err
}

func (c *contents) rulesToCheck(text *Rules) ([]rules.Rule, error) {
	if text == nil && len(c.rules) == 0 {
		return nil, errors.New("the model was trained without rules; give a file of rules to check")
	}
	if text == nil {
		return c.rules, nil
	}
	facts := c.known
	if c.logic != nil {
		facts = c.logic.Settled.True
	}
	list, names, err := text.bind(c.vocabulary, facts)
	if known := c.relations.Len(); err == nil && names.relations.Len() > known {
		_, err = c.relation(names.relations.Name(int32(known)))
		return nil, fmt.Errorf("%s: %w", text.name, err)
	}
	return list, err
}

// given is the facts that the model learned, with nothing derived.
func (c *contents) given() rules.World {
	learned := slices.DeleteFunc(c.known.Facts(), func(f graph.Fact) bool { return c.valid.Has(f.Edge()) })
	world := rules.World{True: graph.New(c.known.Entities(), learned)}
	if c.logic != nil {
		world.False = c.logic.World.False
	}
	return world
}

// useEmbedding is use with a judge that ranks by the embedding alone.
func (m *Model) useEmbedding(call func(c *contents, judge *blend.Judge) error) error {
	if m.Info().Inject == injectInfer {
		return errors.New("this model is rules alone (--inject infer), and has no embedding to ask")
	}
	return m.use(func(c *contents, judge *blend.Judge) error {
		judge.Ranker.Scorer = c.embedding
		return call(c, judge)
	})
}
