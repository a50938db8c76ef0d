package entail

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/lacuna/lacuna/internal/coq"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// The answers.
const (
	Yes     = "yes"
	No      = "no"
	Unknown = "unknown"
)

// Result is the answer to a problem.
type Result struct {
	ID, Gold, Group string // those of the problem

	Answer string
	Axioms []Axiom // those that the proof used
	Note   string  // of an unknown answer, why
	Unread []error // for each sentence that has no formula; a proof does without such a premise

	Premises, Hypothesis []Reading // the readings that gave the answer, or else the likeliest

	problem prover.Problem
	proof   prover.Result
}

// Axiom is something that a proof assumed.
type Axiom struct {
	Says        string  `json:"says"` // such as "hike => walk", or the name of a library's axiom
	Formula     string  `json:"formula"`
	Relation    string  `json:"relation"` // empty unless it was borrowed from a lexicon
	Probability float64 `json:"probability"`
	Source      string  `json:"source"`
}

func (a Axiom) String() string {
	if a.Relation == "" {
		return fmt.Sprintf("%s (%s)", a.Says, a.Source)
	}
	return fmt.Sprintf("%s (%s, %.2f, %s)", a.Says, a.Relation, a.Probability, a.Source)
}

// Proved reports a yes or a no.
func (r Result) Proved() bool { return r.proof.Proof != nil }

// Line is a line of a proof: a formula, and where it comes from.
type Line = prover.Line

// Proof refutes the opposite of the answer. It is nil for an unknown one.
func (r Result) Proof() []Line {
	if !r.Proved() {
		return nil
	}
	return r.proof.Proof.Lines()
}

// Certificate is a Coq file with the theorem and its proof. It is empty for an unknown answer.
func (r Result) Certificate() string {
	if !r.Proved() {
		return ""
	}
	var remarks []string
	for i, premise := range r.Premises {
		remarks = append(remarks, fmt.Sprintf("Premise %d: %s", i+1, premise.Text))
	}
	for _, part := range r.Hypothesis {
		remarks = append(remarks, "Hypothesis: "+part.Text)
	}
	return coq.Certificate(r.problem, r.proof, remarks...)
}

func (r *Result) take(proof prover.Result) {
	r.proof, r.Answer = proof, Unknown
	switch proof.Verdict {
	case prover.Yes:
		r.Answer = Yes
	case prover.No:
		r.Answer = No
	case prover.Contradictory:
		r.Note = "the premises contradict each other"
	case prover.OutOfSteps:
		r.Note = "the search ran out of steps; --steps allows more"
	case prover.Open:
		r.Note = unproved(proof.Unproved)
	}
	for _, a := range proof.Axioms {
		axiom := Axiom{Says: a.From, Formula: a.Formula.String(), Relation: a.Relation, Probability: math.Round(1e4*float64(a.Probability)) / 1e4, Source: a.Source}
		switch {
		case !a.Borrowed:
			axiom.Says, axiom.Probability, axiom.Source = a.Name, 1, "library"
		case a.Presumed:
			axiom.Relation, axiom.Source = "", a.Relation
		case a.Excludes:
			axiom.Says += " => not " + a.To
		default:
			axiom.Says += " => " + a.To
		}
		r.Axioms = append(r.Axioms, axiom)
	}
}

// links are what the templates' own predicates mean.
var links = map[string]string{
	"Subj": "who does it", "Acc": "to what it is done", "Kind": "the compound", "=": "that the two are one",
	"More": "the comparison", "AsMuch": "the comparison", "Utmost": "the superlative",
}

// unproved names words, and the links between them only if no word is missing.
func unproved(predicates []string) string {
	var words, others []string
	for _, name := range predicates {
		if word := logic.WordOf(name); word != name {
			words = append(words, word)
		} else {
			others = append(others, cmp.Or(links[name], name))
		}
	}
	return "unproved: " + cmp.Or(strings.Join(words, ", "), strings.Join(others, ", "), "the hypothesis")
}
