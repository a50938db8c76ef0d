package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// Axiom is a formula from the library, or a borrowed one.
type Axiom struct {
	Name    string
	Formula *logic.Term

	necessary *logic.Term // of the first variables: what must hold of them with no premise, if anything

	Borrowed    bool
	Presumed    bool   // it is borrowed from how the sentences speak, and not from a word's sense
	Firm        bool   // it is never dropped: what contradicts it contradicts the premises
	From, To    string // the words that it leads from and to
	Excludes    bool   // From rules out To
	Relation    string
	Probability float32
	Source      string
}

// Atom is a predicate of individuals. Atoms of one list share an individual where they have the same number.
type Atom struct {
	Predicate *logic.Term
	Args      []int
	Inferred  bool // an axiom has it, not the problem itself
}

// Gap is where a proof is stuck: what is known on the branch, and what would take it further.
type Gap struct {
	Known, Wanted []Atom
	Refuting      bool // the proof is of the hypothesis's negation
}

// Lender supplies axioms for a gap, the likeliest first. It gives the same axiom as the same pointer each time.
type Lender interface {
	Lend(Gap) []*Axiom
}

type fixedLender []*Axiom

func (l fixedLender) Lend(Gap) []*Axiom { return l }

// assume adds an axiom to the branch, and reports whether it is new there.
func (s *search) assume(axiom *Axiom) bool {
	fact := s.axioms[axiom]
	switch {
	case fact == nil:
		s.axioms[axiom] = s.give(&Fact{Rule: Assumed, Axiom: axiom, True: true, lent: axiom.Borrowed && !axiom.Presumed, inferred: true}, axiom.Formula)
	case slices.Contains(s.facts, fact):
		return false
	default:
		s.facts = append(s.facts, fact)
	}
	return true
}

// consult adds the library's axioms, and reports whether the branch lacked any.
func (s *search) consult() (more bool) {
	for _, axiom := range s.library {
		more = s.assume(axiom) || more
	}
	return more
}

// borrow reports whether the lender had anything new.
func (s *search) borrow() (more bool) {
	if s.lender == nil {
		return false
	}
	gap := Gap{Known: s.known(), Wanted: s.wanted(), Refuting: s.supposed != nil && s.supposed.True}
	s.steps += len(gap.Known) * (len(gap.Known) + len(gap.Wanted))
	if s.exhausted() {
		return false
	}
	for _, axiom := range s.lender.Lend(gap) {
		more = !slices.Contains(s.dropped, axiom) && s.assume(axiom) || more
	}
	return more
}

// known leaves out what was borrowed, since two axioms in a row could pass through two senses of a word.
func (s *search) known() (atoms []Atom) {
	for _, l := range s.literals {
		if symbol := s.symbols[l.symbol]; l.fact.True && !l.fact.lent && !symbol.higher {
			args := make([]int, len(l.args))
			for i, arg := range l.args {
				args[i] = s.individuals[arg].class
			}
			atoms = append(atoms, Atom{symbol.function, args, l.fact.inferred})
		}
	}
	return atoms
}

// wanted is the atoms that the problem denies or has as conditions, and those of the axioms that are about no word's sense.
func (s *search) wanted() []Atom {
	w := wants{search: s}
	for _, fact := range s.facts {
		if fact.From == nil && !fact.lent || fact.Rule == Instance && fact.From.node.higher {
			w.inferred = fact.inferred
			w.collect(fact.node, fact.True, nil)
		}
	}
	return w.atoms
}

type wants struct {
	*search
	atoms     []Atom
	variables int
	inferred  bool
}

func (w *wants) collect(n *node, sign bool, scope []int) {
	switch w.steps++; {
	case n.higher || n.kind == logic.Equal || w.exhausted():
	case n.kind == logic.App && !sign:
		args := make([]int, len(n.parts))
		for i, arg := range n.parts {
			if args[i] = -1 - arg.symbol; arg.kind == logic.Var {
				args[i] = scope[len(scope)-1-arg.index]
			}
		}
		w.atoms = append(w.atoms, Atom{w.symbols[n.symbol].function, args, w.inferred})
	case n.kind == logic.All || n.kind == logic.Exists:
		w.variables++
		w.collect(n.parts[0], sign, append(scope, w.variables))
	case n.kind != logic.App:
		for i, part := range n.parts {
			w.collect(part, signOf(n.kind, i, sign), scope)
		}
	}
}
