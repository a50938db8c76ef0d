package entail

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/parser"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/semantics"
	"github.com/lacuna/lacuna/internal/text"
)

// Reading is one way to understand a sentence.
type Reading struct {
	Text  string
	Score float64 // the logarithm of the parse's probability
	Err   error   // why it has no formula

	tree    *ccg.Tree // nil for a formula that was given
	meaning semantics.Reading
}

// Formula is in ccg2lambda's syntax, or empty.
func (r Reading) Formula() string {
	if r.meaning.Formula == nil {
		return ""
	}
	return r.meaning.Formula.String()
}

// Note says what is wrong with a reading, if anything.
func (r Reading) Note() string {
	switch {
	case r.Err != nil:
		return r.Err.Error()
	case r.meaning.Fragmented:
		return errFragments.Error()
	}
	return ""
}

// understood is a sentence whose readings are composed when they are first needed.
type understood struct {
	text      string
	templates *semantics.Templates
	parses    []ccg.Parse
	composed  int
	readings  []Reading // each with a formula of its own
	err       error     // why there is none
}

func (p *Prover) understand(sentence Sentence) *understood {
	s := &understood{text: sentence.Text, parses: sentence.Parses}
	formulas := sentence.Formulas
	if p.opt.Logic && formulas == nil && s.parses == nil {
		formulas = []string{sentence.Text}
	}
	if formulas != nil {
		s.parses = nil
		for _, text := range formulas {
			formula, err := logic.ParseFormula(text)
			s.add(Reading{Text: sentence.Text, Err: err, meaning: semantics.Reading{Formula: formula}})
		}
		return s
	}
	if s.parses == nil && looksLikeFormula(s.text) {
		s.err = errors.New("it looks like a formula; --logic reads those")
		return s
	}
	if s.templates, s.err = p.templates(); s.err == nil && s.parses == nil {
		var english *parser.Parser
		if english, s.err = parser.Default(); s.err == nil {
			s.parses, s.err = english.Parse(sentence.Text, p.opt.Parses)
		}
	}
	s.parses = s.parses[:min(len(s.parses), p.opt.Parses)]
	return s
}

func looksLikeFormula(text string) bool {
	if !strings.HasSuffix(strings.TrimSpace(text), ")") {
		return false
	}
	_, err := logic.ParseFormula(text)
	return err == nil && strings.ContainsAny(text, "_&|=>")
}

func (s *understood) compose(i int) Reading {
	r := Reading{Text: s.text, Score: float64(s.parses[i].Score), tree: s.parses[i].Tree}
	if r.meaning, r.Err = s.templates.Compose(r.tree); r.Err != nil {
		r.Err = fmt.Errorf("its parse gives no formula: %w", r.Err)
	}
	return r
}

var errFragments = errors.New("the sentence could be parsed only in pieces")

func (s *understood) add(r Reading) {
	// Pieces are safe to take side by side only if none could have had another in its scope.
	if r.meaning.Fragmented && operators(r.meaning.Formula) > 0 {
		r.Err = errFragments
	}
	switch {
	case r.Err != nil:
		s.err = cmp.Or(s.err, r.Err)
	case r.tree != nil && s.readings != nil && operators(r.meaning.Formula) < operators(s.readings[0].meaning.Formula):
		// A less likely parse that loses a negation or an attitude would prove what the sentence does not say.
	case !slices.ContainsFunc(s.readings, func(other Reading) bool { return logic.Same(other.meaning.Formula, r.meaning.Formula) }):
		s.readings = append(s.readings, r)
	}
}

// operators counts the parts of a formula that keep what is inside them from being asserted.
func operators(formula *logic.Term) (count int) {
	formula.Walk(func(t *logic.Term) {
		_, args := t.Spine()
		embeds := slices.ContainsFunc(args, func(arg *logic.Term) bool { return !logic.TypeOf(arg).Individual() })
		if embeds || t.Kind == logic.Not || t.Kind == logic.Implies || t.Kind == logic.Or || t.Kind == logic.Iff {
			count++
		}
	})
	return count
}

// A parse this much less likely than the best, in nats, is not tried.
const widestMargin = 6

// reading reports false if there are not so many.
func (s *understood) reading(i int) (Reading, bool) {
	for ; i >= len(s.readings) && s.composed < len(s.parses); s.composed++ {
		if s.readings == nil || s.parses[s.composed].Score >= s.parses[0].Score-widestMargin {
			s.add(s.compose(s.composed))
		}
	}
	if i >= len(s.readings) {
		return Reading{}, false
	}
	return s.readings[i], true
}

// apart divides an English text of several sentences.
func (p *Prover) apart(sentence Sentence) []Sentence {
	inner := strings.TrimRight(sentence.Text, ".!? \t\r\n")
	if p.opt.Logic || sentence.Parses != nil || sentence.Formulas != nil || !strings.ContainsAny(inner, ".!?") || looksLikeFormula(sentence.Text) {
		return []Sentence{sentence}
	}
	var sentences []Sentence
	for _, part := range text.Sentences(sentence.Text) {
		sentences = append(sentences, Sentence{Text: part})
	}
	return sentences
}
