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
	byFirst map[constantKey][]*entry // by the first condition
}

type entry struct {
	axiom      Axiom
	conditions []constantKey // what must be true for it to say anything
	concluded  []constantKey
	offers     []constantKey // what it is worth using for
	general    bool          // it is worth using for anything
}

// ReadLibrary reads lines of "name: formula". With "name word word...: formula" there is an axiom for each word, which
// stands for $; a word "a/b" gives $ and $2. An indented line goes on from the one before, and # starts a comment line.
func ReadLibrary(text, name string) (*Library, error) {
	l := &Library{byFirst: map[constantKey][]*entry{}}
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
	e := entry{axiom: Axiom{Name: name}}
	e.axiom.Formula = e.unwrap(formula, nil)
	e.sort(e.axiom.Formula, true)
	e.general = e.general || e.offers == nil
	var first constantKey
	if len(e.conditions) > 0 {
		first = e.conditions[0]
	}
	l.byFirst[first] = append(l.byFirst[first], &e)
}

// unwrap takes Necessarily off a condition that stands directly under the formula's higher-order quantifiers.
func (e *entry) unwrap(t *logic.Term, binders []*logic.Term) *logic.Term {
	switch function, args := t.Spine(); {
	case function.Name == "Necessarily" && len(args) == 1:
		e.axiom.necessary = args[0]
		for _, binder := range slices.Backward(binders) {
			e.axiom.necessary = logic.Bind(logic.Lambda, binder.Name, binder.Type, e.axiom.necessary)
		}
		return args[0]
	case t.IsBinder() && t.Type.Individual():
		return t
	case t.IsBinder():
		binders = append(binders, t)
	}
	return t.Map(func(arg *logic.Term) *logic.Term { return e.unwrap(arg, binders) })
}
