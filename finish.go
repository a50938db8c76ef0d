package lacuna

import (
	"cmp"
	"context"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// model wraps up what the run has so far. One that is not finished gets no blend, which takes a while to fit.
func (r *run) model(ctx context.Context, finished bool) (*Model, error) {
	c := &contents{vocabulary: r.names, annotations: r.annotations, known: r.known, valid: graph.New(r.known.Entities(), nil)}
	if r.plan.Settings.Paired() {
		c.habits = blend.LearnLoops(r.world.True.With(r.heldOut.Facts()), r.names.relations.Len())
	} else {
		c.habits = r.habitsOf(r.known, r.world)
	}
	if r.Valid != nil {
		c.valid = r.heldOut
	}
	m := &Model{Threads: r.Threads, header: header{Kind: modelKind, Odds: blend.PlainOdds}, load: func() (*contents, error) { return c, nil }}
	m.header.Info = Info{
		Missing: cmp.Or(r.Missing, 0.1), Finished: finished, Rules: len(r.theory.rules), Inject: r.Inject,
		Entities: r.known.Entities(), Relations: r.names.relations.Len(), Facts: r.known.Len() - c.valid.Len(), ValidFacts: c.valid.Len(),
	}
	if r.mined != nil {
		c.auto = &blending{mined: r.mined, learned: r.known}
		if c.valid.Len() > 0 {
			c.auto.learned = r.learn
		}
		m.header.Info.Auto, m.header.Info.MinedRules = true, r.mined.Len()
	}
	if r.trainer != nil {
		if err := r.addEmbedding(ctx, m, c); err != nil {
			return nil, err
		}
	}
	if r.Text != nil {
		r.addText(m, c)
	}
	c.connect(m.header.Info)
	if c.blends() && r.Rules != nil { // it was fitted on their votes, and is asked before the logic is added
		c.rules, c.world = r.theory.rules, r.world
	}
	if r.trainer != nil && r.trainer.LastEpoch > 0 {
		judge := m.judge(c, r.pool)
		judge.Ranker, judge.Logic = r.trainer.Ranker(judge.Ranker.Scorer), r.refusals()
		if err := judge.Balance(ctx, r.fitting(m.Info())); err != nil {
			return nil, err
		}
		m.header.Odds = judge.Odds
	}
	if r.Rules == nil && r.Negatives == nil {
		return m, nil
	}
	if err := r.addLogic(ctx, m, c); err != nil {
		return nil, err
	}
	m.header.Info.DerivedFacts = c.logic.Derived.Len()
	return m, nil
}

// addEmbedding gives a model its weights, and fits what rests on them to the weights that lack the held-out facts.
func (r *run) addEmbedding(ctx context.Context, m *Model, c *contents) error {
	t, info := r.trainer, &m.header.Info
	info.Settings, info.Epochs, info.BestEpoch, info.Queries, info.HeldOutMRR = t.Settings, t.Epoch, t.BestEpoch, t.Queries, t.BestMRR
	final, measured := t.Models()
	judge := &blend.Judge{Ranker: t.Ranker(measured), Known: r.known, Habits: c.habits, Plain: plainReading(*info), Logic: r.refusals()}
	judge.Types = c.typesIn(r.learn, c.relations.Len())
	if t.Paired() && r.heldOut.Len() > 0 { // sampling its candidates takes habits, which the model can do without
		judge.Habits = r.habitsOf(r.learn, r.firstWorld)
	}
	if c.auto != nil && info.Finished {
		fitted, err := r.fitBlend(ctx, judge, measured)
		if err != nil {
			return err
		}
		if fitted.Weights != nil {
			c.auto.network, m.header.Network, info.BlendGain = fitted.Weights, widthsOf(fitted.Weights), fitted.MRR-fitted.Before
		}
	}
	err := judge.Fit(ctx, r.fitting(*info))
	c.embedding, m.header.Odds = final, judge.Odds
	if err != nil {
		return err
	}
	return r.measure(ctx, judge, *info)
}

// refusals keeps the known-false facts out of a fit. They are no candidates of the finished model, and counting them
// would make the likely ones that remain seem less so.
func (r *run) refusals() *blend.Logic {
	if r.theory.negatives.Len() == 0 {
		return nil
	}
	world := rules.World{True: r.known, False: r.theory.negatives}
	return &blend.Logic{World: world, Settled: world, Constraints: rules.NewConstraints(nil), Derived: blend.NewDerived(r.known.Entities(), nil)}
}

func (r *run) fitting(info Info) blend.Fitting {
	return blend.Fitting{HeldOut: r.heldOut, Missing: info.Missing, Queries: r.plan.FitQueries, Seed: r.Seed}
}
