package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits of one rule. Parse refuses a rule beyond them, and rules made in code must keep to them.
const (
	MaxNesting   = 32  // parentheses and negations inside one another
	MaxAtoms     = 32  // repeats and each != included
	MaxVariables = 12  // distinct ones
	MaxClauses   = 256 // once every & and | is multiplied out
)

// Parse reads rules, one a line. Its error is an *Error.
//
// A relation that a rule concludes and names lacks is added to names.Relations, unless there is an error. hasFacts is
// asked only about relations that names had; nil means that all of those have facts.
func Parse(text, file string, names Names, hasFacts func(relation int32) bool) ([]Rule, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	p := parser{file: file, names: names, relations: newRelationUses(names.Relations, hasFacts)}
	var rules []Rule
	for line := range strings.SplitSeq(text, "\n") {
		p.number, p.line, p.at = p.number+1, line, 0
		if p.skip(0); p.atEnd() {
			continue
		}
		rule, err := p.rule()
		if err != nil {
			return nil, err
		}
		if len(rules) == cap(rules) {
			rules = slices.Grow(rules, len(rules)) // append alone copies a long list five times over
		}
		rules = append(rules, rule)
	}
	if err := p.relations.finish(file); err != nil {
		return nil, err
	}
	return rules, nil
}

type parser struct {
	scanner
	names     Names
	relations *relationUses

	// About the rule being read.
	variables []word    // each as first written
	mentions  []mention // of relations
	differAt  int
	atoms     int
	nesting   int
}

type mention struct {
	relation int32
	at       int
}

func (p *parser) rule() (Rule, *Error) {
	p.variables, p.mentions, p.atoms = p.variables[:0], p.mentions[:0], 0
	if !utf8.ValidString(p.line) {
		return Rule{}, p.fail(0, "the line is not UTF-8", "save the file as UTF-8")
	}
	weight, weighted, err := p.weight()
	if err != nil {
		return Rule{}, err
	}
	r := Rule{Weight: 1, Certain: true, Line: p.number}
	if weighted {
		r.Weight, r.Certain = weight, false
	}
	if r.Formula, err = p.implication(); err != nil {
		return Rule{}, err
	}
	if stopped := p.accept("."); !p.atEnd() {
		if stopped {
			return Rule{}, p.expected("the end of the line", "write one rule a line")
		}
		return Rule{}, p.expected("&, |, => or the end of the line", "join atoms with &, and match each ) with a (")
	}
	r.Variables = make([]string, len(p.variables))
	for i, v := range p.variables {
		r.Variables[i] = v.text
	}
	return r, p.check(&r)
}

// check refuses a rule that is well formed and has no meaning, and notes how it uses its relations.
func (p *parser) check(r *Rule) *Error {
	implications := r.implications()
	if len(implications) > MaxClauses {
		return p.fail(0, fmt.Sprintf("the rule multiplies out to more than %d clauses", MaxClauses), splitAdvice)
	}
	for i := range implications {
		m := &implications[i]
		if m.concludesDiffer {
			return p.fail(p.differAt, "the rule concludes that two entities differ, or assumes that they are equal", differAdvice)
		}
		if number, found := m.looseVariable(); found {
			return p.looseVariable(p.variables[number])
		}
		p.relations.note(m, p.number, p.relationColumn)
	}
	return nil
}

func (p *parser) looseVariable(v word) *Error {
	err := p.fail(v.at, "no premise binds the variable "+excerpt(v.text),
		"use it in an atom before =>, on each side of any |, or put it in double quotes if it is an entity")
	if !isShortVariable(v.text) {
		err.Nearest = p.names.Entities.Nearest(v.text, suggestions)
	}
	return err
}

func (p *parser) relationColumn(relation int32) int {
	first := slices.IndexFunc(p.mentions, func(m mention) bool { return m.relation == relation })
	return p.column(p.mentions[first].at)
}

func (p *parser) implication() (Formula, *Error) {
	premise, err := p.disjunction()
	if err != nil || !p.accept("=>") {
		return premise, err
	}
	conclusion, err := p.implication()
	return Formula{Op: Implies, Parts: []Formula{premise, conclusion}}, err
}

func (p *parser) disjunction() (Formula, *Error) { return p.series(Or, "|", "||", p.conjunction) }
func (p *parser) conjunction() (Formula, *Error) { return p.series(And, "&", "&&", p.operand) }

// series reads parts with a symbol between them. It stops before the doubled symbol, which is then reported as a slip.
func (p *parser) series(op Op, symbol, doubled string, part func() (Formula, *Error)) (Formula, *Error) {
	var room [4]Formula
	parts := room[:0]
	for more := true; more; more = !p.sees(doubled) && p.accept(symbol) {
		f, err := part()
		if err != nil {
			return Formula{}, err
		}
		parts = append(parts, f)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return Formula{Op: op, Parts: append([]Formula(nil), parts...)}, nil
}

func (p *parser) operand() (Formula, *Error) {
	if !p.sees("!") && !p.sees("(") {
		return p.atom()
	}
	if p.nesting == MaxNesting {
		return Formula{}, p.fail(p.at, fmt.Sprintf("the rule is nested more than %d deep", MaxNesting), splitAdvice)
	}
	p.nesting++
	defer func() { p.nesting-- }()
	if start := p.at; p.accept("!") {
		f, err := p.operand()
		if err == nil && f.Op == Differ {
			err = p.fail(start, "!= cannot be negated", "for equal entities use one variable twice")
		}
		return Formula{Op: Not, Parts: []Formula{f}}, err
	}
	p.accept("(")
	f, err := p.implication()
	if err == nil && !p.accept(")") {
		err = p.expected(`")"`, "join atoms with &, and match each ( with a )")
	}
	return f, err
}

// atom reads relation(head, tail) or head != tail.
func (p *parser) atom() (Formula, *Error) {
	if p.atoms++; p.atoms > MaxAtoms {
		return Formula{}, p.fail(p.at, fmt.Sprintf("the rule has more than %d atoms", MaxAtoms), splitAdvice)
	}
	first, err := p.word("a relation")
	if err != nil {
		return Formula{}, err
	}
	if at := p.at; p.accept("!=") {
		p.differAt = at
		return p.differ(first)
	}
	if !p.accept("(") {
		return Formula{}, p.notAnAtom(first)
	}
	head, err := p.argument(first, ",")
	if err != nil {
		return Formula{}, err
	}
	tail, err := p.argument(first, ")")
	if err != nil {
		return Formula{}, err
	}
	atom, err := p.ends(head, tail)
	atom.Relation = p.relations.id(first.text)
	p.mentions = append(p.mentions, mention{atom.Relation, first.at})
	return Formula{Op: Holds, Atom: atom}, err
}

// argument reads one end of an atom and the symbol after it.
func (p *parser) argument(relation word, symbol string) (word, *Error) {
	w, err := p.word("a variable or an entity")
	switch {
	case err != nil || p.accept(symbol):
		return w, err
	case p.sees(",") || p.sees(")"):
		return w, p.fail(relation.at, excerpt(relation.text)+" has the wrong number of arguments", arityAdvice)
	case p.sees("("):
		return w, p.notAnAtom(relation)
	}
	if err = p.expected(strconv.Quote(symbol), ""); !p.atEnd() {
		// Inside an atom, "and" or an apostrophe is part of a name and no slip for an operator.
		err.Advice = "put a comma between the two arguments, and " + quoteAdvice
	}
	return w, err
}

// notAnAtom explains a name that two arguments in parentheses do not follow.
func (p *parser) notAnAtom(name word) *Error {
	if _, advice, ok := slipAt(p.line[name.at:]); ok {
		return p.fail(name.at, "expected a relation, found "+excerpt(name.text), advice)
	}
	if _, err := strconv.ParseFloat(name.text, 64); err == nil && p.atoms == 1 {
		return p.fail(name.at, "the number "+excerpt(name.text)+" has no colon after it", "write a weight as in 0.8:")
	}
	if p.sees("(") {
		return p.fail(p.at, "an atom stands inside another", "an argument is a variable or an entity; "+quoteAdvice)
	}
	return p.expected(`"(" after `+excerpt(name.text), "write an atom as born_in(X, Y), and "+quoteAdvice)
}

func (p *parser) differ(left word) (Formula, *Error) {
	right, err := p.word("a variable or an entity")
	if err != nil {
		return Formula{}, err
	}
	atom, err := p.ends(left, right)
	if err == nil && (atom.Head == atom.Tail || !left.isVariable() && !right.isVariable()) {
		err = p.fail(left.at, "this != is always true or always false", "compare a variable with another, or with an entity")
	}
	return Formula{Op: Differ, Atom: atom}, err
}

func (p *parser) ends(head, tail word) (atom Atom, err *Error) {
	if atom.Head, err = p.term(head); err == nil {
		atom.Tail, err = p.term(tail)
	}
	return atom, err
}

func (p *parser) term(w word) (Term, *Error) {
	if w.isVariable() {
		return p.variable(w)
	}
	if id, ok := p.names.Entities.ID(w.text); ok {
		return Term(id), nil
	}
	err := p.fail(w.at, "unknown entity "+excerpt(w.text), "")
	if !w.quoted {
		err.Advice = "if it is a variable, start it with a capital"
	}
	err.Nearest = p.names.Entities.Nearest(w.text, suggestions)
	return 0, err
}

func (p *parser) variable(w word) (Term, *Error) {
	for number := range p.variables {
		if p.variables[number].text == w.text {
			return Variable(number), nil
		}
	}
	if !isShortVariable(w.text) {
		if _, ok := p.names.Entities.ID(w.text); ok {
			return 0, p.fail(w.at, w.text+" is read as a variable, and is also an entity's name",
				"write "+excerpt(w.text)+" in double quotes for the entity, or rename the variable")
		}
	}
	if len(p.variables) == MaxVariables {
		return 0, p.fail(w.at, fmt.Sprintf("the rule has more than %d variables", MaxVariables), splitAdvice)
	}
	p.variables = append(p.variables, w)
	return Variable(len(p.variables) - 1), nil
}

// isShortVariable spots X and Y2, which stay variables even in a graph of vitamins or Wikidata ids.
func isShortVariable(name string) bool {
	_, size := utf8.DecodeRuneInString(name)
	return strings.TrimLeft(name[size:], "0123456789") == ""
}
