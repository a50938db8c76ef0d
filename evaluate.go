package lacuna

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/team"
)

// Metrics are filtered ranking figures, over both ends of each distinct fact.
type Metrics struct {
	MRR, HitsAt1, HitsAt3, HitsAt10, MeanRank float64

	Facts  int
	Unseen int // of those, the ones with a name that the model lacks: misses, ranked last
}

// RelationMetrics are the figures for one relation's facts.
type RelationMetrics struct {
	Relation string
	Metrics
}

// Evaluation is how well a model ranks some facts.
type Evaluation struct {
	Metrics
	ByRelation []RelationMetrics // in order of name
	Learned    int               // facts that the model was trained on, which flatter it
	Fitted     int               // validation facts of a default model, on which its blend was fitted
}

// Evaluate ranks the head and the tail of each test fact among all entities. The model's own facts, its validation
// facts, the test facts and the filters are no rivals. Candidates that tie share the mean of their ranks.
func (m *Model) Evaluate(ctx context.Context, test *Facts, filters ...*Facts) (Evaluation, error) {
	return m.evaluate(ctx, nil, m.use, test, filters)
}

// EvaluateEmbedding is [Model.Evaluate] without the default model's blend.
func (m *Model) EvaluateEmbedding(ctx context.Context, test *Facts, filters ...*Facts) (Evaluation, error) {
	return m.evaluate(ctx, nil, m.useEmbedding, test, filters)
}

// Evaluate is [Model.Evaluate], with the queries divided among the ranks. Each opens the model, and each gets the result.
func (c *Cluster) Evaluate(ctx context.Context, m *Model, test *Facts, filters ...*Facts) (Evaluation, error) {
	return m.evaluate(ctx, c.team(), m.use, test, filters)
}

// EvaluateEmbedding is the same for [Model.EvaluateEmbedding].
func (c *Cluster) EvaluateEmbedding(ctx context.Context, m *Model, test *Facts, filters ...*Facts) (Evaluation, error) {
	return m.evaluate(ctx, c.team(), m.useEmbedding, test, filters)
}

func (m *Model) evaluate(ctx context.Context, t *team.Team, use func(func(*contents, *blend.Judge) error) error, test *Facts, filters []*Facts) (e Evaluation, err error) {
	if test.Len() == 0 {
		return e, errors.New("there are no facts to evaluate on")
	}
	err = use(func(c *contents, judge *blend.Judge) error {
		facts, unseen := c.index(test)
		graphs := []*graph.Graph{c.known}
		for _, filter := range filters {
			g, _ := c.index(filter)
			graphs = append(graphs, g)
		}
		if t != nil {
			job := fmt.Sprintf("%+v %s", m.header, digest(sha256.New(), append([]*graph.Graph{facts}, graphs[1:]...)))
			if err := checkSameJob(t, job); err != nil {
				return err
			}
		}
		ranker := rank.Ranker{Pool: judge.Ranker.Pool, Scorer: judge.Scorer()}
		ranks, err := ranker.RanksBy(ctx, t, facts, graphs...)
		if err != nil {
			return err
		}
		_, blends := judge.Ranker.Scorer.(*order.Scorer)
		all, byRelation := &rank.Tally{}, map[string]*rank.Tally{}
		tallies := func(relation string) [2]*rank.Tally {
			if byRelation[relation] == nil {
				byRelation[relation] = &rank.Tally{}
			}
			return [2]*rank.Tally{all, byRelation[relation]}
		}
		for _, r := range ranks {
			for _, t := range tallies(c.relations.Name(graph.RelationOf(r.Link))) {
				t.Add(r.Rank)
			}
			switch {
			case r.Edge != r.Fact().Edge() || !c.known.Has(r.Edge):
			case !c.valid.Has(r.Edge):
				e.Learned++
			case blends:
				e.Fitted++
			}
		}
		for _, end := range slices.Repeat(unseen, 2) {
			for _, t := range tallies(end.Relation) {
				t.Miss(c.entities.Len())
			}
		}
		e.Metrics = metricsOf(all, 2)
		for relation, t := range byRelation {
			e.ByRelation = append(e.ByRelation, RelationMetrics{relation, metricsOf(t, 2)})
		}
		slices.SortFunc(e.ByRelation, func(a, b RelationMetrics) int { return cmp.Compare(a.Relation, b.Relation) })
		return nil
	})
	return e, err
}

// metricsOf takes a tally of so many ends of each fact.
func metricsOf(t *rank.Tally, ends int) Metrics {
	return Metrics{t.MRR(), t.Hits(1), t.Hits(3), t.Hits(10), t.MeanRank(), t.Count / ends, t.Misses / ends}
}
