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
	a.library = p.Library.about(append(slices.Clip(problem.Premises), problem.Hypothesis))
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

// After so many faulty axioms a problem borrows no more.
const mostDropped = 16

type attempt struct {
	Prover
	problem          Problem
	library, dropped []*Axiom
}

// judge gives a result, or else borrowed axioms that must not be used.
func (a *attempt) judge() (Result, []*Axiom) {
	denied := a.start(a.Lender, a.problem.Premises).suppose(a.problem.Hypothesis, false)
	granted := a.start(a.Lender, a.problem.Premises).suppose(a.problem.Hypothesis, true)
	yes, no := denied.refute(), granted.refute()
	if yes == nil && no == nil {
		if denied.exhausted() {
			return Result{Verdict: OutOfSteps}, nil
		}
		return Result{Unproved: denied.unproved()}, nil
	}
	borrowed := append(yes.borrowed(), no.borrowed()...)
	if absurd := a.start(fixedLender(borrowed), a.problem.Premises).refute(); absurd != nil {
		return Result{Verdict: Contradictory}, absurd.borrowed()
	}
	switch {
	case yes != nil && no != nil:
		return Result{Verdict: Contradictory}, borrowed
	case yes != nil:
		return Result{Verdict: Yes, Proof: yes, Axioms: yes.axioms()}, nil
	}
	return Result{Verdict: No, Proof: no, Axioms: no.axioms()}, a.excludingItself(borrowed)
}

// excludingItself is the exclusions that refute the hypothesis with no premise, as "a black and white dog" is refuted.
func (a *attempt) excludingItself(borrowed []*Axiom) []*Axiom {
	permits := func(axiom *Axiom) bool { return !axiom.Excludes }
	if !slices.ContainsFunc(borrowed, func(axiom *Axiom) bool { return axiom.Excludes }) {
		return nil
	}
	alone := a.start(fixedLender(borrowed), nil).suppose(a.problem.Hypothesis, true).refute()
	return slices.DeleteFunc(alone.borrowed(), permits)
}

func (a *attempt) start(lender Lender, premises []*logic.Term) *search {
	s := newSearch(a.Steps, lender, a.dropped)
	for i, premise := range premises {
		s.give(&Fact{Rule: Premise, Index: i, True: true}, premise)
	}
	for _, axiom := range a.library {
		s.assume(axiom)
	}
	return s
}
