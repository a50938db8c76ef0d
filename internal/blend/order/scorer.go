package order

import (
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
)

// Scorer ranks by the blend. One goroutine uses it at a time.
type Scorer struct {
	*Sources
	weights  Weights
	fresh    bool
	network  *network
	dossiers []dossier
}

// Scorer orders the sources' candidates by the mean of the fitted networks.
func (s *Sources) Scorer(w Weights) *Scorer {
	return &Scorer{Sources: s, weights: w, network: newNetwork()}
}

// FreshScorer hears, for each candidate, only the network that cannot have been fitted on it.
func (s *Sources) FreshScorer(w Weights) *Scorer {
	scorer := s.Scorer(w)
	scorer.fresh = true
	return scorer
}

// Candidates is the number of entities.
func (s *Scorer) Candidates() int { return s.Facts.Entities() }

// Score gives each entity its log-share under the embedding, and adds the network's say to that of each candidate.
func (s *Scorer) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	s.Embedding.Score(pool, dst, queries)
	s.Revise(pool, rank.RowsOf(dst), queries)
}

// Base is the embedding.
func (s *Scorer) Base() *embed.Model { return s.Embedding }

// Revise is the part of Score that follows the embedding's.
func (s *Scorer) Revise(pool *kernel.Pool, rows []rank.Row, queries []graph.Query) {
	s.dossiers = slices.Grow(s.dossiers[:0], len(queries))[:len(queries)]
	s.compile(pool, rows, queries, s.dossiers)
	for first := 0; first < len(queries); first += chunk {
		part := s.dossiers[first:min(first+chunk, len(queries))]
		for fold, w := range s.weights.networks() {
			s.network.forward(pool, w, part)
			for i, d := range part {
				scores := rows[first+i]
				for k, say := range s.network.says(i) {
					if candidate := d.candidates[k]; !s.fresh {
						add(scores, candidate, say/folds)
					} else if foldOf(d.Entity, candidate) == fold {
						add(scores, candidate, say)
					}
				}
			}
		}
		for i := range part {
			s.spare(&part[i], rows[first+i])
		}
	}
}

func add(scores rank.Row, entity int32, say float32) { scores.Set(entity, scores.At(entity)+say) }

// spare keeps the embedding's share for what the networks cannot judge: a known answer, and an entity that only a text
// has. No held-out fact is about such an entity, so they would take it for never being right.
func (s *Scorer) spare(d *dossier, scores rank.Row) {
	isStranger := func(e int32) bool { return s.Text != nil && s.Facts.Degree(e) == 0 }
	var before, after []float32
	for k, candidate := range d.candidates {
		if !isStranger(candidate) && !isStranger(d.Entity) {
			before, after = append(before, d.logShares[k]), append(after, scores.At(candidate))
		}
	}
	usualSay := float32(0)
	if len(before) > 0 {
		usualSay = float32(kernel.LogSumExp(after) - kernel.LogSumExp(before))
	}
	for k, candidate := range d.candidates {
		if isStranger(candidate) || isStranger(d.Entity) {
			scores.Set(candidate, d.logShares[k]+usualSay)
		}
	}
	for _, answer := range s.Facts.Answers(d.Query) {
		add(scores, answer, usualSay)
	}
}

// Work is what a query costs beyond the embedding's product, in floating-point operations or their like.
func Work(entities int) float64 { return min(2e7+1e4*float64(entities), 1e8) }
