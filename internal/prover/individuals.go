package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// individual is a term of the branch: a symbol applied to earlier individuals.
type individual struct {
	symbol int
	args   []int
	class  int // the oldest individual that it equals
	event  bool
}

// link joins two classes, by an equation or, if there is none, because the two have equal arguments.
type link struct {
	a, b     int
	equation *Fact
}

const (
	absent   = -1 // the value of a term that is not on the branch
	anything = -2 // that of a variable which is yet to be chosen, and of terms with it
)

// value is the class of a term.
func (m *model) value(n *node, scope []int) int {
	if n.kind == logic.Var {
		id := scope[len(scope)-1-n.index]
		if id < 0 {
			return id
		}
		return m.individuals[id].class
	}
	args := make([]int, 0, 8)
	for i, part := range n.parts {
		if args = append(args, m.value(part, scope)); args[i] < 0 {
			return args[i]
		}
	}
	m.steps += 1 + len(m.individuals)/8
	for i := range m.individuals {
		if in := &m.individuals[i]; in.symbol == n.symbol && m.equal(in.args, args) {
			return in.class
		}
	}
	return absent
}

func (m *model) areValues(ids []int, terms []*node, scope []int) bool {
	for i, id := range ids {
		if value := m.value(terms[i], scope); value != m.individuals[id].class && value != anything {
			return false
		}
	}
	return true
}

// intern puts a term on the branch.
func (m *model) intern(n *node, scope []int) int {
	if n.kind == logic.Var {
		return scope[len(scope)-1-n.index]
	}
	args, id := m.internAll(n.parts, scope), len(m.individuals)
	added := individual{symbol: n.symbol, args: args, class: id, event: m.symbols[n.symbol].event}
	twin := absent
	m.steps += id / 8
	for i, in := range m.individuals {
		if in.symbol == n.symbol && slices.Equal(in.args, args) {
			return i
		} else if in.symbol == n.symbol && m.equal(in.args, args) {
			twin = i
		}
	}
	if twin != absent {
		added.class, m.links = m.individuals[twin].class, append(m.links, link{a: twin, b: id})
	}
	m.individuals = append(m.individuals, added)
	return id
}

func (m *model) internAll(terms []*node, scope []int) []int {
	ids := make([]int, len(terms))
	for i, term := range terms {
		ids[i] = m.intern(term, scope)
	}
	return ids
}

func (m *model) equal(a, b []int) bool {
	return slices.EqualFunc(a, b, func(x, y int) bool { return m.individuals[x].class == m.individuals[y].class })
}

// merge makes two individuals equal, and so the terms that differ only in them.
func (m *model) merge(l link) {
	a, b := m.individuals[l.a].class, m.individuals[l.b].class
	if a == b {
		return
	}
	m.links = append(m.links, l)
	for i := range m.individuals {
		if in := &m.individuals[i]; in.class == max(a, b) {
			m.moved = append(m.moved, [2]int{i, in.class})
			in.class = min(a, b)
		}
	}
	for i := range m.individuals {
		for j := 0; j < i && len(m.individuals[i].args) > 0 && !m.exhausted(); j++ {
			m.steps++
			if x, y := &m.individuals[i], &m.individuals[j]; x.symbol == y.symbol && m.equal(x.args, y.args) {
				m.merge(link{a: i, b: j})
			}
		}
	}
}

// explain gives a clash what makes each of a equal to its fellow in b. They are the arguments of a symbol, unless it is absent.
func (m *model) explain(clash *Clash, symbol int, a, b []int) {
	for i := range a {
		path, _ := m.path(a[i], b[i], absent)
		for _, l := range path {
			if x, y := m.individuals[l.a], m.individuals[l.b]; l.equation == nil {
				m.explain(clash, x.symbol, x.args, y.args)
			} else {
				clash.Equations = include(clash.Equations, l.equation)
			}
		}
	}
	if symbol != absent && m.symbols[symbol].higher && !slices.Equal(a, b) {
		clash.Congruences = append(clash.Congruences, Congruence{m.symbols[symbol].function, m.terms(a), m.terms(b)})
	}
}

// path is the links between two individuals. Links form a forest, so there is one way.
func (m *model) path(from, to, previous int) ([]link, bool) {
	if from == to {
		return nil, true
	}
	m.steps += len(m.links)
	for _, l := range m.links {
		if next := l.a + l.b - from; (l.a == from || l.b == from) && next != previous && !m.exhausted() {
			if path, found := m.path(next, to, from); found {
				return append(path, l), true
			}
		}
	}
	return nil, false
}

// term is a symbol applied to individuals, as the logic writes it.
func (m *model) term(symbol int, args []int) *logic.Term {
	t := m.symbols[symbol].function
	for _, arg := range m.terms(args) {
		if t.Kind == logic.Lambda {
			t = logic.Instantiate(t, arg)
		} else {
			t = logic.Call(t, arg)
		}
	}
	return t
}

func (m *model) terms(ids []int) []*logic.Term {
	terms := make([]*logic.Term, len(ids))
	for i, id := range ids {
		if m.steps++; m.exhausted() {
			terms[i] = m.symbols[m.individuals[id].symbol].function // f(x, x) doubles a term each time
		} else {
			terms[i] = m.term(m.individuals[id].symbol, m.individuals[id].args)
		}
	}
	return terms
}
