package prover

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna/lacuna/internal/logic"
)

// StandardAxioms is the text of the library that is used by default.
//
//go:embed library.txt
var StandardAxioms string

// Standard is the library that is used by default.
var Standard = sync.OnceValues(func() (*Library, error) { return ReadLibrary(StandardAxioms, "library.txt") })

// Library has axioms about words that no lexicon could give: quantifiers, attitudes, privative adjectives.
type Library struct {
	entries []entry
	byWord  map[string][]int // the entries that have this as their first condition
}

type entry struct {
	axiom                 Axiom
	conditions, concluded []constantKey
}

// ReadLibrary reads lines of "name: formula". With "name word word...: formula" there is an axiom for each word, which
// stands for $; a word "a/b" gives $ and $2. An indented line goes on from the one before, and # starts a comment line.
func ReadLibrary(text, name string) (*Library, error) {
	l := &Library{byWord: map[string][]int{}}
	for line, statement := range logic.Statements(text) {
		if err := l.read(statement); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	return l, nil
}

func (l *Library) read(statement string) error {
	head, text, found := strings.Cut(statement, ":")
	words := strings.Fields(head)
	if !found || len(words) == 0 {
		return fmt.Errorf("an axiom is written as name: formula")
	}
	formula, err := logic.ParseFormula(text)
	if err != nil {
		return fmt.Errorf("the formula of %s: %w", words[0], err)
	}
	if len(words) == 1 {
		l.add(words[0], formula)
	}
	for _, word := range words[1:] {
		first, second, _ := strings.Cut(word, "/")
		l.add(words[0]+"_"+strings.ReplaceAll(word, "/", "_"), formula.Replace(func(c *logic.Term) *logic.Term {
			switch c.Name {
			case "$":
				return logic.Constant(logic.Word(first), c.Type)
			case "$2":
				return logic.Constant(logic.Word(second), c.Type)
			}
			return c
		}))
	}
	return nil
}

func (l *Library) add(name string, formula *logic.Term) {
	e := entry{axiom: Axiom{Name: name, Formula: formula}}
	e.sort(formula, true)
	first := ""
	if len(e.conditions) > 0 {
		first = e.conditions[0].name
	}
	l.byWord[first], l.entries = append(l.byWord[first], len(l.entries)), append(l.entries, e)
}

// sort divides the constants of a formula into those that must be true for it to say anything, and the rest.
func (e *entry) sort(t *logic.Term, sign bool) {
	function, _ := t.Spine()
	switch {
	case function.Kind == logic.Const && !sign:
		e.conditions = append(e.conditions, constantKey{function.Name, function.Type})
	case t.Kind == logic.All && sign, t.Kind == logic.Exists && !sign, t.Kind == logic.Not,
		t.Kind == logic.And && !sign, t.Kind == logic.Implies && sign:
		for i, arg := range t.Args {
			e.sort(arg, (&node{kind: t.Kind}).signOf(i, sign))
		}
	default:
		e.concluded = appendConstants(e.concluded, t)
	}
}

func appendConstants(keys []constantKey, formula *logic.Term) []constantKey {
	formula.Walk(func(t *logic.Term) {
		if t.Kind == logic.Const {
			keys = append(keys, constantKey{t.Name, t.Type})
		}
	})
	return keys
}

// about is the axioms whose conditions the formulas, or other such axioms, could meet.
func (l *Library) about(formulas []*logic.Term) (axioms []*Axiom) {
	if l == nil {
		return nil
	}
	words, present := []constantKey{{}}, map[constantKey]bool{}
	for _, formula := range formulas {
		words = appendConstants(words, formula)
	}
	var waiting []int
	for len(words) > 0 {
		for _, word := range words {
			if !present[word] {
				present[word], waiting = true, append(waiting, l.byWord[word.name]...)
			}
		}
		words = nil
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			e := &l.entries[i]
			met := !slices.ContainsFunc(e.conditions, func(key constantKey) bool { return !present[key] })
			if met && !slices.Contains(axioms, &e.axiom) {
				axioms, words = append(axioms, &e.axiom), append(words, e.concluded...)
			}
			return met
		})
	}
	return axioms
}
