package lacuna

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/audit"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/train"
)

const (
	foldCount  = 5
	foldsShare = 0.85 // of an audit's time; the critics have the rest
)

// fold is a part of the facts, as seen by a model of the others.
type fold struct {
	cases     []audit.Case
	embedding *embed.Model
	rules     *rules.Scorer // the model's, over all the facts, so that a reason leaves none out
}

// examineFolds gathers the evidence about every fact that can be judged, or about as many as the budget allows.
func (a *auditor) examineFolds(ctx context.Context) error {
	forger, end := audit.NewForger(a.known, a.names.relations.Len(), a.Seed), partway(a.end, foldsShare)
	parts, alone, late := audit.Divide(a.known, foldCount, a.Seed), 0, 0
	for i, part := range parts {
		others := graph.New(a.known.Entities(), slices.Concat(slices.Concat(parts[:i]...), slices.Concat(parts[i+1:]...)))
		cases := forger.Cases(part, others)
		alone, late = alone+len(part)-audit.Given(cases), late+audit.Given(cases)
		if i > 0 && overdue(end) {
			continue
		}
		advance := func(share float64) { a.advance(foldsShare * (float64(i) + share) / foldCount) }
		f, err := a.examine(ctx, forger, others, cases, partway(end, 1/float64(foldCount-i)), advance)
		if err != nil {
			return err
		}
		a.folds, late = append(a.folds, f), late-audit.Given(f.cases)
	}
	if alone > 0 {
		a.notef("%s not judged, for an entity or a relation that has too few other facts", counted(alone, "fact"))
	}
	if late > 0 {
		a.notef("the budget ran out with %s not judged; a longer one will cover them", counted(late, "fact"))
	}
	return nil
}

// examine learns some facts, and describes cases that are not among them.
func (a *auditor) examine(ctx context.Context, forger *audit.Forger, facts *graph.Graph, cases []audit.Case, end time.Time, advance func(float64)) (*fold, error) {
	const trainingShare, batch = 0.5, 8192
	r, err := a.learnLightly(ctx, facts, partway(end, trainingShare), func(p Progress) {
		if p.Stage == "training" {
			advance(trainingShare * p.Done / p.Total)
		}
	})
	if err != nil {
		return nil, err
	}
	f := &fold{rules: rules.NewScorer(a.theory.rules, r.mined, a.world, a.names.relations.Len())}
	f.embedding, _ = r.trainer.Models()
	sources := r.sources(f.embedding, r.habitsOf(facts, r.world))
	size := batch
	if !end.IsZero() {
		size /= 4 // a large one shares more queries, but may overrun
	}
	for part := range slices.Chunk(cases, size) {
		if ctx.Err() != nil || len(f.cases) > 0 && overdue(end) {
			break
		}
		forger.Describe(a.pool, sources, part)
		f.cases = cases[:len(f.cases)+len(part)]
		advance(trainingShare + (1-trainingShare)*float64(len(f.cases))/float64(len(cases)))
	}
	return f, ctx.Err()
}

// learnLightly trains on some of the facts with nothing held out, sharing the names, the rules and the text. What the
// options leave open is smaller than usual, since telling a wrong answer takes less than finding the right one.
func (a *auditor) learnLightly(ctx context.Context, facts *graph.Graph, end time.Time, progress func(Progress)) (*run, error) {
	const dim, mostEpochs, fewestEpochs, factsToSee = 64, 60, 6, 500_000
	r := *a.run
	r.learn, r.known, r.longestRule, r.Observer = facts, facts, 2, Observer{Progress: progress}
	given := r.settings()
	r.Dim, r.Epochs = cmp.Or(given.Dim, dim), cmp.Or(given.Epochs, min(max(factsToSee/facts.Len(), fewestEpochs), mostEpochs))
	start, data := time.Now(), train.Data{Relations: r.names.relations.Len(), Learn: facts, Known: facts, Text: r.text}
	if given.N3 == train.Unset { // a firmer penalty keeps the model from learning the other wrong facts by heart
		r.N3 = new(min(3*given.WithDefaults(data.Shape(), 0).N3, 0.1))
	}
	if !end.IsZero() {
		r.Budget = max(time.Until(end), 1)
	}
	if err := r.inject(ctx, &data); err != nil {
		return nil, err
	}
	if err := r.prepare(ctx, start, data); err != nil {
		return nil, err
	}
	return &r, r.trainer.Run(ctx)
}
