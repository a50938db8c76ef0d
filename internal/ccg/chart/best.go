package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
)

// derivation is one of an item's best, and names one of those of each child.
type derivation struct {
	sign, left, right int32
	cost              float32
	rule              ccg.Rule
}

func byCost(a, b derivation) int { return cmp.Compare(a.cost, b.cost) }

// best lists up to n derivations that span the sentence.
func (s *Search) best(n int) (parses []ccg.Parse) {
	s.ranked, s.found = slices.Grow(s.ranked[:0], len(s.items))[:len(s.items)], s.found[:0]
	clear(s.ranked)
	var roots []derivation
	whole := *s.cell(0, s.length)
	for i := whole.lo; i < whole.hi; i++ {
		if cost := s.signs[s.items[i].sign].rootCost; cost < incomplete {
			own := s.rank(i, n)
			for _, d := range s.found[own.lo:own.hi] {
				d.cost += cost
				roots = append(roots, d)
			}
		}
	}
	slices.SortStableFunc(roots, byCost)
	for _, root := range roots[:min(n, len(roots))] {
		parses = append(parses, ccg.Parse{Tree: s.tree(root), Score: -root.cost})
	}
	return parses
}

// rank finds an item's n best derivations, once.
func (s *Search) rank(i int32, n int) span {
	if s.ranked[i].hi > 0 {
		return s.ranked[i]
	}
	it := s.items[i]
	for e := it.lastEdge; e != none; e = s.edges[e].previous {
		s.children(s.edges[e].left, n)
		s.children(s.edges[e].right, n)
	}
	first := len(s.found)
	for e := it.lastEdge; e != none; e = s.edges[e].previous {
		edge := s.edges[e]
		lefts, rights := s.children(edge.left, n), s.children(edge.right, n)
		for l := lefts.lo; l < lefts.hi; l++ {
			// A pair is beaten by every pair that is no later in both lists.
			for r := rights.lo; r < rights.hi && int(l-lefts.lo+1)*int(r-rights.lo+1) <= n; r++ {
				s.found = append(s.found, derivation{it.sign, l, r, edge.cost + s.cost(l) + s.cost(r), edge.rule})
			}
		}
	}
	slices.SortStableFunc(s.found[first:], byCost)
	s.found = s.found[:first+min(n, len(s.found)-first)]
	s.ranked[i] = span{int32(first), int32(len(s.found))}
	return s.ranked[i]
}

// children is rank for a child that may be missing, which then has the one derivation none.
func (s *Search) children(i int32, n int) span {
	if i == none {
		return span{none, none + 1}
	}
	return s.rank(i, n)
}

func (s *Search) cost(d int32) float32 {
	if d == none {
		return 0
	}
	return s.found[d].cost
}

func (s *Search) tree(d derivation) *ccg.Tree {
	t := &ccg.Tree{Category: s.signs[d.sign].category, Rule: d.rule}
	if d.left != none {
		t.Left = s.tree(s.found[d.left])
	}
	if d.right != none {
		t.Right = s.tree(s.found[d.right])
	}
	return t
}

// fragments covers the words with the cheapest row of constituents.
func (s *Search) fragments() ccg.Parse {
	const perFragment = 6
	type cover struct {
		start int // of its last fragment
		item  int32
		cost  float32
	}
	covers := make([]cover, s.length+1)
	for end := 1; end <= s.length; end++ {
		covers[end].cost = float32(math.Inf(1))
		for start := range end {
			cell := *s.cell(start, end)
			for i := cell.lo; i < cell.hi; i++ {
				cost := covers[start].cost + perFragment + s.items[i].cost + s.signs[s.items[i].sign].rootCost
				if cost < covers[end].cost {
					covers[end] = cover{start, i, cost}
				}
			}
		}
	}
	var whole *ccg.Tree
	var main float32 // the fragment that is most like a sentence gives its category; among equals, the first
	for end := s.length; end > 0; end = covers[end].start {
		i := covers[end].item
		own := s.rank(i, 1)
		part, cost := s.tree(s.found[own.lo]), s.signs[s.items[i].sign].rootCost
		switch {
		case whole == nil:
			whole, main = part, cost
		case cost <= main:
			whole, main = &ccg.Tree{Category: part.Category, Rule: ccg.Fragments, Left: part, Right: whole}, cost
		default:
			whole = &ccg.Tree{Category: whole.Category, Rule: ccg.Fragments, Left: part, Right: whole}
		}
	}
	return ccg.Parse{Tree: whole, Score: -covers[s.length].cost}
}
