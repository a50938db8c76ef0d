package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// model is the individuals and the literals of a branch. An atom is true in it only if the branch says so.
type model struct {
	compiler
	individuals  []individual
	links        []link
	moved        [][2]int // individuals with the classes that they left
	literals     []literal
	unequal      []link
	steps, limit int
}

// literal is an atom that the branch asserts or denies.
type literal struct {
	fact     *Fact
	symbol   int
	args     []int
	previous int // one more than the index of the literal before it with this symbol
}

func (m *model) exhausted() bool { return m.steps > m.limit }

// mark is how much a model had, to go back to.
type mark struct{ individuals, links, moved, literals, unequal int }

func (m *model) mark() mark {
	return mark{len(m.individuals), len(m.links), len(m.moved), len(m.literals), len(m.unequal)}
}

func (m *model) undo(to mark) {
	for _, move := range slices.Backward(m.moved[to.moved:]) {
		m.individuals[move[0]].class = move[1]
	}
	for _, l := range slices.Backward(m.literals[to.literals:]) {
		m.symbols[l.symbol].lastLiteral = l.previous
	}
	m.individuals, m.links, m.moved = m.individuals[:to.individuals], m.links[:to.links], m.moved[:to.moved]
	m.literals, m.unequal = m.literals[:to.literals], m.unequal[:to.unequal]
}

// holds evaluates a signed formula. What the model cannot tell counts as not holding, so that the search looks into it.
// For a formula that was lent, other lent atoms meet no condition.
func (m *model) holds(n *node, sign bool, scope []int, lent bool) bool {
	if m.steps++; m.exhausted() {
		return true
	}
	switch n.kind {
	case logic.True, logic.False:
		return sign == (n.kind == logic.True)
	case logic.App:
		if sign || n.higher {
			return m.says(n, sign, scope, false)
		}
		return !m.says(n, true, scope, lent)
	case logic.Equal:
		a, b := m.value(n.parts[0], scope), m.value(n.parts[1], scope)
		return a != absent && b != absent && sign == (a == b)
	case logic.All, logic.Exists:
		all := n.needsAll(sign)
		return !n.higher && all == (m.find(n, sign, scope, lent, 0, len(m.individuals)) == absent)
	}
	// Atoms come first, as they are cheap and often decide.
	all := n.needsAll(sign)
	for _, atoms := range [...]bool{true, false} {
		for i, part := range n.parts {
			if (part.kind == logic.App) == atoms && m.holds(part, signOf(n.kind, i, sign), scope, lent) != all {
				return !all
			}
		}
	}
	return all
}

// find is the first individual in a range that decides a signed quantifier: a witness, or a counter-example.
func (m *model) find(n *node, sign bool, scope []int, lent bool, from, to int) int {
	all := n.needsAll(sign)
	scope = append(scope, absent)
	m.steps += (to - from) / 8
	for id := from; id < to; id++ {
		if in := &m.individuals[id]; in.class == id && in.event == n.event {
			scope[len(scope)-1] = id
			if (n.conditions == nil || m.meets(n, sign, scope, lent)) && m.holds(n.parts[0], sign, scope, lent) != all {
				return id
			}
		}
	}
	return absent
}

// meets spares a row of quantifiers from trying every combination.
func (m *model) meets(n *node, sign bool, scope []int, lent bool) bool {
	for range n.inner {
		scope = append(scope, anything)
	}
	all := n.needsAll(sign)
	return !slices.ContainsFunc(n.conditions, func(condition *node) bool { return m.holds(condition, !all, scope, lent) == all })
}

// says reports that the branch has an atom with this sign.
func (m *model) says(n *node, sign bool, scope []int, notLent bool) bool {
	for i := m.symbols[n.symbol].lastLiteral; i > 0; i = m.literals[i-1].previous {
		m.steps++
		if l := &m.literals[i-1]; l.fact.True == sign && (!notLent || !l.fact.lent) && m.areValues(l.args, n.parts, scope) {
			return true
		}
	}
	return false
}

// assert adds an atom or an equation of either sign, and is the contradiction that this makes, if any.
func (m *model) assert(f *Fact) *Clash {
	args := m.internAll(f.node.parts, f.scope)
	switch {
	case f.node.kind == logic.App:
		last := &m.symbols[f.node.symbol].lastLiteral
		m.literals = append(m.literals, literal{f, f.node.symbol, args, *last})
		*last = len(m.literals)
		return m.clashOf(m.literals[*last-1])
	case !f.True:
		m.unequal = append(m.unequal, link{args[0], args[1], f})
		return m.clashAmong(m.unequal[len(m.unequal)-1:], nil)
	}
	m.merge(link{args[0], args[1], f})
	return m.clashAmong(m.unequal, m.literals)
}

func (m *model) clashAmong(unequal []link, literals []literal) *Clash {
	m.steps += len(unequal) + len(literals)
	for _, l := range unequal {
		if a, b := []int{l.a}, []int{l.b}; m.equal(a, b) {
			clash := &Clash{Denied: l.equation}
			m.explain(clash, absent, a, b)
			return clash
		}
	}
	for _, l := range literals {
		if clash := m.clashOf(l); clash != nil {
			return clash
		}
	}
	return nil
}

// clashOf looks among the older literals. Two lent ones do not clash, which would chain their axioms.
func (m *model) clashOf(l literal) *Clash {
	for i := l.previous; i > 0; i = m.literals[i-1].previous {
		m.steps++
		asserted, denied := l, m.literals[i-1]
		if asserted.fact.True == denied.fact.True || asserted.fact.lent && denied.fact.lent || !m.equal(asserted.args, denied.args) {
			continue
		}
		if denied.fact.True {
			asserted, denied = denied, asserted
		}
		clash := &Clash{Asserted: asserted.fact, Denied: denied.fact}
		m.explain(clash, l.symbol, asserted.args, denied.args)
		return clash
	}
	return nil
}
