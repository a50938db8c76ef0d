package rules

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// hit is a clause that matched, and where its distinct answers lie among a search's.
type hit struct {
	vote
	lo, hi int
	broad  *constantRule // if not nil, its answers are not listed
}

// found is the hits of some clauses for one query, best first.
type found struct {
	index   *clauseIndex
	query   graph.Query
	hits    []hit
	answers []int32
}

// search is one goroutine's memory for answering queries.
type search struct {
	*Scorer
	*found                  // that is being filled
	deriving, denying found // the last of each, as the reasons for a query's answers ask it again and again
	walker            *walk.Walker

	// Only whole rows of scores need these.
	seen   []uint8 // how often each entity has been counted
	doubts []float32
}

func newSearch(s *Scorer) *search {
	return &search{Scorer: s, walker: walk.New(s.world.True)}
}

// find lists the clauses that derive or that deny answers to a query, until the next call for that kind.
func (s *search) find(q graph.Query, denies bool) *found {
	index := &s.indexOf(q.Link).deriving
	if s.found = &s.deriving; denies {
		index, s.found = &s.indexOf(q.Link).denying, &s.denying
	}
	if index == s.index && q == s.query {
		return s.found
	}
	return s.run(index, q)
}

func (s *search) run(index *clauseIndex, q graph.Query) *found {
	s.index, s.query, s.hits, s.answers = index, q, s.hits[:0], s.answers[:0]
	if !s.Bounded && s.walker.Index == nil && s.walker.Work > 4*len(s.world.True.Targets) { // enough to pay for it
		s.walker.Index = s.byLink()
	}
	s.walker.Start(q.Entity)
	s.followChains(&index.chains, 0)
	if len(index.byProperty.entries) > 0 {
		s.findConstants(&index.byProperty, q.Entity)
	}
	for c := range index.byConstant.under(q.Entity) {
		s.findHolders(c)
	}
	for _, c := range index.others {
		s.match(c, q)
	}
	slices.SortFunc(s.hits, strongerFirst)
	return s.found
}

// record notes that a clause gave the answers from lo on.
func (s *search) record(v vote, lo int) {
	if lo < len(s.answers) {
		s.hits = append(s.hits, hit{v, lo, len(s.answers), nil})
	}
}

func (s *search) followChains(n *chainNode, length int) {
	for i := range n.children {
		child := &n.children[i]
		if lo := len(s.answers); len(child.votes) > 0 {
			s.allow(child.ending)
			s.answers = append(s.answers, s.walker.Ends(length, child.link)...)
			for _, v := range child.votes {
				s.record(v, lo)
			}
		}
		if s.allow(child.onward); child.height > 0 && s.walker.Step(length, child.link, child.height) {
			s.followChains(child, length+1)
		}
	}
}

// findConstants answers with the constants of the rules about an entity's properties.
func (s *search) findConstants(byProperty *filed[property], e int32) {
	offer := func(p property, targets []int32) {
		for c := range byProperty.under(p) {
			if c.constant != e && p.target != e && (p.target != anyTarget || walk.Leaves(targets, e, c.constant)) {
				s.answers = append(s.answers, c.constant)
				s.record(c.vote, len(s.answers)-1)
			}
		}
	}
	for q, targets := range s.world.True.QueriesOf(e) {
		offer(property{q.Link, anyTarget}, targets)
		for _, target := range targets {
			offer(property{q.Link, target}, nil)
		}
	}
}

// findHolders answers with the entities that have a rule's property.
func (s *search) findHolders(c constantRule) {
	g, lo := s.world.True, len(s.answers)
	if s.isBroad(c) {
		s.hits = append(s.hits, hit{c.vote, lo, lo, new(c)})
		return
	}
	if !s.Bounded && cap(s.answers)-lo < g.Entities() { // a hub has many such rules, and append would grow by a quarter at a time
		s.answers = slices.Grow(s.answers, 3*lo+g.Entities())
	}
	if c.target != anyTarget {
		for _, e := range g.Answers(graph.Query{Entity: c.target, Link: graph.Inverse(c.link)}) {
			if e != c.constant && e != c.target {
				s.answers = append(s.answers, e)
			}
		}
		s.record(c.vote, lo)
		return
	}
	// Only the constant's own neighbours can have no other target. Both lists are sorted.
	neighbours := g.Answers(graph.Query{Entity: c.constant, Link: graph.Inverse(c.link)})
	for _, e := range s.starts()[c.link] {
		for len(neighbours) > 0 && neighbours[0] < e {
			neighbours = neighbours[1:]
		}
		isNeighbour := len(neighbours) > 0 && neighbours[0] == e
		if e != c.constant && (!isNeighbour || walk.Leaves(g.Answers(graph.Query{Entity: e, Link: c.link}), e, c.constant)) {
			s.answers = append(s.answers, e)
		}
	}
	s.record(c.vote, lo)
}

// match answers with a clause of any shape.
func (s *search) match(c otherClause, q graph.Query) {
	r, lo := c.of, len(s.answers)
	asked, answer := c.Head.Head, c.Head.Tail
	if q.Link != graph.Forward(c.Head.Relation) {
		asked, answer = answer, asked
	}
	b := r.NewBinding()
	if !b.fix(asked, q.Entity) {
		return
	}
	found := map[int32]bool{}
	add := func(e int32) {
		if !found[e] {
			s.answers, found[e] = append(s.answers, e), true
		}
	}
	s.world.Match(r, c.Clause, b, func(b Binding) bool {
		if e := b.entity(answer); e != Unbound {
			add(e)
			return true
		}
		// A denial's variable that the body lacks stands for any entity.
		conditions := r.pattern(c.Body, c.Differ, nil)
		for e := range int32(s.Candidates()) {
			if conditions.allows(answer, e, b) {
				add(e)
			}
		}
		return true
	})
	s.record(c.vote, lo)
}
