package blend

import (
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// Precedents is the known facts, two at most, that are most like a missing one. They differ from it in one entity,
// or join the same two by another link, and the more alike the two vectors, the better.
func Precedents(known *graph.Graph, model *embed.Model, f graph.Fact) (facts []graph.Fact) {
	const mostCompared = 256 // of a hub's answers, evenly spaced
	top, edge := rank.NewTop[graph.Fact](2, 0), f.Edge()
	if known.Degree(f.Tail) < known.Degree(f.Head) {
		edge = edge.Reverse()
	}
	for q := range known.QueriesOf(edge.Entity) {
		if other := (graph.Edge{Query: q, Answer: edge.Answer}); known.Has(other) && (f.Head != f.Tail || other == other.Fact().Edge()) {
			top.Add(other.Fact(), linkLikeness(model, q.Link, edge.Link))
		}
	}
	for _, end := range bothEnds([]graph.Fact{f}) {
		if model.Pairs != nil {
			break // it has no vectors for entities
		}
		answers := known.Answers(end.Query)
		for i := 0; i < len(answers); i += 1 + (len(answers)-1)/mostCompared {
			answer := answers[i]
			top.Add(graph.Edge{Query: end.Query, Answer: answer}.Fact(), embed.Cosine(model.Vector(answer), model.Vector(end.Answer)))
		}
	}
	for _, best := range top.Best() {
		facts = append(facts, best.Item)
	}
	return facts
}

// linkLikeness is the cosine of two links' vectors. Universal schema has one for both directions, which match only each other.
func linkLikeness(model *embed.Model, a, b graph.Link) float32 {
	if model.Pairs == nil {
		return embed.Likeness(model.Links, a, b)
	}
	if a%2 != b%2 {
		return 0
	}
	return embed.Likeness(model.Links, a-a%2, b-b%2)
}
