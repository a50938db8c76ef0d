// Package semantics turns a derivation into a formula, by composing the lambda terms of a file of templates.
package semantics

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/logic"
)

// EnglishTemplates is the text of the templates that are used by default.
//
//go:embed english.txt
var EnglishTemplates string

// English is the templates that are used by default.
var English = sync.OnceValues(func() (*Templates, error) { return Read(EnglishTemplates, "english.txt") })

// kind is what a template gives the meaning of.
type kind uint8

const (
	ofWord       kind = iota // a word of a category
	ofVariant                // a word of the first category, from what it means with the second
	ofArgument               // a word of the first category that takes the second as one more argument
	ofChange                 // the step from the first category to the second
	ofJoin                   // two of a category, joined by a conjunction
	ofConnective             // a conjunction, as a function of two propositions
	ofBlank                  // a constituent that is left out
	ofSentence               // the step from a whole S to its formula
	ofSkip                   // a word that means nothing by itself
	kinds
)

var keywords = [kinds]struct {
	name       string
	categories int
}{{"word", 1}, {"variant", 2}, {"argument", 2}, {"change", 2}, {"join", 1}, {"connective", 0}, {"blank", 1}, {"sentence", 0}, {"skip", 0}}

type template struct {
	categories []*ccg.Category
	context    context
	term       *logic.Term
}

// Templates say what words and rules mean. Of those that fit, the first is used.
type Templates struct {
	byKind [kinds][]template
	macros map[string]*logic.Term
}

// Read reads templates in the format of docs/semantics.md.
func Read(text, name string) (*Templates, error) {
	t := &Templates{macros: map[string]*logic.Term{}}
	for line, statement := range logic.Statements(text) {
		if err := t.read(statement); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	if len(t.byKind[ofWord]) == 0 {
		return nil, fmt.Errorf("%s has no template for any word", name)
	}
	return t, nil
}

func (t *Templates) read(statement string) (err error) {
	head, text, hasTerm := strings.Cut(statement, ":=")
	fields := append(strings.Fields(head), "")
	keyword, fields := fields[0], fields[min(1, len(fields)-1):len(fields)-1]
	added := template{term: logic.Truth}
	if hasTerm {
		if added.term, err = t.term(text); err != nil {
			return fmt.Errorf("in the term after :=, %w", err)
		}
	}
	if keyword == "let" && hasTerm && len(fields) == 1 {
		t.macros[fields[0]] = added.term
		return nil
	}
	for k, form := range keywords {
		if form.name != keyword || len(fields) < form.categories || hasTerm == (kind(k) == ofSkip) {
			continue
		}
		for _, field := range fields[:form.categories] {
			category, err := parsePattern(field)
			if err != nil {
				return err
			}
			added.categories = append(added.categories, category)
		}
		added.context, err = parseContext(fields[form.categories:])
		t.byKind[k] = append(t.byKind[k], added)
		return err
	}
	return errors.New("a line starts with let, word, variant, argument, change, join, connective, blank, sentence or skip, then has its categories and, but for skip, := and a term")
}

func (t *Templates) term(text string) (*logic.Term, error) {
	term, err := logic.Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	return logic.Reduce(term.Replace(func(constant *logic.Term) *logic.Term {
		if macro := t.macros[constant.Name]; macro != nil {
			return macro
		}
		return constant
	}))
}

// find is the term of the first template that fits the categories and the word at a place, with that word put in.
func (t *Templates) find(k kind, words []word, at int, categories ...*ccg.Category) *logic.Term {
	for i := range t.byKind[k] {
		if candidate := &t.byKind[k][i]; slices.EqualFunc(candidate.categories, categories, fits) && candidate.context.matches(words, at) {
			return candidate.term.Replace(words[at].fill)
		}
	}
	return nil
}
