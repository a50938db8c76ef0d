package entail

import (
	"fmt"
	"io"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/rows"
)

// Derivation is the parse on one line, each constituent in brackets after its category. It is empty for a formula.
func (r Reading) Derivation() string { return brackets(r.tree) }

func brackets(t *ccg.Tree) string {
	switch {
	case t == nil:
		return ""
	case t.Rule == ccg.Leaf:
		return "{" + t.Category.String() + " " + t.Token.Word + "}"
	}
	return "{" + strings.TrimSpace(t.Category.String()+" "+brackets(t.Left)+" "+brackets(t.Right)) + "}"
}

// explainer writes for a terminal.
type explainer struct{ strings.Builder }

func (e *explainer) line(format string, args ...any) {
	e.WriteString(rows.Printable(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n")
}

func (e *explainer) flush(w io.Writer) error {
	_, err := io.WriteString(w, e.String())
	return err
}

// Explain writes the answer, each sentence's derivation and formula, the axioms and the proof.
func (r Result) Explain(w io.Writer) error {
	var e explainer
	e.line("Problem %s: %s", r.ID, r.Answer)
	if r.Note != "" {
		e.line("  %s", r.Note)
	}
	for i, premise := range r.Premises {
		e.reading(fmt.Sprint("Premise ", i+1), premise)
	}
	for _, part := range r.Hypothesis {
		e.reading("Hypothesis", part)
	}
	if r.Axioms != nil {
		e.WriteString("\nAxioms\n")
	}
	for _, axiom := range r.Axioms {
		e.line("  %s: %s", axiom, axiom.Formula)
	}
	if r.Proved() {
		e.WriteString("\nProof\n")
	}
	for i, line := range r.Proof() {
		e.line("%5d  %s%s   [%s]", i+1, strings.Repeat("| ", line.Depth), line.Formula, line.Reason)
	}
	e.line("")
	return e.flush(w)
}

func explainParses(w io.Writer, parsed []Parsed) error {
	var e explainer
	for _, p := range parsed {
		for i, r := range p.Readings {
			e.reading(fmt.Sprintf("Sentence %s, parse %d", p.ID, i+1), r)
		}
	}
	return e.flush(w)
}

func (e *explainer) reading(title string, r Reading) {
	if e.Len() > 0 {
		e.line("")
	}
	e.line("%s: %s", title, r.Text)
	if r.tree != nil {
		e.tree(r.tree, "  ", "  ")
	}
	for _, text := range []string{r.Formula(), r.Note()} {
		if text != "" && text != r.Text {
			e.line("  %s", text)
		}
	}
}

// tree has one prefix for its first line, and one for the others.
func (e *explainer) tree(t *ccg.Tree, first, rest string) {
	e.line("%s%s  %s", first, t.Category, t.Token.Word)
	switch {
	case t.Right != nil:
		e.tree(t.Left, rest+"├ ", rest+"│ ")
		e.tree(t.Right, rest+"└ ", rest+"  ")
	case t.Left != nil:
		e.tree(t.Left, rest+"└ ", rest+"  ")
	}
}
