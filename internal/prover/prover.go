// Package prover decides whether premises entail a hypothesis or its negation, and borrows axioms where a proof is stuck.
//
// The search is a tableau that builds a model: the true atoms of a branch are taken as all that is true, and only a
// formula that is false there is worked on. A branch on which nothing is false is a counter-model, and ends the search.
package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// DefaultSteps takes a few milliseconds when it is used up.
const DefaultSteps = 500_000

// Problem has formulas whose types were inferred.
type Problem struct {
	Premises   []*logic.Term
	Hypothesis *logic.Term
}

// Verdict is how a problem ended.
type Verdict uint8

// The verdicts. All but Yes and No mean that the answer is unknown.
const (
	Open Verdict = iota
	Yes
	No
	Contradictory // the premises refute themselves
	OutOfSteps
)

// Result is a verdict, and what stands behind it.
type Result struct {
	Verdict  Verdict
	Proof    *Proof   // of Yes or No
	Axioms   []*Axiom // those that the proof used: borrowed ones, then the library's
	Unproved []string // of Open: the predicates of the hypothesis that the premises come closest to giving, and do not
}

// Prover is the settings of a search. Any may be left out.
type Prover struct {
	Library *Library
	Lender  Lender
	Steps   int // for each search
}

// Prove tries the hypothesis and its negation. A borrowed axiom that proves too much is dropped.
func (p Prover) Prove(problem Problem) Result {
	a := attempt{Prover: p, problem: problem}
	if a.Steps == 0 {
		a.Steps = DefaultSteps
	}
	for {
		result, faulty := a.judge()
		if len(faulty) == 0 {
			return result
		}
		if a.dropped = append(a.dropped, faulty...); len(a.dropped) > mostDropped {
			a.Lender = nil
		}
	}
}

// Repeated is the proof of a hypothesis that is the premise of this index.
func Repeated(problem Problem, premise int) Result {
	whole := &node{kind: logic.App}
	clash := Clash{
		Asserted: &Fact{Rule: Premise, Index: premise, True: true, formula: problem.Hypothesis, node: whole},
		Denied:   &Fact{Rule: Supposed, formula: problem.Hypothesis, node: whole},
	}
	return Result{Verdict: Yes, Proof: clash.proof()}
}

// After so many faulty axioms a problem borrows no more.
const mostDropped = 16

type attempt struct {
	Prover
	problem Problem
	dropped []*Axiom
}

// judge gives a result, or else borrowed axioms that must not be used.
func (a *attempt) judge() (Result, []*Axiom) {
	denied := a.start(a.Lender, a.problem, false)
	granted := a.start(a.Lender, a.problem, true)
	yes, no := denied.refute(), granted.refute()
	if yes == nil && no == nil {
		if denied.exhausted() {
			return Result{Verdict: OutOfSteps}, nil
		}
		return Result{Unproved: denied.unproved()}, nil
	}
	borrowed := append(yes.borrowed(), no.borrowed()...)
	if absurd := a.start(fixedLender(borrowed), Problem{Premises: a.problem.Premises}, true).refute(); absurd != nil {
		return Result{Verdict: Contradictory}, doubtful(absurd.borrowed())
	}
	switch {
	case yes != nil && no != nil:
		return Result{Verdict: Contradictory}, doubtful(borrowed)
	case yes != nil:
		return Result{Verdict: Yes, Proof: yes, Axioms: yes.axioms()}, nil
	}
	return Result{Verdict: No, Proof: no, Axioms: no.axioms()}, a.excludingItself(borrowed)
}

// excludingItself is the exclusions and presumptions that refute the hypothesis with no premise, as an antonym does
// "a black and white dog".
func (a *attempt) excludingItself(borrowed []*Axiom) []*Axiom {
	if len(borrowed) == 0 {
		return nil
	}
	alone := a.start(fixedLender(borrowed), Problem{Hypothesis: a.problem.Hypothesis}, true).refute()
	return slices.DeleteFunc(doubtful(alone.borrowed()), func(axiom *Axiom) bool { return !axiom.Excludes && !axiom.Presumed })
}

// start makes a search from the premises and from the hypothesis, if there is one, as true or as false.
func (a *attempt) start(lender Lender, problem Problem, sign bool) *search {
	s := newSearch(a.Steps, lender, a.dropped)
	o := occurrences{make([]constantKey, 0, 32), map[constantKey]bool{}}
	for i, premise := range problem.Premises {
		s.give(&Fact{Rule: Premise, Index: i, True: true}, premise)
		o.add(premise, true, false)
	}
	if problem.Hypothesis != nil {
		s.suppose(problem.Hypothesis, sign)
		o.add(problem.Hypothesis, sign, false)
	}
	s.library = a.Library.about(o)
	return s
}
