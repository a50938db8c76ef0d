// Package chart finds the best CCG derivations of a sentence whose words have scored categories and links.
//
// A link says where a word attaches: when two constituents are joined, the first word of the right one links to the
// first word of the left one. A derivation's cost is the sum of those of its categories, links and rules.
package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
)

// Word is what the search knows of a token. A cost is a log probability below that of the best alternative.
type Word struct {
	Choices []Choice  // cheapest first, and at least one
	Links   []float32 // the cost of a link to each earlier word
}

// Choice is a category that a word may have.
type Choice struct {
	Category *ccg.Category
	Cost     float32
}

// MostChoices and Widest are the number and cost of categories past which the search looks at none.
const MostChoices, Widest = 24, 14

// beam limits one pass over the chart.
type beam struct {
	width                 float32 // of costs: for a category, a link, and a constituent above the best of its span
	choices, links, signs int     // for each word, each word and each span
}

// mostSteps bounds the pairs of constituents that a pass tries.
const mostSteps = 5_000_000

// Search is scratch for one goroutine. The zero value is ready to use.
type Search struct {
	rules
	length     int
	dependents [][]link // for each word, the later ones that may link to it, in order
	cells      []span   // of items, for each span of words
	items      []item
	edges      []edge
	places     []int32 // for each sign, its item in the cell being filled; stale for other signs
	ranked     []span  // for each item, of derivations
	found      []derivation
}

type link struct {
	word int
	cost float32
}

// item is a sign over a span, with the cost of its best derivation and a list of all the ways to make it.
type item struct {
	sign     int32
	cost     float32
	lastEdge int32
}

// edge is one way to make an item from others. Its cost is without theirs.
type edge struct {
	left, right, previous int32
	cost                  float32
	rule                  ccg.Rule
}

const none = -1

// Parse gives up to n derivations, the best first, whose scores are minus their costs and whose leaves have no
// tokens. If no derivation spans the words, it gives one of fragments.
func (s *Search) Parse(words []Word, n int) []ccg.Parse {
	s.forgetIfFull()
	s.length = len(words)
	var parses []ccg.Parse
	for _, b := range []beam{{7, 6, 4, 24}, {10, 12, 8, 48}, {Widest, MostChoices, 16, 96}} {
		s.fill(words, b)
		if wider := s.best(n); len(wider) > 0 && (parses == nil || wider[0].Score >= parses[0].Score) {
			parses = wider
		}
		// A cheap derivation leaves no room for a better one outside the beam, and a long one is never cheap.
		if parses != nil && -parses[0].Score < b.width+float32(len(words))/4 {
			break
		}
	}
	if parses == nil {
		return []ccg.Parse{s.fragments()}
	}
	if len(parses) < n { // a tagger is too sure of itself for a narrow beam to hold many alternatives
		s.fill(words, beam{Widest - 1, 6, 4, 24})
		if more := s.best(n); len(more) > len(parses) && more[0].Score == parses[0].Score {
			return more
		}
	}
	return parses
}

func (s *Search) cell(start, end int) *span { return &s.cells[start*s.length+end-1] }

func (s *Search) fill(words []Word, b beam) {
	n := len(words)
	b.signs = max(1, min(b.signs, int(math.Sqrt(2*mostSteps/float64(b.links*n*n)))))
	s.cells, s.items, s.edges = slices.Grow(s.cells[:0], n*n)[:n*n], s.items[:0], s.edges[:0]
	s.chooseLinks(words, b)
	leading := true
	for end := 1; end <= n; end++ {
		w := words[end-1]
		leading = leading && w.Choices[0].Category.IsPunctuation()
		for start := end - 1; start >= 0; start-- {
			first := int32(len(s.items))
			if start == end-1 {
				s.addLeaves(first, w, leading, b)
			} else {
				s.addPairs(first, start, end, b)
			}
			s.prune(first, b)
			s.addUnary(first)
			*s.cell(start, end) = span{first, int32(len(s.items))}
		}
	}
}

// chooseLinks keeps each word's cheapest links.
func (s *Search) chooseLinks(words []Word, b beam) {
	s.dependents = slices.Grow(s.dependents[:0], len(words))[:len(words)]
	var heads []link
	for k, w := range words {
		s.dependents[k], heads = s.dependents[k][:0], heads[:0]
		for head := k - 1; head >= 0; head-- {
			if w.Links[head] <= b.width {
				heads = append(heads, link{head, w.Links[head]})
			}
		}
		slices.SortStableFunc(heads, func(a, b link) int { return cmp.Compare(a.cost, b.cost) })
		for _, head := range heads[:min(len(heads), b.links)] {
			s.dependents[head.word] = append(s.dependents[head.word], link{k, head.cost})
		}
	}
}

func (s *Search) addLeaves(first int32, w Word, leading bool, b beam) {
	for _, choice := range w.Choices[:min(len(w.Choices), b.choices)] {
		if choice.Cost > b.width {
			break
		}
		leaf := sign{choice.Category, word}
		if c := choice.Category; c.Atom == "LRB" || c.Atom == "LQU" || leading && c.IsPunctuation() {
			leaf.origin = opening
		}
		s.addEdge(first, s.id(leaf), choice.Cost, edge{left: none, right: none, cost: choice.Cost, rule: ccg.Leaf})
	}
}

func (s *Search) addPairs(first int32, start, end int, b beam) {
	limit := float32(math.Inf(1))
	for _, middle := range s.dependents[start] {
		if middle.word >= end {
			break
		}
		lefts, rights := *s.cell(start, middle.word), *s.cell(middle.word, end)
		for l := lefts.lo; l < lefts.hi; l++ {
			for r := rights.lo; r < rights.hi; r++ {
				cost := middle.cost + s.items[l].cost + s.items[r].cost
				if cost > limit {
					continue
				}
				for _, m := range s.binary(s.items[l].sign, s.items[r].sign) {
					s.addEdge(first, m.sign, cost+m.cost, edge{left: l, right: r, cost: middle.cost + m.cost, rule: m.rule})
					limit = min(limit, cost+m.cost+b.width)
				}
			}
		}
	}
}

// addEdge records a way to make a sign in the cell whose items start at first.
func (s *Search) addEdge(first, sign int32, cost float32, e edge) {
	for len(s.places) <= int(sign) {
		s.places = append(s.places, none)
	}
	place := s.places[sign]
	if place < first || int(place) >= len(s.items) || s.items[place].sign != sign {
		place = int32(len(s.items))
		s.places[sign], s.items = place, append(s.items, item{sign, cost, none})
	}
	it := &s.items[place]
	e.previous, it.lastEdge, it.cost = it.lastEdge, int32(len(s.edges)), min(it.cost, cost)
	s.edges = append(s.edges, e)
}

func (s *Search) prune(first int32, b beam) {
	cell := s.items[first:]
	slices.SortStableFunc(cell, func(a, b item) int { return cmp.Compare(a.cost, b.cost) })
	kept := 0
	for kept < min(len(cell), b.signs) && cell[kept].cost <= cell[0].cost+b.width {
		kept++
	}
	s.items = s.items[:int(first)+kept]
}

// addUnary makes items of its own, apart from those of two children, so no item is ever made from itself.
func (s *Search) addUnary(first int32) {
	own := int32(len(s.items))
	for i := first; int(i) < len(s.items); i++ {
		for _, m := range s.unary(s.items[i].sign) {
			s.addEdge(own, m.sign, s.items[i].cost+m.cost, edge{left: i, right: none, cost: m.cost, rule: m.rule})
		}
	}
}
