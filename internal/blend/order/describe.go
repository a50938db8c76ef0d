package order

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Describe gives a row of features and a log-share for each of some edges that are not known, proposed or not.
func (s *Sources) Describe(pool *kernel.Pool, edges []graph.Edge) (features kernel.Matrix, logShares []float32) {
	var queries []graph.Query
	asked := map[graph.Query][]int{}
	for i, e := range edges {
		if asked[e.Query] = append(asked[e.Query], i); len(asked[e.Query]) == 1 {
			queries = append(queries, e.Query)
		}
	}
	features, logShares = kernel.NewMatrix(len(edges), Features), make([]float32, len(edges))
	ranker := s.ranker(pool)
	for part := range slices.Chunk(queries, ranker.Block()) {
		dossiers := make([]dossier, len(part))
		for k, q := range part {
			for _, i := range asked[q] {
				dossiers[k].asked = append(dossiers[k].asked, edges[i].Answer)
			}
			dossiers[k].asked = slices.Compact(slices.Sorted(slices.Values(dossiers[k].asked)))
		}
		_ = s.investigate(context.Background(), ranker, part, dossiers) // an embedding that is not from a file cannot fail
		for _, d := range dossiers {
			for _, ofTheList := range []int{place, rulePlace, queryBestShare, queryRestShare, queryBestRule} {
				d.set(ofTheList, 0) // it would tell what else was asked
			}
			for _, i := range asked[d.Query] {
				k, _ := slices.BinarySearch(d.candidates, edges[i].Answer)
				copy(features.Row(i), d.row(k))
				logShares[i] = d.logShares[k]
			}
		}
	}
	return features, logShares
}

// takeAsked makes the candidates those that the caller wants described.
func (c *clerk) takeAsked(d *dossier) {
	d.candidates = d.asked
	for i, candidate := range d.candidates {
		*c.places.touch(candidate) = int32(i + 1)
	}
}
