package order

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Scorer ranks by the blend. One goroutine uses it at a time.
type Scorer struct {
	*Sources
	weights  Weights
	network  *network
	dossiers []dossier
}

// Scorer orders the sources' candidates by some weights.
func (s *Sources) Scorer(w Weights) *Scorer {
	return &Scorer{Sources: s, weights: w, network: newNetwork()}
}

// Candidates is the number of entities.
func (s *Scorer) Candidates() int { return s.Facts.Entities() }

// Score gives each entity its log-share under the embedding, and adds the network's say to that of each candidate.
func (s *Scorer) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	s.dossiers = slices.Grow(s.dossiers[:0], len(queries))[:len(queries)]
	s.compile(pool, dst, queries, s.dossiers)
	row := 0
	for part := range slices.Chunk(s.dossiers, chunk) {
		s.network.forward(pool, s.weights, part)
		for i, d := range part {
			for k, say := range s.network.says(i) {
				dst.Row(row)[d.candidates[k]] += say
			}
			row++
		}
	}
}

// Work is what a query costs beyond the embedding's product, in floating-point operations or their like.
func Work(entities int) float64 { return min(2e7+1e4*float64(entities), 1e8) }
