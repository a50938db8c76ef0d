package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// trigger is an atom such as Most(F, G) inside a quantifier over F and G. The branch's atoms give them their values.
type trigger struct {
	function  *logic.Term
	variables []int // for each argument, which variable it is, or absent
	sign      bool  // that of the literals which it matches
}

// instantiateHigher applies a fact about propositions or properties to each new match of its triggers.
func (s *search) instantiateHigher(f *Fact) (added []*Fact) {
	body, variables := f.node.term, 0
	for ; body.Kind == f.node.kind && !body.Type.Individual(); body = body.Body() {
		variables++
	}
	triggers := triggersOf(nil, body, f.True, 0, variables)
	// An atom is matched only for variables that are still open, so conditions go first.
	slices.SortStableFunc(triggers, func(a, b trigger) int { return count(b.sign) - count(a.sign) })
	s.match(triggers, make([]*logic.Term, variables), func(values []*logic.Term) {
		s.steps += len(s.instances)
		if !slices.ContainsFunc(s.instances, func(in instance) bool { return in.of == f && slices.EqualFunc(in.values, values, logic.Same) }) {
			s.instances = append(s.instances, instance{of: f, values: values})
			if f.Axiom == nil || f.Axiom.necessary == nil || s.necessarily(f.Axiom.necessary, values) {
				added = append(added, s.deriveHigher(Instance, f, values))
			}
		}
	})
	return added
}

// necessarily reports that a condition holds of some values whatever the premises are. Without this test, whoever
// wants anything would want all that is true.
func (s *search) necessarily(condition *logic.Term, values []*logic.Term) bool {
	formula, err := logic.Apply(condition, values...)
	if err != nil {
		return false
	}
	alone := newSearch((s.limit-s.steps)/4, s.lender, s.dropped)
	alone.witnesses = s.witnesses
	proof := alone.suppose(formula, false).refute()
	s.steps += alone.steps + 200
	return proof != nil
}

func triggersOf(found []trigger, t *logic.Term, sign bool, depth, variables int) []trigger {
	function, args := t.Spine()
	if function.Kind == logic.Const {
		tr := trigger{function: function, sign: !sign}
		for _, arg := range args {
			if index := arg.Index - depth; arg.Kind == logic.Var && index >= 0 && index < variables {
				tr.variables = append(tr.variables, variables-1-index)
			} else {
				tr.variables = append(tr.variables, absent)
			}
		}
		if slices.ContainsFunc(tr.variables, func(v int) bool { return v != absent }) {
			found = append(found, tr)
		}
		return found
	}
	for i := 0; t.Kind != logic.App && i < len(t.Args); i++ {
		found = triggersOf(found, t.Args[i], signOf(t.Kind, i, sign), depth+count(t.IsBinder()), variables)
	}
	return found
}

func (s *search) match(triggers []trigger, values []*logic.Term, matched func([]*logic.Term)) {
	if len(triggers) == 0 {
		if !slices.Contains(values, nil) {
			matched(values)
		}
		return
	}
	tr := triggers[0]
	if !slices.ContainsFunc(tr.variables, func(v int) bool { return v != absent && values[v] == nil }) {
		s.match(triggers[1:], values, matched)
		return
	}
	for _, l := range s.literals {
		if s.steps++; l.fact.True != tr.sign || !s.symbols[l.symbol].higher || !logic.Same(s.predicate(l.symbol), tr.function) || s.exhausted() {
			continue
		}
		if extended := tr.bind(values, s.atom(l)); extended != nil {
			s.match(triggers[1:], extended, matched)
		}
	}
}

// atom names each individual by its class, so that equal ones match.
func (s *search) atom(l literal) *logic.Term {
	args := make([]int, len(l.args))
	for i, arg := range l.args {
		args[i] = s.individuals[arg].class
	}
	// Each individual is put in by one more pass over the atom.
	if s.steps += (20 + len(args)) * len(args); s.exhausted() {
		return logic.Truth
	}
	return s.term(l.symbol, args)
}

// predicate is the constant at the head of a symbol.
func (m *model) predicate(symbol int) *logic.Term {
	t := m.symbols[symbol].function
	for t.Kind == logic.Lambda {
		t = t.Body()
	}
	function, _ := t.Spine()
	return function
}

// bind is the values with those that an atom gives, or nil if they disagree.
func (tr trigger) bind(values []*logic.Term, atom *logic.Term) []*logic.Term {
	values = slices.Clone(values)
	_, args := atom.Spine()
	if len(args) != len(tr.variables) {
		return nil
	}
	for i, v := range tr.variables {
		switch {
		case v == absent:
		case values[v] == nil:
			values[v] = args[i]
		case !logic.Same(values[v], args[i]):
			return nil
		}
	}
	return values
}

// deriveHigher compiles the body of a fact's first quantifiers anew, with values for their variables.
func (s *search) deriveHigher(rule Rule, from *Fact, values []*logic.Term) *Fact {
	formula := from.node.term
	for _, outer := range slices.Backward(s.terms(from.scope)) {
		formula = logic.Instantiate(logic.Bind(logic.Lambda, "x", "", formula), outer)
	}
	var err error
	for i := 0; i < len(values) && err == nil; i++ {
		formula, err = logic.Apply(logic.Bind(logic.Lambda, "x", "", formula.Body()), values[i])
	}
	if err != nil || s.exhausted() {
		formula, s.steps = logic.Truth, s.limit+1
	}
	formula.Walk(func(*logic.Term) { s.steps += 4 })
	return s.give(&Fact{True: from.True, Rule: rule, From: from, Values: values, lent: from.lent}, formula)
}
