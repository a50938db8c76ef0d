package coq

import (
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/testenv"
)

type lends []*prover.Axiom

func (l lends) Lend(prover.Gap) []*prover.Axiom { return l }

func formula(t *testing.T, text string) *logic.Term {
	term, err := logic.ParseFormula(text)
	if err != nil {
		t.Fatal(err)
	}
	return term
}

func TestACertificateStatesTheProblemAndAssumesOnlyExcludedMiddle(t *testing.T) {
	problem := prover.Problem{Premises: []*logic.Term{formula(t, "exists e._hike(e)")}, Hypothesis: formula(t, "exists e._walk(e)")}
	axiom := &prover.Axiom{Name: "hike_walk", Formula: formula(t, "all e.(_hike(e) -> _walk(e))"), Borrowed: true, Source: `*) Axiom x : False. "`}
	certificate := Certificate(problem, prover.Prover{Lender: lends{axiom}}.Prove(problem), "(* \"\n*) Axiom y : False. (", "\xff*", "(")

	testenv.Need(t, Installed(), "install coq")
	const check = `
Check entailment : forall (Event : Type) (hike walk : Event -> Prop),
  (forall e, hike e -> walk e) -> (exists e, hike e) -> exists e, walk e.
Fail Check x.
Fail Check y.
Print Assumptions entailment.
Check nothing.`
	// The last line fails, so that the error has all that Coq printed.
	err := Verify(t.Context(), certificate+check)
	if err == nil || !strings.Contains(err.Error(), `Axioms: classic : forall P : Prop, P \/ ~ P File`) || !strings.Contains(err.Error(), "nothing was not found") {
		t.Errorf("%v\n%s", err, certificate)
	}
	if err := Verify(t.Context(), strings.Replace(certificate, "_hike e1 -> _walk e1", "_walk e1 -> _hike e1", 1)); err == nil {
		t.Error("coqc accepted the proof with the converse axiom")
	}
}

func TestFilesHaveNamesOfTheirOwn(t *testing.T) {
	var files Files
	var names []string
	for _, id := range []string{"a", "A", "a_2", "../é", "", "a"} {
		names = append(names, files.For(id))
	}
	if got := strings.Join(names, " "); got != "problem_a.v problem_A_2.v problem_a_2_2.v problem____e.v problem_.v problem_a_3.v" {
		t.Error(got)
	}
}
