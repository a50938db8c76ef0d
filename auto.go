package lacuna

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/rules/mine"
)

const autoModel = "auto"

// blends reports the default model: an embedding, mined rules, and a network over both.
func (o Options) blends() bool {
	model := o.withPreset().Model
	return (model == "" || strings.EqualFold(model, autoModel)) && o.Inject != injectInfer
}

// mineRules finds the default model's rules, in the facts that are not held out.
func (r *run) mineRules(ctx context.Context, c clock) error {
	opt, limited := mine.Options{Seed: r.Seed, MaxLength: r.longestRule, Team: r.team()}, ctx
	if !c.end.IsZero() {
		left := time.Until(c.end)
		opt.Affordable = miningShare * left.Seconds() * c.speed
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, time.Duration(2*miningShare*float64(left)))
		defer cancel()
	}
	result, err := mine.Graph(limited, r.pool, r.learn, r.names.relations.Len(), opt)
	if errors.Is(err, context.DeadlineExceeded) {
		if err = r.team().Stopped(ctx); err == nil {
			r.notef("the budget is too short to mine rules; a longer one will give a better model")
		}
	}
	list := make([]rules.Rule, len(result.Rules))
	for i, mined := range result.Rules {
		list[i] = mined.Rule
	}
	r.mined = rules.NewTable(list, r.names.relations.Len())
	return err
}

// sources is the evidence that lacks the held-out facts.
func (r *run) sources(measured *embed.Model, habits *blend.Habits) *order.Sources {
	sources := &order.Sources{
		Embedding: measured, Facts: r.learn, Habits: habits, Types: r.typesIn(r.learn, r.names.relations.Len()),
		Rules: rules.NewScorer(r.theory.rules, r.mined, r.firstWorld, r.names.relations.Len()),
	}
	if r.corpus != nil {
		sources.Text = order.NewText(r.corpus.triples, r.corpus.common, r.text.Encoder.Forward(r.pool, measured.Encoder, r.corpus.common))
	}
	return sources
}

// fitBlend trains the networks on evidence that lacks the held-out facts. If that helps, the judge then scores each
// fact by the network that has not seen it, so that probabilities can be fitted on them too.
func (r *run) fitBlend(ctx context.Context, judge *blend.Judge, measured *embed.Model) (fitted order.Fitted, err error) {
	if r.heldOut.Len() < order.FewestFacts {
		return fitted, nil
	}
	sources := r.sources(measured, r.habitsOf(r.learn, r.firstWorld))
	fitted, err = sources.Fit(ctx, r.pool, order.Fitting{
		HeldOut: r.heldOut, Facts: r.plan.BlendFacts, Seed: r.Seed, Deadline: r.blendEnd,
		Observe: func(share float64) { r.progress(Progress{Stage: "blending", Done: share, Total: 1}) },
	})
	switch {
	case err != nil:
	case fitted.Weights != nil:
		judge.Ranker.Scorer = sources.FreshScorer(fitted.Weights)
		r.notef("blending in %s raises MRR from %.3f to %.3f on %s", counted(r.mined.Len(), "mined rule"), fitted.Before, fitted.MRR,
			counted(fitted.Facts, "held-out fact"))
	case fitted.Facts < order.FewestFacts/2:
		r.notef("the budget is too short to fit the blend, so the embedding ranks alone")
	default:
		r.notef("blending in other evidence did not clearly help on the held-out facts, so the embedding ranks alone")
	}
	return fitted, err
}

// blending is what the default model has beside its embedding.
type blending struct {
	mined   *rules.Table
	learned *graph.Graph  // the known facts without the validation facts
	network order.Weights // nil if the embedding ranks alone
	sources func() *order.Sources
}

func (b *blending) fields(withValid bool) []field {
	fields := []field{
		bind("mined.starts", &b.mined.Starts), bind("mined.weights", &b.mined.Weights), bind("mined.ends", &b.mined.Ends), bind("mined.terms", &b.mined.Terms),
	}
	if withValid {
		fields = append(fields, bindGraph("learned", b.learned)...)
	}
	return append(fields, bindTables("network", b.network)...)
}
