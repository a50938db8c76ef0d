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
		w.call(f.Values[0], witness)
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
	if c.Denied == nil {
		return "exact " + w.name(c.Asserted) + "."
	}
	kind, _ := c.Denied.Shape()
	switch {
	case kind == logic.True:
		return "exact (" + w.name(c.Denied) + " I)."
	case c.Asserted == nil && c.Equations == nil:
		return "exact (" + w.name(c.Denied) + " eq_refl)."
	case c.Equations == nil:
		return fmt.Sprintf("exact (%s %s).", w.name(c.Denied), w.name(c.Asserted))
	}
	var known []string
	for _, f := range append([]*prover.Fact{c.Asserted}, c.Equations...) {
		if f != nil {
			known = append(known, w.name(f))
		}
	}
	// The other hypotheses are cleared, or congruence would try their quantified equations.
	script := "apply " + w.name(c.Denied) + "; clear - " + strings.Join(known, " ") + "; "
	// It does not look under binders, so the individuals of a higher-order term are taken out for it.
	for i, same := range c.Congruences {
		script += fmt.Sprintf("assert (same%d : forall P : %s, P %s = P %s) by (intro P; congruence); specialize (same%[1]d %[5]s); cbv beta in same%[1]d; ",
			i+1, logic.TypeOf(same.Function), w.terms(same.From, " ", simpleLevel, nil), w.terms(same.To, " ", simpleLevel, nil), w.term(same.Function, simpleLevel, nil))
	}
	return script + "congruence."
}
