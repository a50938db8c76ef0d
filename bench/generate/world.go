package main

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// kindShares divide the entities, as people and works outnumber places and classes.
var kindShares = []float64{0.45, 0.35, 0.12, 0.06, 0.015, 0.005}

const (
	communitySize = 400
	regionSize    = 30 // communities
	baseRelations = 80
	plantedRules  = 20
	derivedShare  = 0.25 // of the facts
	noise         = 0.15 // the share of tails that are any popular entity of their kind
)

// world is the hidden structure behind a graph. Each entity has a kind and a community. A relation leads from one
// kind to the popular entities of another, in the head's community or, to make hubs, in its region.
type world struct {
	rng         *rand.Rand
	starts      []int // of each kind among the entities, and then their number
	communities int
	relations   []relation
	rules       []rule
}

type relation struct {
	from, to int // kinds
	regional bool
}

// rule says that a path of links gives a relation of its own, so often. Base facts that are drawn after it was
// applied give nothing, so it holds somewhat less often in the end.
type rule struct {
	path       []graph.Link
	relation   int32
	confidence float64
}

func newWorld(entities int, rng *rand.Rand) *world {
	w := &world{rng: rng, starts: []int{0}, communities: entities / communitySize}
	for _, share := range kindShares {
		w.starts = append(w.starts, w.starts[len(w.starts)-1]+int(share*float64(entities)))
	}
	w.starts[len(kindShares)] = entities
	for r := range baseRelations {
		w.relations = append(w.relations, relation{r % len(kindShares), rng.IntN(len(kindShares)), rng.IntN(3) == 0})
	}
	for i := range plantedRules {
		first := int32(rng.IntN(baseRelations / 2))
		r := rule{[]graph.Link{graph.Forward(first)}, int32(baseRelations + i), 0.5 + 0.1*float64(rng.IntN(5))}
		switch i % 4 {
		case 0: // an implication
		case 1:
			r.path[0] = graph.Inverse(r.path[0])
		default:
			r.path = append(r.path, graph.Forward(w.relationFrom(w.relations[first].to)))
		}
		w.rules = append(w.rules, r)
	}
	return w
}

// zipf draws from 0 up to n, each number about as often as one over it.
func (w *world) zipf(n int) int { return min(int(math.Pow(float64(n+1), w.rng.Float64()))-1, n-1) }

func (w *world) relationFrom(kind int) int32 {
	return int32(kind + len(kindShares)*w.zipf(baseRelations/len(kindShares)))
}

// factOf draws a base fact. Within a kind, the entities take the communities in turn, the most popular first.
func (w *world) factOf(head int) graph.Fact {
	kind, _ := slices.BinarySearch(w.starts[1:], head+1)
	id := w.relationFrom(kind)
	r, community := w.relations[id], (head-w.starts[kind])%w.communities
	size := w.starts[r.to+1] - w.starts[r.to]
	if r.regional {
		first := community / regionSize * regionSize
		community = first + w.zipf(min(regionSize, w.communities-first))
	}
	tail := community + w.communities*w.zipf(size/w.communities)
	if w.rng.Float64() < noise {
		tail = w.zipf(size)
	}
	return graph.Fact{Head: int32(head), Relation: id, Tail: int32(w.starts[r.to] + tail)}
}

// facts draws so many distinct facts, in which every entity occurs.
func (w *world) facts(count int) *graph.Graph {
	entities := w.starts[len(kindShares)]
	var list []graph.Fact
	fill := func(goal int) *graph.Graph {
		for {
			for len(list) < goal {
				head := len(list)
				if head >= entities {
					head = w.rng.IntN(entities)
				}
				if f := w.factOf(head); f.Head != f.Tail {
					list = append(list, f)
				}
			}
			g := graph.New(entities, list)
			if list = g.Facts(); len(list) >= goal {
				return g
			}
		}
	}
	base := fill(int((1 - derivedShare) * float64(count)))
	for _, r := range w.rules {
		derived := w.derive(r, base)
		list = append(list, derived[:min(len(derived), count-len(list))]...)
	}
	return fill(count)
}

// derive draws a rule's conclusions.
func (w *world) derive(r rule, g *graph.Graph) (derived []graph.Fact) {
	for f := range r.conclusions(g) {
		if w.rng.Float64() < r.confidence {
			derived = append(derived, f)
		}
	}
	return derived
}

// conclusions yields one for each walk along the path.
func (r rule) conclusions(g *graph.Graph) iter.Seq[graph.Fact] {
	return func(yield func(graph.Fact) bool) {
		for start := range int32(g.Entities()) {
			ends := []int32{start}
			for _, link := range r.path {
				var next []int32
				for _, e := range ends {
					next = append(next, g.Answers(graph.Query{Entity: e, Link: link})...)
				}
				ends = next
			}
			for _, end := range ends {
				if end != start && !yield(graph.Fact{Head: start, Relation: r.relation, Tail: end}) {
					return
				}
			}
		}
	}
}

// share is how often the rule holds.
func (r rule) share(g *graph.Graph) float64 {
	held, all := 0, 0
	for f := range r.conclusions(g) {
		if all++; g.Has(f.Edge()) {
			held++
		}
	}
	return float64(held) / float64(max(all, 1))
}

// String is the rule as mining would spell it.
func (r rule) String() string {
	premise, variables := "", append([]string{"X", "A"}[:len(r.path)], "Y")
	for i, link := range r.path {
		from, to := variables[i], variables[i+1]
		if link != graph.Forward(graph.RelationOf(link)) {
			from, to = to, from
		}
		premise += fmt.Sprintf(" & %s(%s, %s)", relationName(graph.RelationOf(link)), from, to)
	}
	return fmt.Sprintf("%s => %s(X, Y)", premise[len(" & "):], relationName(r.relation))
}
