package lacuna

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// PathMetrics are filtered ranking figures for the ends of some walks, which Facts counts.
type PathMetrics struct {
	Steps int
	All   Metrics
	New   Metrics // of the walks whose end the model's own facts do not lead to

	LeftOut int // test facts that no walk could take, for a name that the model lacks
}

// EvaluatePaths draws random walks of each length up to steps, over the model's facts and the test facts, and ranks
// the end of each among all entities as [Model.Follow] would. Other ends of the same path are no rivals.
// Models of the same facts get the same walks.
func (m *Model) EvaluatePaths(ctx context.Context, test *Facts, steps int) (figures []PathMetrics, err error) {
	const walks = 4000 // of each length, which gives Hits@10 to about 0.01
	if steps < 2 || steps > mostSteps {
		return nil, optionErrorf("--paths is %d; it must be from 2 to %d", steps, mostSteps)
	}
	err = m.use(func(c *contents, judge *blend.Judge) error {
		if !c.hasOperators() {
			return errNoOperators
		}
		facts, unseen := c.index(test)
		if facts.Len() == 0 {
			return errors.New("the model knows the names of none of the test facts")
		}
		whole := c.known.With(facts.Facts())
		for length := 2; length <= steps; length++ {
			rng := rand.New(rand.NewPCG(0, uint64(length)))
			all, fresh, err := c.rankWalks(ctx, judge.Ranker, whole, length, walks, rng)
			if err != nil {
				return err
			}
			figures = append(figures, PathMetrics{length, metricsOf(all, 1), metricsOf(fresh, 1), len(unseen)})
		}
		return nil
	})
	return figures, err
}

func (c *contents) rankWalks(ctx context.Context, ranker *rank.Ranker, whole *graph.Graph, steps, count int, rng *rand.Rand) (all, fresh *rank.Tally, err error) {
	var paths []graph.Path
	var ends []int32
	var vectors [][]float32
	var queries []graph.Query
	for range count {
		if path, end, ok := whole.Walk(rng, steps, nil); ok {
			queries = append(queries, graph.Query{Entity: path.Start, Link: graph.Link(len(paths))})
			paths, ends, vectors = append(paths, path), append(ends, end), append(vectors, c.embedding.Path(path.Links...))
		}
	}
	ranks, reached := make([]float64, len(paths)), make([]bool, len(paths))
	ranker.Scorer = c.embedding.Over(vectors...)
	err = ranker.Each(ctx, queries, func(_, i int, scores []float32) {
		own := scores[ends[i]]
		rank.Exclude(scores, whole.Follow(paths[i]).Ends())
		ranks[i], reached[i] = rank.Among(scores, own), slices.Contains(c.known.Follow(paths[i]).Ends(), ends[i])
	})
	all, fresh = &rank.Tally{}, &rank.Tally{}
	for i := range ranks {
		if all.Add(ranks[i]); !reached[i] {
			fresh.Add(ranks[i])
		}
	}
	return all, fresh, err
}
