package prover

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// What the nearest reading may take to find. A poorer one is given if that is not enough.
const unprovedSteps = 20_000

// unproved is the predicates that the open branch lacks, for the individuals that come nearest to the hypothesis.
func (s *search) unproved() (names []string) {
	s.steps, s.limit = 0, unprovedSteps
	atoms, _ := s.lacking(s.supposed.node, true, s.scratch[:0], math.MaxInt)
	for _, atom := range atoms {
		name := "="
		if atom.kind == logic.App {
			name = s.predicate(atom.symbol).Name
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// lacking is the cheapest atoms that keep a signed formula from holding. It may give up once they cost the bound.
func (s *search) lacking(n *node, sign bool, scope []int, bound int) (atoms []*node, cost int) {
	quantifier := n.kind == logic.All || n.kind == logic.Exists
	switch s.steps++; {
	case n.kind == logic.App || n.kind == logic.Equal:
		if sign && n.kind == logic.App && s.says(n, true, scope, false) || (!sign || n.kind == logic.Equal) && s.holds(n, sign, scope, false) {
			return nil, 0
		}
		// What an individual is tells more of it than how it is linked.
		return []*node{n}, 1 + count(len(n.parts) == 1)
	case n.higher || s.steps > 10*unprovedSteps:
		return nil, 1
	case quantifier && n.needsAll(sign):
		if id := s.find(n, sign, scope, false, 0, len(s.individuals)); id != absent {
			return s.lacking(n.parts[0], sign, append(scope, id), bound)
		}
		return nil, 0
	case n.needsAll(sign):
		for i := 0; i < len(n.parts) && cost < bound; i++ {
			more, price := s.lacking(n.parts[i], signOf(n.kind, i, sign), scope, bound-cost)
			atoms, cost = append(atoms, more...), cost+price
		}
		return atoms, cost
	}
	cost = bound
	try := func(part *node, sign bool, scope []int) {
		if other, price := s.lacking(part, sign, scope, cost); price < cost {
			atoms, cost = other, price
		}
	}
	if !quantifier {
		for i, part := range slices.Backward(n.parts) {
			try(part, signOf(n.kind, i, sign), scope)
		}
		return atoms, cost
	}
	for id := 0; id < len(s.individuals) && !s.exhausted(); id++ {
		if in := s.individuals[id]; in.class == id && in.event == n.event {
			try(n.parts[0], sign, append(scope, id))
		}
	}
	if cost == bound {
		try(n.parts[0], sign, append(scope, absent))
	}
	return atoms, cost
}
