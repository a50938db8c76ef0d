package graph

import (
	"iter"
	"slices"
)

// Link is a relation read in one direction: 2r from head to tail, and 2r+1 from tail to head.
type Link = int32

// Forward is the link from a relation's heads to its tails.
func Forward(relation int32) Link { return 2 * relation }

// Inverse is the same relation read the other way.
func Inverse(l Link) Link { return l ^ 1 }

// RelationOf is the relation that a link reads.
func RelationOf(l Link) int32 { return l / 2 }

// Query asks where a link leads from an entity.
type Query struct {
	Entity int32
	Link   Link
}

// Edge is a query and one answer: a fact seen from one of its ends.
type Edge struct {
	Query
	Answer int32
}

// Edge is the fact seen from its head.
func (f Fact) Edge() Edge { return Edge{Query{f.Head, Forward(f.Relation)}, f.Tail} }

// Reverse is the same fact seen from its other end.
func (e Edge) Reverse() Edge { return Edge{Query{e.Answer, Inverse(e.Link)}, e.Entity} }

// Fact is the edge the right way round.
func (e Edge) Fact() Fact {
	if e.Link != Forward(RelationOf(e.Link)) {
		e = e.Reverse()
	}
	return Fact{e.Entity, RelationOf(e.Link), e.Answer}
}

// Graph is a set of facts as edges in both directions, sorted by entity, link and answer.
// Its arrays go into a model file as they are.
type Graph struct {
	Starts  []int64 // where each entity's edges begin, and then their number
	Links   []Link
	Targets []int32
}

// Entities is the number of entities, with or without facts.
func (g *Graph) Entities() int { return len(g.Starts) - 1 }

// Len is the number of facts.
func (g *Graph) Len() int { return len(g.Links) / 2 }

// Degree is the number of an entity's edges.
func (g *Graph) Degree(entity int32) int { return int(g.Starts[entity+1] - g.Starts[entity]) }

// Edges is the links and targets of an entity's edges.
func (g *Graph) Edges(entity int32) (links []Link, targets []int32) {
	lo, hi := g.Starts[entity], g.Starts[entity+1]
	return g.Links[lo:hi], g.Targets[lo:hi]
}

// Answers is the sorted answers to a query.
func (g *Graph) Answers(q Query) []int32 {
	_, answers := g.Find(q)
	return answers
}

// Find is Answers, and where they start among the edges.
func (g *Graph) Find(q Query) (start int, answers []int32) {
	links, targets := g.Edges(q.Entity)
	lo := firstFrom(links, q.Link)
	hi := lo
	for reach := 1; hi < len(links) && links[hi] == q.Link; reach *= 2 { // most queries have few answers or none
		hi += firstFrom(links[hi:min(hi+reach, len(links))], q.Link+1)
	}
	return int(g.Starts[q.Entity]) + lo, targets[lo:hi]
}

// firstFrom is a binary search with no branch to mispredict. Links are never negative, so a difference can't overflow.
func firstFrom(links []Link, link Link) (place int) {
	for size := len(links); size > 0; size /= 2 {
		place += (size - size/2) & int((links[place+size/2]-link)>>31)
	}
	return place
}

// Has reports whether the graph holds an edge.
func (g *Graph) Has(e Edge) bool {
	_, found := g.Place(e)
	return found
}

// Place is where an edge stands among the edges.
func (g *Graph) Place(e Edge) (place int, found bool) {
	start, answers := g.Find(e.Query)
	i, found := slices.BinarySearch(answers, e.Answer)
	return start + i, found
}

// Numbers gives, for each edge, the place of its fact in a list of all the graph's facts.
func (g *Graph) Numbers(facts []Fact) []int32 {
	numbers := make([]int32, len(g.Targets))
	for i, f := range facts {
		for _, end := range [2]Edge{f.Edge(), f.Edge().Reverse()} {
			place, _ := g.Place(end)
			numbers[place] = int32(i)
		}
	}
	return numbers
}

// QueriesOf yields, in order, an entity's queries that have answers.
func (g *Graph) QueriesOf(entity int32) iter.Seq2[Query, []int32] {
	return func(yield func(Query, []int32) bool) {
		links, targets := g.Edges(entity)
		for lo, hi := 0, 0; lo < len(links); lo = hi {
			for hi < len(links) && links[hi] == links[lo] {
				hi++
			}
			if !yield(Query{entity, links[lo]}, targets[lo:hi]) {
				return
			}
		}
	}
}

// Queries yields, in order, every query that has answers.
func (g *Graph) Queries() iter.Seq2[Query, []int32] {
	return func(yield func(Query, []int32) bool) {
		for entity := range int32(g.Entities()) {
			for q, answers := range g.QueriesOf(entity) {
				if !yield(q, answers) {
					return
				}
			}
		}
	}
}

// Facts lists the facts in order of head, relation and tail.
func (g *Graph) Facts() []Fact {
	facts := array[Fact](g.Len())[:0]
	for head := range int32(g.Entities()) {
		links, targets := g.Edges(head)
		for i, link := range links {
			if relation := RelationOf(link); link == Forward(relation) {
				facts = append(facts, Fact{head, relation, targets[i]})
			}
		}
	}
	return facts
}

// Checksum tells graphs apart that differ by accident.
func (g *Graph) Checksum() (sum uint64) {
	const oddMultiplier = 0x9e3779b97f4a7c15
	for i, link := range g.Links {
		sum = (sum*oddMultiplier+uint64(link))*oddMultiplier + uint64(g.Targets[i])
	}
	return sum
}

// Distinct is the facts in their order, without repeats.
func Distinct(facts []Fact, entities int) []Fact {
	g := New(entities, facts)
	if g.Len() == len(facts) {
		return facts
	}
	distinct, seen := make([]Fact, 0, g.Len()), make([]bool, len(g.Targets))
	for _, f := range facts {
		if place, _ := g.Place(f.Edge()); !seen[place] {
			distinct, seen[place] = append(distinct, f), true
		}
	}
	return distinct
}

// RelationSizes is how many facts each of so many relations has.
func (g *Graph) RelationSizes(relations int) []int {
	sizes := make([]int, relations)
	for _, link := range g.Links {
		if relation := RelationOf(link); link == Forward(relation) {
			sizes[relation]++
		}
	}
	return sizes
}
