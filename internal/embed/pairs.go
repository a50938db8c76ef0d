package embed

import (
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Pairs numbers the ordered pairs of entities that universal schema has a row for.
type Pairs struct {
	graph.Graph         // a pair is a fact of relation 0
	Rows        []int32 // for each of its edges
}

// NewPairs takes the pairs of some facts.
func NewPairs(entities int, facts []graph.Fact) *Pairs {
	pairs := make([]graph.Fact, len(facts))
	for i, f := range facts {
		pairs[i] = graph.Fact{Head: f.Head, Tail: f.Tail}
	}
	p := &Pairs{Graph: *graph.New(entities, pairs)}
	p.Rows = p.Numbers(p.Facts())
	return p
}

// Row is the row of a fact's pair.
func (p *Pairs) Row(f graph.Fact) (row int32, ok bool) {
	place, ok := p.Place(graph.Fact{Head: f.Head, Tail: f.Tail}.Edge())
	if !ok {
		return 0, false
	}
	return p.Rows[place], true
}

// CellScore is the score of a relation for the pair in a row.
func (m *Model) CellScore(row, relation int32) float32 {
	return m.Metric.Score(m.Links.Row(int(graph.Forward(relation))), m.Entities.Row(int(row)))
}

// scorePairs gives -Inf to an entity that forms no pair with the query's.
func (m *Model) scorePairs(dst []float32, q graph.Query) {
	kernel.Fill(dst, float32(math.Inf(-1)))
	start, others := m.Pairs.Find(graph.Query{Entity: q.Entity, Link: q.Link % 2})
	for i, other := range others {
		dst[other] = m.CellScore(m.Pairs.Rows[start+i], graph.RelationOf(q.Link))
	}
}
