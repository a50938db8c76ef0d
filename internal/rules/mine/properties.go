package mine

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// properties numbers what one premise can say of an entity. The first are one for each link, and say that it leads
// to something. The rest say that a link leads to a certain target, and leave out what few entities have.
type properties struct {
	graph   *graph.Graph
	least   int           // the fewest answers of a query that is among them
	queries []graph.Query // whose answers have the property; from no entity for the first kind
	holders []int32       // how many entities have it
	ofEdge  []int32       // what each of the graph's edges says of its entity, or 0
}

// noEntity stands in for a constant or a target where a rule has none.
const noEntity = -1

// mostProperties bounds the time and memory that rules with a constant take, and their number.
const mostProperties = 1 << 16

// leastAnswers is the lowest number, from the given support up, that only so many queries have as many answers as.
func leastAnswers(g *graph.Graph, support, queries int) int {
	bySize := make([]int, maxDegree+1) // the last counts all larger ones too
	for _, answers := range g.Queries() {
		bySize[min(len(answers), maxDegree)]++
	}
	for size := maxDegree; size >= support; size-- {
		if queries -= bySize[size]; queries < 0 {
			return size + 1
		}
	}
	return support
}

func newProperties(g *graph.Graph, linkHolders []int, least int) *properties {
	p := &properties{graph: g, least: least, ofEdge: make([]int32, len(g.Links))}
	kernel.PreferHugePages(p.ofEdge)
	for l, holders := range linkHolders {
		p.queries = append(p.queries, graph.Query{Entity: noEntity, Link: graph.Inverse(graph.Link(l))})
		p.holders = append(p.holders, int32(holders))
	}
	for q, answers := range g.Queries() {
		if len(answers) < least {
			continue
		}
		holders := int32(0)
		for _, e := range answers {
			if e != q.Entity {
				holders++
				place, _ := g.Place(graph.Edge{Query: q, Answer: e}.Reverse())
				p.ofEdge[place] = int32(len(p.queries))
			}
		}
		p.queries, p.holders = append(p.queries, q), append(p.holders, holders)
	}
	return p
}

// targets lists, once each, the entities that properties name.
func (p *properties) targets() (entities []int32) {
	for _, q := range p.queries {
		if q.Entity != noEntity {
			entities = append(entities, q.Entity)
		}
	}
	return slices.Compact(entities)
}

// of appends an entity's properties in a rule that names the given constant, which no variable may stand for.
func (p *properties) of(dst []int32, e, constant int32) []int32 {
	links, targets := p.graph.Edges(e)
	ids, last := p.ofEdge[p.graph.Starts[e]:], graph.Link(-1)
	for i, target := range targets {
		if target == e {
			continue
		}
		if target != constant && links[i] != last {
			last = links[i]
			dst = append(dst, last)
		}
		if ids[i] != 0 {
			dst = append(dst, ids[i])
		}
	}
	return dst
}

// lost appends a property once for each of its holders that a rule naming the constant cannot count: the constant
// itself, and those whose link leads to nothing else.
func (p *properties) lost(dst []int32, constant int32) []int32 {
	dst = p.of(dst, constant, noEntity)
	links, targets := p.graph.Edges(constant)
	for i, e := range targets {
		back := graph.Inverse(links[i])
		if e != constant && !walk.Leaves(p.graph.Answers(graph.Query{Entity: e, Link: back}), e, constant) {
			dst = append(dst, back)
		}
	}
	return dst
}
