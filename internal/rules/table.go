package rules

import (
	"cmp"
	"slices"
)

// Table is mined rules in flat arrays, which go into a model file as they are. Each rule is some atoms that imply one
// literal, and they are in order of that literal's relation, so a query has to read only its own relation's.
type Table struct {
	Starts  []int32 // where each relation's rules begin, and then their number
	Weights []float64
	Ends    []int32 // of each rule in Terms
	Terms   []int32 // for each rule: 1 if it denies; then head, relation and tail of its conclusion and of each premise
}

// NewTable takes rules of that form.
func NewTable(list []Rule, relations int) *Table {
	relationOf := func(r Rule) int32 { _, head, _ := r.plainParts(); return head.Relation }
	t := &Table{Starts: make([]int32, relations+1)}
	for _, r := range slices.SortedStableFunc(slices.Values(list), func(a, b Rule) int { return cmp.Compare(relationOf(a), relationOf(b)) }) {
		body, head, _ := r.plainParts()
		if t.Terms = append(t.Terms, 0); head.Negated {
			t.Terms[len(t.Terms)-1] = 1
		}
		for _, f := range append([]Formula{{Atom: head.Atom}}, body...) {
			t.Terms = append(t.Terms, int32(f.Atom.Head), f.Atom.Relation, int32(f.Atom.Tail))
		}
		t.Weights, t.Ends = append(t.Weights, r.Weight), append(t.Ends, int32(len(t.Terms)))
		t.Starts[head.Relation+1]++
	}
	for relation := range relations {
		t.Starts[relation+1] += t.Starts[relation]
	}
	return t
}

// ForRelations is the same rules for a graph that has grown to so many relations.
func (t *Table) ForRelations(relations int) *Table {
	grown := *t
	grown.Starts = slices.Concat(t.Starts, slices.Repeat([]int32{int32(t.Len())}, relations+1-len(t.Starts)))
	return &grown
}

// Len is the number of rules.
func (t *Table) Len() int { return len(t.Weights) }

// Rule spells one out.
func (t *Table) Rule(i int) Rule {
	terms := t.Terms[:t.Ends[i]]
	if i > 0 {
		terms = terms[t.Ends[i-1]:]
	}
	var atoms []Formula
	variables := 0
	for a := range slices.Chunk(terms[1:], 3) {
		atoms = append(atoms, Formula{Atom: Atom{Term(a[0]), a[1], Term(a[2])}})
		variables = max(variables, -int(a[0]), -int(a[2]))
	}
	conclusion := atoms[0]
	names := []string{"X", "A", "B", "C", "D", "E"}[:variables]
	if a := conclusion.Atom; a.Head < 0 && a.Tail < 0 && a.Head != a.Tail {
		names[variables-1] = "Y"
	}
	if terms[0] == 1 {
		conclusion = Formula{Op: Not, Parts: atoms[:1]}
	}
	return Implication(t.Weights[i], names, atoms[1:], conclusion)
}

// Implication is the weighted rule that all of body implies a conclusion.
func Implication(weight float64, variables []string, body []Formula, conclusion Formula) Rule {
	premise := body[0]
	if len(body) > 1 {
		premise = Formula{Op: And, Parts: body}
	}
	return Rule{Formula: Formula{Op: Implies, Parts: []Formula{premise, conclusion}}, Weight: weight, Variables: variables}
}
