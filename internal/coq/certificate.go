// Package coq writes proofs as files that Coq checks, and runs that check.
package coq

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// Certificate is a Coq file that proves a Yes or a No. Each of the remarks becomes a comment at its top.
func Certificate(problem prover.Problem, result prover.Result, remarks ...string) string {
	w := writer{facts: map[*prover.Fact]string{}, axioms: map[*prover.Axiom]string{}}
	theorem := w.theorem(problem, result)
	if result.Verdict == prover.Yes {
		w.line(1, "apply NNPP; intro hypothesis.")
	} else {
		w.line(1, "intro hypothesis.")
	}
	w.proof(result.Proof, 1)

	var file strings.Builder
	for _, remark := range remarks {
		file.WriteString(comment(remark) + "\n")
	}
	file.WriteString("Require Import Classical.\n\nSection Problem.\nVariables Entity Event : Type.\n")
	return file.String() + w.declarations("Variable") + "\n" + theorem + "Proof.\n" + w.script.String() + "Qed.\nEnd Problem.\n"
}

// Goals states a problem for a tactic: its constants as parameters, and that the premises give the hypothesis, or refute it.
func Goals(problem prover.Problem) (parameters, yes, no string) {
	var n names
	given := ""
	for _, premise := range problem.Premises {
		given += n.term(premise, notLevel, nil) + " -> "
	}
	yes, no = given+n.term(problem.Hypothesis, notLevel, nil), given+n.term(logic.Join(logic.Not, problem.Hypothesis), notLevel, nil)
	return "Parameters Entity Event : Type.\n" + n.declarations("Parameter"), yes, no
}

func (w *writer) theorem(problem prover.Problem, result prover.Result) string {
	var text strings.Builder
	name, conclusion := "entailment", problem.Hypothesis
	if result.Verdict == prover.No {
		name, conclusion = "contradiction", logic.Join(logic.Not, conclusion)
	}
	text.WriteString("Theorem " + name + "\n")
	for _, axiom := range result.Axioms {
		kind, remark := "library_", ""
		if axiom.Borrowed {
			kind, remark = "borrowed_", " "+comment(fmt.Sprintf("%s, %.2f, %s", axiom.Relation, axiom.Probability, axiom.Source))
		}
		w.axioms[axiom] = w.fresh(kind + axiom.Name)
		fmt.Fprintf(&text, "  (%s : %s)%s\n", w.axioms[axiom], w.term(axiom.Formula, binderLevel, nil), remark)
	}
	for i, premise := range problem.Premises {
		fmt.Fprintf(&text, "  (%s : %s)\n", premiseName(i), w.term(premise, binderLevel, nil))
	}
	return text.String() + "  : " + w.term(conclusion, binderLevel, nil) + ".\n"
}

func premiseName(i int) string { return "premise" + strconv.Itoa(i+1) }

// comment keeps text from ending the comment. Coq also reads strings inside one, so quotes are changed too.
func comment(text string) string {
	text = strings.NewReplacer("*", "∗", `"`, "''").Replace(strings.ToValidUTF8(text, "?"))
	return "(* " + strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || !strconv.IsPrint(c) }), " ") + " *)"
}
