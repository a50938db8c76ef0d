package graph

import (
	"math/rand/v2"
	"slices"
)

// Path is links to follow one after another from an entity.
type Path struct {
	Start int32
	Links []Link
}

// Walk follows so many random edges from a random entity to another, never straight back along the same fact. It
// appends their links to room, and fails if a few tries all meet a dead end.
func (g *Graph) Walk(rng *rand.Rand, steps int, room []Link) (p Path, end int32, ok bool) {
	const tries = 16
	for range tries {
		p = Path{rng.Int32N(int32(g.Entities())), room[:0]}
		back := Edge{Link: -1}
		for end = p.Start; len(p.Links) < steps; {
			edge, ok := g.drawEdge(rng, end, back)
			if !ok {
				break
			}
			p.Links, end, back = append(p.Links, edge.Link), edge.Answer, edge.Reverse()
		}
		if len(p.Links) == steps && end != p.Start {
			return p, end, true
		}
	}
	return p, 0, false
}

// drawEdge draws one of an entity's edges other than back, which is one of them unless its link is negative.
func (g *Graph) drawEdge(rng *rand.Rand, entity int32, back Edge) (Edge, bool) {
	links, targets := g.Edges(entity)
	choices := len(links)
	if back.Link >= 0 {
		choices--
	}
	if choices <= 0 {
		return Edge{}, false
	}
	i := rng.IntN(choices)
	if links[i] == back.Link && targets[i] == back.Answer {
		i = choices
	}
	return Edge{Query{entity, links[i]}, targets[i]}, true
}

// Trail is where a path leads: for its start and after each link, the sorted entities that it has reached.
type Trail [][]int32

// Follow takes every way along a path.
func (g *Graph) Follow(p Path) Trail {
	trail, reached := Trail{{p.Start}}, make([]bool, g.Entities())
	for _, link := range p.Links {
		var next []int32
		for _, entity := range trail.Ends() {
			for _, answer := range g.Answers(Query{entity, link}) {
				if !reached[answer] {
					reached[answer], next = true, append(next, answer)
				}
			}
		}
		for _, entity := range next {
			reached[entity] = false
		}
		slices.Sort(next)
		trail = append(trail, next)
	}
	return trail
}

// Ends is the answers to the whole path.
func (t Trail) Ends() []int32 { return t[len(t)-1] }

// Way is the facts of one way along a path to an entity, or nil if its trail does not lead there.
func (g *Graph) Way(p Path, trail Trail, end int32) []Fact {
	way := make([]Fact, len(p.Links))
	for k := len(p.Links) - 1; k >= 0; k-- {
		back := Query{end, Inverse(p.Links[k])}
		before := g.Answers(back)
		i := slices.IndexFunc(before, func(e int32) bool { _, found := slices.BinarySearch(trail[k], e); return found })
		if i < 0 {
			return nil
		}
		way[k], end = Edge{back, before[i]}.Fact(), before[i]
	}
	return way
}
