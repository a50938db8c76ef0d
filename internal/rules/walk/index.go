package walk

import (
	"math/bits"

	"github.com/lacuna/lacuna/internal/graph"
)

// Index is a graph arranged by link. A step asks one link of many entities, and finds each here with no search.
type Index struct {
	words   int     // for each link
	holders []word  // the entities that each link leads from
	starts  []int32 // of each holder's answers, and then their number
	answers []int32
}

type word struct {
	bits   uint64
	before int32 // the bits that are set in all earlier words
}

// NewIndex gives nil if the index would be much larger than the graph.
func NewIndex(g *graph.Graph, relations int) *Index {
	x := &Index{words: g.Entities()/64 + 1}
	if size := 2 * relations * x.words; size > max(len(g.Targets), 1<<16) || len(g.Targets) >= 1<<30 {
		return nil
	}
	x.holders = make([]word, 2*relations*x.words)
	for q := range g.Queries() {
		x.holders[int(q.Link)*x.words+int(q.Entity/64)].bits |= 1 << (q.Entity % 64)
	}
	count := 0
	for i := range x.holders {
		x.holders[i].before = int32(count)
		count += bits.OnesCount64(x.holders[i].bits)
	}
	x.starts, x.answers = make([]int32, count+1), make([]int32, len(g.Targets))
	for q, answers := range g.Queries() {
		place, _ := x.place(q.Entity, q.Link)
		x.starts[place+1] = int32(len(answers))
	}
	for i := range count {
		x.starts[i+1] += x.starts[i]
	}
	for q, answers := range g.Queries() {
		copy(x.find(q.Entity, q.Link), answers)
	}
	return x
}

// place is where a query's answers are or would be among the starts, and 1 if it has any.
func (x *Index) place(e int32, l graph.Link) (place, has int) {
	w := &x.holders[int(l)*x.words+int(e>>6)]
	return int(w.before) + bits.OnesCount64(w.bits&(1<<(e&63)-1)), int(w.bits >> (e & 63) & 1)
}

func (x *Index) find(e int32, l graph.Link) []int32 {
	place, has := x.place(e, l)
	return x.answers[x.starts[place]:x.starts[place+has]]
}
