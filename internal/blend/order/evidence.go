// Package order is the second stage of the default model: the embedding, the rules and the text propose candidates,
// and a small network orders them from all the evidence.
package order

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
)

// Sources is where evidence comes from. Nothing else reaches the network.
type Sources struct {
	Embedding *embed.Model
	Facts     *graph.Graph // that the embedding learned, and that are no candidates
	Habits    *blend.Habits
	Rules     *rules.Scorer
	Text      *Text        // may be nil
	Types     *blend.Types // the same; learned from Facts

	clerks sync.Pool
}

// How many candidates each source proposes.
const byEmbedding, byRules, byText = 64, 24, 16

// dossier is the candidates of one query and what speaks for each.
type dossier struct {
	graph.Query
	asked      []int32 // if not nil, the candidates, and none is proposed
	candidates []int32
	logShares  []float32 // of the embedding's softmax over all that are not known
	logRest    float32   // the share of those that were not proposed
	features   []float32 // a row for each candidate
}

func (d *dossier) row(i int) []float32 { return d.features[i*Features:][:Features] }

// clerk is one thread's memory for compiling dossiers.
type clerk struct {
	*Sources
	places  tallies[int32] // for each entity, 1 + its place among the candidates
	votes   tallies[ballot]
	twoAway tallies[reach]
	fits    []float32 // for each link
	lengths []length  // of some entities' vectors
}

func (s *Sources) clerk() *clerk {
	if c, ok := s.clerks.Get().(*clerk); ok {
		return c
	}
	entities := s.Facts.Entities()
	c := &clerk{Sources: s, places: newTallies[int32](entities), fits: make([]float32, s.Embedding.Links.Rows), lengths: make([]length, firstSlots(entities))}
	c.votes, c.twoAway = newTallies[ballot](entities), newTallies[reach](entities)
	return c
}

// investigate fills a dossier for each query. The ranker's scorer is the embedding.
func (s *Sources) investigate(ctx context.Context, ranker *rank.Ranker, queries []graph.Query, dossiers []dossier) error {
	return ranker.Blocks(ctx, queries, func(first int, rows []rank.Row) {
		s.compile(ranker.Pool, rows, queries[first:], dossiers[first:])
	})
}

func (s *Sources) ranker(pool *kernel.Pool) *rank.Ranker {
	return &rank.Ranker{Pool: pool, Scorer: s.Embedding, Known: s.Facts}
}

// compile turns the embedding's scores for some queries into log-shares, and fills a dossier for each.
func (s *Sources) compile(pool *kernel.Pool, rows []rank.Row, queries []graph.Query, dossiers []dossier) {
	pool.For(len(rows), func(_, lo, hi int) {
		c := s.clerk()
		defer s.clerks.Put(c)
		for i := lo; i < hi; i++ {
			dossiers[i].Query = queries[i]
			c.compile(&dossiers[i], rows[i])
		}
	})
}

func (c *clerk) compile(d *dossier, scores rank.Row) {
	known := c.Facts.Answers(d.Query)
	knownScores := rank.Take(scores, known)
	logTotal := float32(scores.LogSumExp())
	if logTotal == rank.Excluded { // every entity is a known answer
		logTotal = 0
	}
	c.propose(d, scores)

	d.features = append(d.features[:0], make([]float32, len(d.candidates)*Features)...)
	d.logShares = slices.Grow(d.logShares[:0], len(d.candidates))
	rest := 1.0
	for _, candidate := range d.candidates {
		logShare := scores.At(candidate) - logTotal
		d.logShares, rest = append(d.logShares, logShare), rest-math.Exp(float64(logShare))
	}
	d.logRest = float32(math.Log(max(rest, 1e-6)))
	c.describeScores(d, logTotal)
	c.describeWayBack(d)
	c.describeRules(d)
	c.describeGraph(d)
	c.describeText(d)
	c.describeTypes(d)

	c.places.reset()
	for i, answer := range known {
		scores.Set(answer, knownScores[i])
	}
	scores.Shift(-logTotal)
}

// propose lists the embedding's best, and then the best of the others by the rules and by the text.
func (c *clerk) propose(d *dossier, scores rank.Row) {
	if d.asked != nil {
		c.takeAsked(d)
		c.countVotes(d)
		return
	}
	d.candidates = d.candidates[:0]
	take := func(best []rank.Scored[int32]) {
		for _, b := range best {
			d.candidates = append(d.candidates, b.Item)
			*c.places.touch(b.Item) = int32(len(d.candidates))
		}
	}
	open := func(e int32) bool { return *c.places.of(e) == 0 && scores.At(e) > rank.Excluded }
	take(scores.Best(byEmbedding, rank.Excluded))

	c.countVotes(d)
	top := rank.NewTop[int32](byRules, 0)
	for _, e := range c.votes.touched {
		if odds := c.votes.of(e).odds; odds > top.Floor() && open(e) {
			top.Add(e, odds)
		}
	}
	take(top.Best())

	top = rank.NewTop[int32](byText, rank.Excluded)
	for _, e := range c.Text.partners(d.Entity) {
		if open(e) {
			top.Add(e, scores.At(e))
		}
	}
	take(top.Best())
}

// set gives all of a query's candidates one value of a feature.
func (d *dossier) set(feature int, value float32) {
	for i := range d.candidates {
		d.row(i)[feature] = value
	}
}
