package coq

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// writer turns a proof into tactics. The goal is False throughout, and a false fact is a negated hypothesis.
type writer struct {
	names
	script    strings.Builder
	facts     map[*prover.Fact]string
	axioms    map[*prover.Axiom]string
	witnesses int
}

func (w *writer) line(depth int, format string, args ...any) {
	w.script.WriteString(strings.Repeat("  ", min(depth, 20)))
	fmt.Fprintf(&w.script, format+"\n", args...)
}

func (w *writer) name(f *prover.Fact) string {
	switch f.Rule {
	case prover.Premise:
		return premiseName(f.Index)
	case prover.Supposed:
		return "hypothesis"
	case prover.Assumed:
		return w.axioms[f.Axiom]
	}
	if w.facts[f] == "" {
		w.facts[f] = "H" + strconv.Itoa(len(w.facts)+1)
	}
	return w.facts[f]
}

func (w *writer) proof(p *prover.Proof, depth int) {
	for {
		for steps := p.Steps; len(steps) > 0; {
			steps = steps[w.step(steps, depth):]
		}
		if p.Clash != nil {
			w.line(depth, "%s", w.clash(p.Clash))
			return
		}
		p = w.cases(p.Cases, depth)
	}
}

// step writes the first of the steps, with those after it that one tactic gives, and is how many it wrote.
func (w *writer) step(steps []*prover.Fact, depth int) int {
	f := steps[0]
	from := w.name(f.From)
	kind, parts := f.From.Shape()
	switch {
	case f.Rule == prover.Witness:
		w.witnesses++
		witness := "w" + strconv.Itoa(w.witnesses)
		w.constants[constant{f.Values[0].Name, f.Values[0].Type}] = witness
		if !f.True {
			from = "(not_all_ex_not _ _ " + from + ")"
		}
		w.line(depth, "pose proof %s as [%s %s].", from, witness, w.name(f))
	case f.Rule == prover.Instance:
		for _, value := range f.Values {
			if !f.True {
				from = "not_ex_all_not _ _ " + from
			}
			from = "(" + from + " " + w.term(value, simpleLevel, nil) + ")"
		}
		w.line(depth, "pose proof %s as %s.", from, w.name(f))
	case kind == logic.Not && f.From.True:
		w.facts[f] = from
	case kind == logic.Not:
		w.line(depth, "pose proof (NNPP _ %s) as %s.", from, w.name(f))
	case kind == logic.Or:
		w.line(depth, "pose proof (fun h => %s %s) as %s.", from, injection(f.Index, parts), w.name(f))
	default:
		pattern, taken := slices.Repeat([]string{"_"}, parts), 0
		for ; taken < len(steps) && steps[taken].From == f.From; taken++ {
			pattern[steps[taken].Index] = w.name(steps[taken])
		}
		if kind == logic.Implies {
			from = "(imply_to_and _ _ " + from + ")"
		}
		w.line(depth, "pose proof %s as (%s).", from, strings.Join(pattern, " & "))
		return taken
	}
	return 1
}

// injection makes a disjunction of so many parts from h, which proves one of them.
func injection(part, parts int) string {
	inner := "(or_introl h)"
	if part == parts-1 {
		inner = "h"
	}
	return strings.Repeat("(or_intror ", part) + inner + strings.Repeat(")", part)
}

// cases writes a split and all its cases but the last, whose proof it returns so that long chains stay flat.
func (w *writer) cases(branches []prover.Branch, depth int) *prover.Proof {
	from, last := branches[0].Case.From, len(branches)-1
	kind, _ := from.Shape()
	names := make([]string, len(branches))
	for i, branch := range branches {
		names[i] = w.name(branch.Case)
	}
	pattern := "[" + strings.Join(names[:last], " | [") + " | " + names[last] + strings.Repeat("]", last)
	switch kind {
	case logic.Or:
		w.line(depth, "pose proof %s as %s.", w.name(from), pattern)
	case logic.Implies:
		w.line(depth, "pose proof (imply_to_or _ _ %s) as %s.", w.name(from), pattern)
	default:
		w.line(depth, "refine (%s %s_%s); apply NNPP; [%s].", w.name(from), strings.Repeat("(conj _ ", last), strings.Repeat(")", last),
			"intro "+strings.Join(names, " | intro "))
	}
	for _, branch := range branches[:last] {
		if p := branch.Proof; p.Steps == nil && p.Clash != nil {
			w.line(depth, "{ %s }", w.clash(p.Clash))
			continue
		}
		w.line(depth, "{")
		w.proof(branch.Proof, depth+1)
		w.line(depth, "}")
	}
	return branches[last].Proof
}

func (w *writer) clash(c *prover.Clash) string {
	switch {
	case c.Denied == nil:
		return "exact " + w.name(c.Asserted) + "."
	case c.Asserted == nil:
		if kind, _ := c.Denied.Shape(); kind == logic.True {
			return "exact (" + w.name(c.Denied) + " I)."
		}
		return "apply " + w.name(c.Denied) + "; " + w.congruence(c.Equations) + "."
	case len(c.Equations) == 0:
		return fmt.Sprintf("exact (%s %s).", w.name(c.Denied), w.name(c.Asserted))
	case c.Function == nil:
		return "apply " + w.name(c.Denied) + "; " + w.congruence(append([]*prover.Fact{c.Asserted}, c.Equations...)) + "."
	}
	// Congruence does not look under binders, so the individuals are taken out for it.
	return fmt.Sprintf("assert (same : forall P : %s, P %s -> P %s) by (intro P; %s). exact (%s (same %s %s)).",
		logic.TypeOf(c.Function), w.terms(c.From, " ", simpleLevel, nil), w.terms(c.To, " ", simpleLevel, nil), w.congruence(c.Equations),
		w.name(c.Denied), w.term(c.Function, simpleLevel, nil), w.name(c.Asserted))
}

// congruence is kept from the other hypotheses, whose quantified equations it would try.
func (w *writer) congruence(facts []*prover.Fact) string {
	if len(facts) == 0 {
		return "reflexivity"
	}
	names := make([]string, len(facts))
	for i, f := range facts {
		names[i] = w.name(f)
	}
	return "clear - " + strings.Join(names, " ") + "; congruence"
}
