// Package audit tells wrong facts from true ones. It makes wrong ones on purpose, and learns how they differ from
// the given facts in the eyes of models that learned neither.
package audit

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Divide deals the facts into folds, so that an entity with few facts has them in different ones.
func Divide(g *graph.Graph, count int, seed uint64) [][]graph.Fact {
	rarer := func(f graph.Fact) int32 {
		if g.Degree(f.Tail) < g.Degree(f.Head) {
			return f.Tail
		}
		return f.Head
	}
	facts, folds := graph.Shuffled(g.Facts(), seed), make([][]graph.Fact, count)
	slices.SortStableFunc(facts, func(a, b graph.Fact) int { return cmp.Compare(rarer(a), rarer(b)) })
	for i, f := range facts {
		folds[i%count] = append(folds[i%count], f)
	}
	return folds
}

// Case is a given fact or a decoy, and the evidence about it.
type Case struct {
	graph.Fact
	source   graph.Fact // the given fact that a decoy was made from, or the fact itself
	features []float32
	guess    float32 // the log of how much likelier it is as a substitution than as a truth, by the embedding alone
}

// Decoy reports a fact that was made wrong on purpose.
func (c *Case) Decoy() bool { return c.Fact != c.source }

// Given counts the cases that are no decoys.
func Given(cases []Case) (count int) {
	for i := range cases {
		if !cases[i].Decoy() {
			count++
		}
	}
	return count
}

// Forger makes cases out of a graph's facts.
type Forger struct {
	given *graph.Graph
	rng   *rand.Rand
	// For each link, its answers: each once, and each as often as it is one.
	distinct, repeated [][]int32
}

// NewForger keeps the graph, which must not change.
func NewForger(given *graph.Graph, relations int, seed uint64) *Forger {
	f := &Forger{given, rand.New(rand.NewPCG(seed, 6)), make([][]int32, 2*relations), make([][]int32, 2*relations)}
	for q, answers := range given.Queries() {
		back := graph.Inverse(q.Link)
		f.distinct[back], f.repeated[q.Link] = append(f.distinct[back], q.Entity), append(f.repeated[q.Link], answers...)
	}
	return f
}

// Cases is the facts of a fold that the other facts can judge, and decoys of them, in random order.
func (f *Forger) Cases(fold []graph.Fact, others *graph.Graph) (cases []Case) {
	const fewestDecoys, mostDecoys, mostEach = 4000, 20_000, 8
	used := make([]bool, len(f.distinct))
	for q := range others.Queries() {
		used[q.Link] = true
	}
	open := func(fact graph.Fact) bool {
		return used[fact.Edge().Link] && others.Degree(fact.Head) > 0 && others.Degree(fact.Tail) > 0
	}
	for _, fact := range graph.Shuffled(fold, f.rng.Uint64()) {
		if open(fact) {
			cases = append(cases, Case{Fact: fact, source: fact})
		}
	}
	given := len(cases)
	for i := range min(max(given, fewestDecoys), mostDecoys, mostEach*given) {
		source := cases[i%given].Fact
		if decoy := f.substitute(source); open(decoy) && !f.given.Has(decoy.Edge()) {
			cases = append(cases, Case{Fact: decoy, source: source})
		}
	}
	f.rng.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return cases
}

// substitute replaces one end: mostly by any entity that the place has, else by one that it often has, or by any at all.
func (f *Forger) substitute(fact graph.Fact) graph.Fact {
	e := ends(fact)[f.rng.IntN(2)]
	switch choice := f.rng.Float64(); {
	case choice < 0.7:
		e.Answer = f.distinct[e.Link][f.rng.IntN(len(f.distinct[e.Link]))]
	case choice < 0.85:
		e.Answer = f.repeated[e.Link][f.rng.IntN(len(f.repeated[e.Link]))]
	default:
		e.Answer = f.rng.Int32N(int32(f.given.Entities()))
	}
	return e.Fact()
}

func ends(f graph.Fact) [2]graph.Edge { return [2]graph.Edge{f.Edge(), f.Edge().Reverse()} }

// Describe gathers the evidence about cases from both ends. The sources must lack the cases' fold.
func (f *Forger) Describe(pool *kernel.Pool, sources *order.Sources, cases []Case) {
	edges := make([]graph.Edge, 0, 2*len(cases))
	for _, c := range cases {
		edges = append(edges, c.Edge(), c.Edge().Reverse())
	}
	features, logShares := sources.Describe(pool, edges)
	for i := range cases {
		c, ratio := &cases[i], 0.0
		for end, e := range ends(c.Fact) {
			// A rare answer is no sign of error if a substitute would pick it as rarely.
			kind := math.Log(float64(len(f.distinct[e.Link])))
			surprise := min(-float64(logShares[2*i+end])-kind, 12)
			ratio += math.Exp(surprise) / 2
			c.features = slices.Concat(c.features, features.Row(2*i+end), f.company(e, c.source), []float32{float32(surprise / 3), float32(kind/3 - 1)})
		}
		c.guess = float32(math.Log(ratio + 1e-6))
	}
}

// company is what all the given facts but the source say round an edge, since a fold's model lacks a part of them:
// how many other answers there are, whether there are none, and whether the edge is returned.
func (f *Forger) company(e graph.Edge, source graph.Fact) []float32 {
	others := len(f.given.Answers(e.Query))
	for _, end := range ends(source) {
		if end.Query == e.Query {
			others--
		}
	}
	company := []float32{float32(math.Log1p(float64(others)) / 2), 0, 0}
	if others == 0 {
		company[1] = 1
	}
	if back := (graph.Edge{Entity: e.Answer, Link: e.Link, Answer: e.Entity}); f.given.Has(back) && back.Fact() != source {
		company[2] = 1
	}
	return company
}
