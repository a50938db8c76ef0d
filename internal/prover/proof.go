package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// Rule says where a fact comes from.
type Rule uint8

// The rules.
const (
	Premise  Rule = iota // number Index of the problem
	Supposed             // the hypothesis, or its negation
	Assumed              // Axiom
	Part                 // part Index of From, all of whose parts follow from it
	Case                 // part Index of From, one of whose parts follows from it
	Witness              // the body of From, about the new constant in Values
	Instance             // the body of From's first quantifiers, about Values
)

// Fact is a formula that is true, or false, on a branch. The parts of A <-> B are A -> B and B -> A.
type Fact struct {
	True   bool
	Rule   Rule
	From   *Fact
	Index  int
	Values []*logic.Term
	Axiom  *Axiom

	formula  *logic.Term // of a fact that was compiled, not taken from a part of another
	node     *node
	scope    []int
	lent     bool // it follows from a borrowed axiom
	inferred bool // it follows from an axiom of either kind
	finished bool // the branch has all that follows from it
}

// Shape is the connective or quantifier of the fact's formula, and the number of its parts. An atom has logic.App.
func (f *Fact) Shape() (kind logic.Kind, parts int) { return f.node.kind, len(f.node.parts) }

// Proof derives a contradiction: by its steps, and then by a clash or by a proof for each case of one fact.
type Proof struct {
	Steps []*Fact
	Clash *Clash
	Cases []Branch

	needs []*Fact // what it uses and does not derive
}

// Branch is one case of a proof.
type Branch struct {
	Case  *Fact
	Proof *Proof
}

// Clash is an atom that is both asserted and denied, given the equations. With only one of the two, it is False
// asserted, or True or an equation denied.
type Clash struct {
	Asserted, Denied *Fact
	Equations        []*Fact
	Congruences      []Congruence // each may need those before it
}

// Congruence is two higher-order terms that the equations make equal: one function, of From and of To.
type Congruence struct {
	Function *logic.Term
	From, To []*logic.Term
}

func (c *Clash) proof() *Proof {
	return &Proof{Clash: c, needs: include(slices.Clone(c.Equations), c.Asserted, c.Denied)}
}

func include(set []*Fact, facts ...*Fact) []*Fact {
	for _, fact := range facts {
		if fact != nil && !slices.Contains(set, fact) {
			set = append(set, fact)
		}
	}
	return set
}

// discharge reports whether the proof needs a fact, which it then no longer does.
func (p *Proof) discharge(fact *Fact) bool {
	i := slices.Index(p.needs, fact)
	if i >= 0 {
		p.needs = slices.Delete(p.needs, i, i+1)
	}
	return i >= 0
}

// precede puts before the proof those of the derived facts that it needs.
func (p *Proof) precede(derived []*Fact, witnesses map[string]*Fact) {
	var steps []*Fact
	for _, fact := range slices.Backward(derived) {
		if fact.From == nil || !p.discharge(fact) {
			continue
		}
		steps, p.needs = append(steps, fact), include(p.needs, fact.From)
		for i := 0; fact.Rule == Instance && i < len(fact.Values); i++ {
			fact.Values[i].Walk(func(t *logic.Term) { p.needs = include(p.needs, witnesses[t.Name]) })
		}
	}
	slices.Reverse(steps)
	p.Steps = append(steps, p.Steps...)
}

// borrowed is the borrowed axioms that a whole proof uses, if there is a proof.
func (p *Proof) borrowed() []*Axiom { return p.assumed(true) }

// doubtful is those of the axioms that may be dropped.
func doubtful(borrowed []*Axiom) []*Axiom {
	return slices.DeleteFunc(slices.Clone(borrowed), func(axiom *Axiom) bool { return axiom.Firm })
}

func (p *Proof) axioms() []*Axiom { return append(p.assumed(true), p.assumed(false)...) }

func (p *Proof) assumed(borrowed bool) (axioms []*Axiom) {
	for i := 0; p != nil && i < len(p.needs); i++ {
		if axiom := p.needs[i].Axiom; axiom != nil && axiom.Borrowed == borrowed {
			axioms = append(axioms, axiom)
		}
	}
	return axioms
}
