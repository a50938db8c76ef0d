package prover

import (
	"slices"
	"strconv"

	"github.com/lacuna/lacuna/internal/logic"
)

// search looks for a contradiction among facts, one branch at a time.
type search struct {
	model
	facts, finished  []*Fact
	instances        []instance
	supposed         *Fact
	witnesses        map[string]*Fact
	axioms           map[*Axiom]*Fact
	lender           Lender
	library, dropped []*Axiom
	depth            int // of the splits
	scratch          []int
}

// instance is a quantified fact with the individual, or the higher-order values, that the branch has applied it to.
type instance struct {
	of     *Fact
	id     int
	values []*logic.Term
}

func newSearch(steps int, lender Lender, dropped []*Axiom) *search {
	s := &search{lender: lender, dropped: dropped, witnesses: map[string]*Fact{}, axioms: map[*Axiom]*Fact{}, scratch: make([]int, 0, 32)}
	s.limit, s.constants, s.facts = steps, map[constantKey]int{}, make([]*Fact, 0, 64)
	s.symbols, s.individuals, s.literals = make([]symbol, 0, 32), make([]individual, 0, 16), make([]literal, 0, 32)
	return s
}

// give adds a fact with a closed formula.
func (s *search) give(f *Fact, formula *logic.Term) *Fact {
	f.formula, f.node = formula, s.formula(formula)
	for i := 0; i < len(s.named) && !s.exhausted(); i++ {
		s.intern(s.named[i], nil)
	}
	s.named, s.facts = s.named[:0], append(s.facts, f)
	return f
}

func (s *search) suppose(hypothesis *logic.Term, sign bool) *search {
	s.supposed = s.give(&Fact{Rule: Supposed, True: sign}, hypothesis)
	return s
}

// refute is a proof that the facts contradict each other. Without one, the search is left on the branch where it ended.
func (s *search) refute() *Proof { return s.explore(round{}, nil) }

// round is one pass over the facts. It applies quantifiers only to the individuals that it began with, so it ends, and
// every fact has its turn even where the individuals never do.
type round struct {
	number, next, individuals, facts int
}

// A branch that is still growing counts as stuck once in so many rounds.
const patientRounds = 8

// explore goes on with a branch. The urgent facts come first, from the last.
func (s *search) explore(r round, urgent []*Fact) (proof *Proof) {
	start := len(s.facts)
	for proof == nil && !s.exhausted() {
		switch s.steps++; {
		case len(urgent) > 0:
		case r.next < len(s.facts):
			urgent, r.next = append(urgent, s.facts[r.next]), r.next+1
		default:
			growing := len(s.facts) > r.facts || s.inhabit()
			if (!growing || r.number%patientRounds == patientRounds-1) && !s.consult() && !s.borrow() && !growing {
				return nil
			}
			r = round{number: r.number + 1, individuals: len(s.individuals), facts: len(s.facts)}
			continue
		}
		f := urgent[len(urgent)-1]
		urgent = urgent[:len(urgent)-1]
		if f.finished {
			continue
		}
		switch n := f.node; n.kind {
		case logic.App, logic.Equal, logic.True, logic.False:
			proof = s.settle(f)
		case logic.All, logic.Exists:
			urgent = s.quantified(f, r.individuals, urgent)
		default:
			if n.needsAll(f.True) {
				urgent = s.takeApart(f, urgent)
			} else if !s.satisfied(f) {
				if proof = s.split(f, r, urgent); proof == nil {
					return nil
				}
			}
		}
	}
	if proof == nil || s.exhausted() {
		return nil
	}
	s.steps += len(proof.needs) * (len(s.facts) - start) / 16
	proof.precede(s.facts[start:], s.witnesses)
	return proof
}

// scopeOf is a copy of a fact's scope with room to grow, good until the next call.
func (s *search) scopeOf(f *Fact) []int {
	s.scratch = append(s.scratch[:0], f.scope...)
	return s.scratch
}

func (s *search) satisfied(f *Fact) bool { return s.holds(f.node, f.True, s.scopeOf(f), f.lent) }

func (s *search) finish(f *Fact) { f.finished, s.finished = true, append(s.finished, f) }

func (s *search) derive(rule Rule, from *Fact, part int, scope []int) *Fact {
	f := &Fact{True: signOf(from.node.kind, part, from.True), Rule: rule, From: from, Index: part, node: from.node.parts[part], scope: scope, lent: from.lent, inferred: from.inferred}
	s.steps += 4
	s.facts = append(s.facts, f)
	return f
}

func (s *search) settle(f *Fact) *Proof {
	s.finish(f)
	var clash *Clash
	switch kind := f.node.kind; {
	case kind == logic.False && f.True:
		clash = &Clash{Asserted: f}
	case kind == logic.True && !f.True:
		clash = &Clash{Denied: f}
	case kind == logic.App || kind == logic.Equal:
		clash = s.assert(f)
	}
	if clash == nil {
		return nil
	}
	return clash.proof()
}

func (s *search) takeApart(f *Fact, urgent []*Fact) []*Fact {
	s.finish(f)
	before := len(urgent)
	for i := range f.node.parts {
		urgent = append(urgent, s.derive(Part, f, i, f.scope))
	}
	slices.Reverse(urgent[before:])
	return urgent
}

// However many steps are allowed, a branch must fit in memory.
const deepestSplit = 100_000

func (s *search) split(f *Fact, r round, urgent []*Fact) *Proof {
	if s.depth++; s.depth > deepestSplit {
		s.steps = s.limit + 1
	}
	defer func() { s.depth-- }()
	s.finish(f)
	proof := &Proof{needs: []*Fact{f}}
	facts, finished, instances, model := len(s.facts), len(s.finished), len(s.instances), s.mark()
	for i := range f.node.parts {
		s.steps += len(urgent) / 4
		supposed := s.derive(Case, f, i, f.scope)
		refuted := s.explore(r, append(slices.Clip(urgent), supposed))
		if refuted == nil {
			return nil
		}
		for _, fact := range s.finished[finished:] {
			fact.finished = false
		}
		s.facts, s.finished, s.instances = s.facts[:facts], s.finished[:finished], s.instances[:instances]
		s.undo(model)
		if !refuted.discharge(supposed) {
			return refuted // it holds for the other cases too
		}
		proof.Cases, proof.needs = append(proof.Cases, Branch{supposed, refuted}), include(proof.needs, refuted.needs...)
	}
	return proof
}

// quantified gives a fact a witness, or applies it to one of the first so many individuals, where the model needs that.
func (s *search) quantified(f *Fact, individuals int, urgent []*Fact) []*Fact {
	n := f.node
	if !n.needsAll(f.True) {
		if s.satisfied(f) {
			return urgent
		}
		return append(urgent, s.witness(f))
	}
	if n.higher {
		return append(urgent, s.instantiateHigher(f)...)
	}
	for id := absent; ; {
		if id = s.find(n, f.True, s.scopeOf(f), f.lent, id+1, individuals); id == absent {
			return urgent
		}
		s.steps += len(s.instances) / 4
		if !slices.ContainsFunc(s.instances, func(in instance) bool { return in.of == f && s.individuals[in.id].class == id }) {
			s.instances = append(s.instances, instance{of: f, id: id})
			added := s.derive(Instance, f, 0, append(slices.Clip(f.scope), id))
			added.Values = s.terms([]int{id})
			return append(urgent, f, added)
		}
	}
}

func (s *search) witness(f *Fact) (added *Fact) {
	s.finish(f)
	// No name that is read has a space.
	value := logic.Constant(" "+strconv.Itoa(len(s.witnesses)), f.node.term.Type)
	if f.node.higher {
		added = s.deriveHigher(Witness, f, []*logic.Term{value})
	} else {
		id := s.intern(s.application(value, 0), nil)
		added = s.derive(Witness, f, 0, append(slices.Clip(f.scope), id))
		added.Values = []*logic.Term{value}
	}
	s.witnesses[value.Name] = added
	return added
}

// inhabitants say that there is an entity, and an event, as classical logic takes for granted.
var inhabitants = [...]Axiom{
	{Name: "some_entity", Formula: logic.Bind(logic.Exists, "x", logic.Entity, logic.Truth)},
	{Name: "some_event", Formula: logic.Bind(logic.Exists, "e", logic.Event, logic.Truth)},
}

// inhabit reports whether a quantifier had nothing to range over.
func (s *search) inhabit() (more bool) {
	for i, ranged := range s.ranges {
		if ranged && !slices.ContainsFunc(s.individuals, func(in individual) bool { return count(in.event) == i }) {
			more = s.assume(&inhabitants[i]) || more
		}
	}
	return more
}
