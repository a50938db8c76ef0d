package prover

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/logic"
)

// Line is a line of a proof for people to read. Its number is its place, from 1.
type Line struct {
	Depth           int // how many cases it is inside
	Formula, Reason string
}

// Lines is the proof as a list. A case that fails at once is not shown, and a last case goes on at its split's depth.
func (p *Proof) Lines() []Line {
	w := lister{numbers: map[*Fact]string{}, formulas: map[*Fact]*logic.Term{}, witnesses: map[string]string{}}
	for _, rule := range []Rule{Premise, Assumed, Supposed} {
		for _, f := range p.needs {
			if f.Rule == rule {
				w.state(f, 0, "")
			}
		}
	}
	w.proof(p, 0)
	return w.lines
}

type lister struct {
	lines     []Line
	numbers   map[*Fact]string
	formulas  map[*Fact]*logic.Term
	witnesses map[string]string
}

func (w *lister) proof(p *Proof, depth int) {
	for _, f := range p.Steps {
		w.state(f, depth, "")
	}
	if p.Clash != nil {
		w.lines = append(w.lines, Line{depth, "False", "by " + w.cite(w.uses(p.Clash))})
		return
	}
	var open []Branch
	used := []*Fact{p.Cases[0].Case.From}
	for _, branch := range p.Cases {
		if branch.Proof.Steps == nil && branch.Proof.Clash != nil {
			used = include(used, w.uses(branch.Proof.Clash)...)
		} else {
			open = append(open, branch)
		}
	}
	if len(open) == 0 {
		w.lines = append(w.lines, Line{depth, "False", "by " + w.cite(used)})
	}
	for i, branch := range open {
		if i < len(open)-1 {
			w.state(branch.Case, depth+1, "a case of "+w.numbers[used[0]])
			w.proof(branch.Proof, depth+1)
		} else {
			w.state(branch.Case, depth, "the case that is left, by "+w.cite(used))
			w.proof(branch.Proof, depth)
		}
	}
}

func (w *lister) uses(c *Clash) []*Fact {
	return include(include(nil, c.Asserted, c.Denied), c.Equations...)
}

// cite leaves out the facts that have no line.
func (w *lister) cite(facts []*Fact) string {
	var numbers []string
	for _, f := range facts {
		if w.numbers[f] != "" {
			numbers = append(numbers, w.numbers[f])
		}
	}
	return strings.Join(numbers, ", ")
}

func (w *lister) state(f *Fact, depth int, reason string) {
	switch from := w.numbers[f.From]; f.Rule {
	case Premise:
		reason = fmt.Sprintf("premise %d", f.Index+1)
	case Assumed:
		reason = "axiom " + f.Axiom.Name
	case Supposed:
		reason = "supposed, to be refuted"
	case Part:
		if reason = "part of " + from; f.From.node.kind == logic.Not && f.From.True {
			w.numbers[f] = from
			return
		}
	case Witness:
		prefix := map[logic.Type]string{logic.Entity: "c", logic.Event: "v"}[f.Values[0].Type]
		w.witnesses[f.Values[0].Name] = fmt.Sprintf("%s%d", (prefix + "P")[:1], len(w.witnesses)+1)
		reason = from + ", calling it " + w.print(f.Values[0])
	case Instance:
		reason = from + ", of"
		for _, value := range f.Values {
			reason += " " + w.print(value)
		}
	}
	formula := w.formula(f)
	if !f.True {
		formula = logic.Join(logic.Not, formula)
	}
	w.lines = append(w.lines, Line{depth, w.print(formula), reason})
	w.numbers[f] = strconv.Itoa(len(w.lines))
}

func (w *lister) formula(f *Fact) *logic.Term {
	if f.formula != nil {
		return f.formula
	}
	if w.formulas[f] == nil {
		switch from := w.formula(f.From); {
		case from.IsBinder():
			w.formulas[f] = logic.Instantiate(from, f.Values[0])
		case from.Kind == logic.Iff:
			w.formulas[f] = logic.Join(logic.Implies, from.Args[f.Index], from.Args[1-f.Index])
		default:
			w.formulas[f] = from.Args[f.Index]
		}
	}
	return w.formulas[f]
}

func (w *lister) print(t *logic.Term) string {
	return t.Replace(func(c *logic.Term) *logic.Term {
		if name, isWitness := w.witnesses[c.Name]; isWitness {
			return logic.Constant(name, c.Type)
		}
		return c
	}).String()
}
