// Package walk follows chains of links through a graph, never meeting an entity twice.
package walk

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// Longest is the most links that a chain may have.
const Longest = 5

// none fills the unused places of a trail.
const none = -1

// trail is a walk so far: the entity it is at, and those between the start and there.
type trail struct {
	at  int32
	via [Longest - 2]int32
}

func (t *trail) passed(e int32) bool {
	return e == t.at || e == t.via[0] || e == t.via[1] || e == t.via[2]
}

// Walker keeps the walks of each length from one start, so chains that begin alike share their first steps.
type Walker struct {
	Work   int    // a measure of the time spent, the same on every run
	Limit  int    // of Work, past which every walk is cut short
	Widest int    // the most answers that one entity may have under a link, for a walk to go on from it
	Index  *Index // of the graph; it changes only the speed, and may be nil
	graph  *graph.Graph
	start  int32
	trails [Longest][]trail
	place  []int32 // by an entity's last bits, where it may be in the list of trails being built
	ends   []int32
	marks  []uint8 // for none and then each entity: 1 if it is among the ends
}

// lookupWork is what finding an entity's answers costs, against 1 for reading one.
const lookupWork = 8

// New makes a walker for one goroutine.
func New(g *graph.Graph) *Walker {
	const mostPlaces = 1 << 18 // two entities that share one only miss a merge
	n := g.Entities()
	return &Walker{Limit: math.MaxInt, Widest: math.MaxInt, graph: g, place: make([]int32, min(1<<bits.Len(uint(n)), mostPlaces)), marks: make([]uint8, n+1)}
}

// Start begins again at an entity.
func (w *Walker) Start(e int32) {
	w.start = e
	w.trails[0] = append(w.trails[0][:0], trail{e, [...]int32{none, none, none}})
}

// Step extends the walks of the given length by a link, and reports whether any are left. At most remaining links
// will follow.
func (w *Walker) Step(length int, l graph.Link, remaining int) bool {
	next := w.trails[length+1][:0]
	for _, t := range w.trails[length] {
		longer := t
		if length > 0 {
			longer.via[length-1] = t.at
		}
		for _, e := range w.answers(t.at, l) {
			if e == w.start || t.passed(e) {
				continue
			}
			longer.at = e
			place := &w.place[int(e)&(len(w.place)-1)]
			if i := int(*place); remaining == 1 && i < len(next) && next[i].at == e {
				next[i].merge(&longer)
				continue
			}
			*place = int32(len(next))
			next = append(next, longer)
		}
	}
	w.trails[length+1] = next
	return len(next) > 0
}

// merge makes one walk of two that are at the same entity. With one link to go, an end is barred only if both passed it.
func (t *trail) merge(other *trail) {
	for i, e := range t.via {
		if e != none && !other.passed(e) {
			t.via[i] = none
		}
	}
}

// Ends lists, once each and until the next call, where a last link leads from the walks of the given length.
func (w *Walker) Ends(length int, l graph.Link) []int32 {
	marks := w.marks
	for _, e := range w.ends {
		marks[e+1] = 0
	}
	ends := w.ends[:0]
	marks[w.start+1] = 1
	for i := range w.trails[length] {
		t := &w.trails[length][i]
		answers := w.answers(t.at, l)
		if len(answers) == 0 {
			continue
		}
		// What the walk has passed counts as taken for the while, which spares the inner loop any test of it.
		a, b, c, d := &marks[t.at+1], &marks[t.via[0]+1], &marks[t.via[1]+1], &marks[t.via[2]+1]
		wasA, wasB, wasC, wasD := *a, *b, *c, *d
		*a, *b, *c, *d = 1, 1, 1, 1
		ends = takeNew(ends, answers, marks[1:])
		*a, *b, *c, *d = wasA, wasB, wasC, wasD
	}
	marks[w.start+1], w.ends = 0, ends
	return ends
}

// takeNew appends the answers that are not marked, and marks them. It has no branch to mispredict.
func takeNew(ends, answers []int32, marks []uint8) []int32 {
	count := len(ends)
	ends = slices.Grow(ends, len(answers))[:count+len(answers)]
	for _, e := range answers {
		ends[count] = e
		count += int(marks[e] ^ 1)
		marks[e] = 1
	}
	return ends[:count]
}

// Reached reports whether an entity is among the last Ends.
func (w *Walker) Reached(e int32) bool { return w.marks[e+1] == 1 }

func (w *Walker) answers(e int32, l graph.Link) (answers []int32) {
	switch {
	case w.Work > w.Limit:
		return nil
	case w.Index != nil:
		answers = w.Index.find(e, l)
	default:
		answers = w.graph.Answers(graph.Query{Entity: e, Link: l})
	}
	if len(answers) > w.Widest {
		answers = nil
	}
	w.Work += lookupWork + len(answers)
	return answers
}

// Starts lists, for each link, the entities that it leads from to another.
func Starts(g *graph.Graph, relations int) [][]int32 {
	starts := make([][]int32, 2*relations)
	for q, answers := range g.Queries() {
		if Leaves(answers, q.Entity, q.Entity) {
			starts[q.Link] = append(starts[q.Link], q.Entity)
		}
	}
	return starts
}

// Leaves reports whether any of the answers is neither a nor b.
func Leaves(answers []int32, a, b int32) bool {
	for _, e := range answers {
		if e != a && e != b {
			return true
		}
	}
	return false
}

// Reverse turns a chain round, in place.
func Reverse(chain []graph.Link) {
	slices.Reverse(chain)
	for i, l := range chain {
		chain[i] = graph.Inverse(l)
	}
}
