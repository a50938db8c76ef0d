package mine

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

const (
	// mostSampled is about how many facts are looked at. A graph with no more than that is taken whole.
	mostSampled = 1 << 21
	// fewestSampled is how many a relation may have among them, however many relations there are.
	fewestSampled = 1000
)

// sample is the part of a graph that searches start from. They follow it into the whole graph.
type sample struct {
	facts   [][]graph.Fact // by relation, in random order, and with no loops
	starts  [][]int32      // by link, in random order
	sizes   []int          // by relation: how many facts were there to choose from
	holders []int          // by link: the same for the starts
	looped  [][]int32      // by relation: every entity that it joins to itself
}

func newSample(g *graph.Graph, relations, most int, seed uint64) sample {
	s := sample{
		facts: make([][]graph.Fact, relations), starts: make([][]int32, 2*relations),
		sizes: g.RelationSizes(relations), holders: make([]int, 2*relations), looped: make([][]int32, relations),
	}
	for q, answers := range g.Queries() {
		if walk.Leaves(answers, q.Entity, q.Entity) {
			s.holders[q.Link]++
		}
	}
	each, draws := g.Len(), rand.New(rand.NewPCG(seed, 2))
	if each > most {
		each = max(most/relations, fewestSampled)
	}
	drawn := func(among int) bool { return among <= each || draws.IntN(among) < each }
	var facts []graph.Fact
	for q, answers := range g.Queries() {
		if walk.Leaves(answers, q.Entity, q.Entity) && drawn(s.holders[q.Link]) {
			s.starts[q.Link] = append(s.starts[q.Link], q.Entity)
		}
		if relation := graph.RelationOf(q.Link); q.Link == graph.Forward(relation) {
			for _, answer := range answers {
				if answer == q.Entity || drawn(s.sizes[relation]) {
					facts = append(facts, graph.Fact{Head: q.Entity, Relation: relation, Tail: answer})
				}
				if answer == q.Entity {
					s.looped[relation] = append(s.looped[relation], answer)
				}
			}
		}
	}
	graph.Shuffle(facts, seed)
	for _, f := range facts {
		if f.Head == f.Tail {
			s.sizes[f.Relation]--
		} else {
			s.facts[f.Relation] = append(s.facts[f.Relation], f)
		}
	}
	random := rand.New(rand.NewPCG(seed, 1))
	for _, starts := range s.starts {
		random.Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
	}
	return s
}
