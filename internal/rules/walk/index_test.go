package walk

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
)

func TestIndexAnswersAsTheGraphDoes(t *testing.T) {
	const relations = 4 // the last has no facts
	rng := rand.New(rand.NewPCG(1, 1))
	for _, entities := range []int32{1, 63, 64, 65, 200} {
		var facts []graph.Fact
		for range 3 * entities {
			facts = append(facts, graph.Fact{Head: rng.Int32N(entities), Relation: rng.Int32N(relations - 1), Tail: rng.Int32N(entities)})
		}
		g := graph.New(int(entities), facts)
		index := NewIndex(g, relations)
		for e := range entities {
			for l := range graph.Link(2 * relations) {
				if got, want := index.find(e, l), g.Answers(graph.Query{Entity: e, Link: l}); !slices.Equal(got, want) {
					t.Fatalf("%d entities: link %d of %d leads to %v, want %v", entities, l, e, got, want)
				}
			}
		}
	}
}
