package order

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// kinds are the kinds of evidence about a candidate, each a run of features. The embedding is the first.
var kinds = []struct {
	name        string
	first, last int
}{
	{"the embedding", logShare, likeEntity},
	{"the rules", ruleOdds, ruleByLength + 3},
	{"links and paths between the two", itself, pathsOfThree},
	{"the answer's other facts", degree, leastFit},
	{"the text", nearness, phraseLikeness},
	{"the answer's types", typeShare, typeUnseen},
}

// Move is how much higher an answer scores than it would if one kind of evidence were the mean of its query's candidates.
type Move struct {
	Kind string
	By   float32
}

// Moves weighs each kind of evidence in which an answer differs from that mean. It is nil for one that no source proposes.
func (s *Scorer) Moves(ctx context.Context, pool *kernel.Pool, e graph.Edge) (moves []Move, err error) {
	dossiers := make([]dossier, 1)
	err = s.investigate(ctx, s.ranker(pool), []graph.Query{e.Query}, dossiers)
	d := &dossiers[0]
	at := slices.Index(d.candidates, e.Answer)
	if at < 0 {
		return nil, err
	}
	say := func() (mean float32) {
		for _, w := range s.weights.networks() {
			s.network.forward(pool, w, dossiers)
			mean += s.network.says(0)[at] / folds
		}
		return mean
	}
	count, mean := float32(len(d.candidates)), make([]float32, Features)
	for i := range d.candidates {
		kernel.AddScaled(mean, d.row(i), 1/count)
	}
	whole, own := say(), slices.Clone(d.row(at))
	for i, kind := range kinds {
		copy(d.row(at)[kind.first:kind.last+1], mean[kind.first:])
		by := whole - say()
		if i == 0 {
			by += d.logShares[at] - kernel.Sum(d.logShares)/count
		}
		if !slices.Equal(d.row(at), own) {
			moves = append(moves, Move{kind.name, by})
		}
		copy(d.row(at), own)
	}
	return moves, nil
}
