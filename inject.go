package lacuna

import (
	"context"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/train"
)

// The ways to use rules.
const (
	injectJoint = "joint"
	injectPre   = "pre"
	injectPost  = "post"
	injectInfer = "infer"
)

// learned is the facts that the final model learns, and that rules take as premises.
func (r *run) learned() *graph.Graph {
	if r.Valid == nil {
		return r.known
	}
	return r.learn
}

// inject tells the trainer what the rules add to each stage.
func (r *run) inject(ctx context.Context, data *train.Data) error {
	floor := 1.0
	switch r.Inject {
	case injectPre:
		floor = 0.5 // what is likelier true than not
	case injectJoint:
		data.Rules = r.theory.rules
	}
	for stage, facts := range []*graph.Graph{r.learn, r.learned()} {
		if stage == 1 && facts == r.learn {
			data.Stages[1] = data.Stages[0]
			break
		}
		derivations, world, err := r.theory.conclude(ctx, facts, nil, floor)
		if err != nil {
			return err
		}
		data.Stages[stage].World, r.derivations, r.world = world, derivations, world
		for _, d := range derivations {
			if r.Inject == injectPre && !d.False {
				data.Stages[stage].Facts = append(data.Stages[stage].Facts, d.Fact)
			}
		}
	}
	r.firstWorld = data.Stages[0].World
	r.theory.reportViolations(r.world, r.Observer)
	if r.settings().Paired() {
		var concluded []graph.Fact
		if r.Inject == injectJoint { // a conclusion may be about a pair without facts, as when a rule swaps its arguments
			const mostEach = 1 << 17
			concluded = r.theory.someConclusions(r.world, mostEach, func(int32) bool { return true })
		}
		data.Pairs = embed.NewPairs(r.known.Entities(), slices.Concat(r.world.True.Facts(), data.Stages[0].Facts, data.Stages[1].Facts, concluded))
	}
	return nil
}

// habitsOf counts, for a relation without facts, on what the rules say of it.
func (r *run) habitsOf(facts *graph.Graph, world rules.World) *blend.Habits {
	const mostEach = 10_000
	sizes := facts.RelationSizes(r.names.relations.Len())
	if slices.Contains(sizes, 0) {
		facts = facts.With(r.theory.someConclusions(world, mostEach, func(relation int32) bool { return sizes[relation] == 0 }))
	}
	return blend.LearnHabits(facts, len(sizes))
}

// addLogic gives a model its rules and what follows from them.
func (r *run) addLogic(ctx context.Context, m *Model, c *contents) error {
	derivations, err := r.derive(ctx, m, c)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, rule := range r.theory.rules {
		text.WriteString(rule.Text(r.names.forRules()) + "\n")
	}
	c.rules, c.ruleText, c.negatives = r.theory.rules, []byte(text.String()), r.theory.negatives
	c.logic = &blend.Logic{World: r.world, Derived: blend.NewDerived(r.known.Entities(), derivations)}
	c.connect(m.header.Info)
	return nil
}

// derive gives the derivations that a model keeps.
func (r *run) derive(ctx context.Context, m *Model, c *contents) ([]rules.Derivation, error) {
	switch {
	case r.Inject == injectPost:
		likely, err := r.predictPremises(ctx, m, c)
		if err != nil {
			return nil, err
		}
		derivations, _, err := r.theory.concludeFar(ctx, r.learned(), likely, 0.001, r.Observer)
		return derivations, err
	case r.Inject == injectInfer && len(r.theory.rules) <= fewRules:
		derivations, world, err := r.theory.concludeFar(ctx, r.learned(), nil, 0.1, r.Observer)
		return slices.DeleteFunc(derivations, func(d rules.Derivation) bool { // one step is the scorer's to weigh
			return d.Confidence < 1 && !slices.ContainsFunc(d.Premises, func(p rules.Claim) bool { return !world.Knows(p) })
		}), err
	}
	return certainOnly(r.derivations), nil
}

// predictPremises is the likeliest missing facts of the relations that premises have.
func (r *run) predictPremises(ctx context.Context, m *Model, c *contents) (likely []rules.Likely, err error) {
	search := blend.Search{Count: 2000, QueryWork: c.queryWork(m.header.Info), Deadline: r.end, Observe: func(int, int) {}}
	if c.embedding.Pairs != nil {
		search.Count = 200_000 // its search scores every cell anyway
	}
	for _, rule := range r.theory.rules {
		for _, clause := range rule.Clauses() {
			for _, l := range clause.Body {
				search.Links = append(search.Links, graph.Forward(l.Relation), graph.Inverse(graph.Forward(l.Relation)))
			}
		}
	}
	slices.Sort(search.Links)
	if search.Links = slices.Compact(search.Links); len(search.Links) == 0 {
		return nil, nil
	}
	found, _, err := m.judge(c, r.pool).Complete(ctx, search)
	for _, f := range found {
		likely = append(likely, rules.Likely{Fact: f.Fact, Probability: blend.Probability(f.LogOdds)})
	}
	return likely, err
}
