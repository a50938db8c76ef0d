package semantics

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg"
)

// parsePattern reads a category in which VP stands for S\NP.
func parsePattern(text string) (*ccg.Category, error) {
	category, err := ccg.ParseCategory(text)
	if err != nil {
		return nil, err
	}
	return expand(category), nil
}

func expand(c *ccg.Category) *ccg.Category {
	switch {
	case c.Slash != 0:
		return function(expand(c.Result), expand(c.Argument))
	case c.Atom == "VP":
		return function(&ccg.Category{Atom: "S", Feature: c.Feature}, &ccg.Category{Atom: "NP"})
	}
	return c
}

func function(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '/', Result: result, Argument: argument}
}

// fits ignores which way slashes lean, and features that the pattern lacks. Any atom but S, NP and N counts as PP.
func fits(pattern, c *ccg.Category) bool {
	if pattern.Slash != 0 || c.Slash != 0 {
		return pattern.Slash != 0 && c.Slash != 0 && fits(pattern.Argument, c.Argument) && fits(pattern.Result, c.Result)
	}
	return (pattern.Feature == "" || pattern.Feature == c.Feature) &&
		(pattern.Atom == c.Atom || pattern.Atom == "PP" && c.Atom != "S" && c.Atom != "NP" && c.Atom != "N")
}

// context is a row of tests for the words round one word.
type context struct {
	tests []test
	self  int // the test of the word itself
}

// test passes a word that has any of its lemmas, tags or categories.
type test struct {
	lemmas, tags     []string
	categories       []*ccg.Category // of the word, or of what it gives with its arguments
	edge             bool            // there is no word
	negated, repeats bool
}

func parseContext(fields []string) (c context, err error) {
	marked := len(fields) <= 1
	for i, field := range fields {
		if len(field) > 2 && field[0] == '<' && field[len(field)-1] == '>' {
			field, c.self, marked = field[1:len(field)-1], i, true
		}
		var t test
		field, t.repeats = strings.CutSuffix(field, "*")
		field, t.negated = strings.CutPrefix(field, "!")
		for choice := range strings.SplitSeq(field, "|") {
			if err := t.allow(choice); err != nil {
				return c, err
			}
		}
		c.tests = append(c.tests, t)
	}
	if !marked {
		return c, fmt.Errorf("in %q, put <> round the word that the template is for", strings.Join(fields, " "))
	}
	return c, nil
}

func (t *test) allow(choice string) error {
	switch {
	case choice == "^":
		t.edge = true
	case strings.HasPrefix(choice, "{"):
		category, err := parsePattern(strings.Trim(choice, "{}"))
		t.categories = append(t.categories, category)
		return err
	case strings.ContainsFunc(choice, unicode.IsUpper):
		t.tags = append(t.tags, choice)
	default:
		t.lemmas = append(t.lemmas, choice)
	}
	return nil
}

func (c context) matches(words []word, at int) bool {
	return c.tests == nil || c.tests[c.self].passes(words, at) && c.follows(words, c.self-1, at-1, -1) && c.follows(words, c.self+1, at+1, 1)
}

// follows matches the tests from one of them outwards.
func (c context) follows(words []word, test, at, step int) bool {
	if test < 0 || test == len(c.tests) {
		return true
	}
	t := &c.tests[test]
	if !t.repeats {
		return t.passes(words, at) && c.follows(words, test+step, at+step, step)
	}
	return c.follows(words, test+step, at, step) || at >= 0 && at < len(words) && t.passes(words, at) && c.follows(words, test, at+step, step)
}

func (t *test) passes(words []word, at int) bool {
	if at < 0 || at >= len(words) {
		return t.edge != t.negated
	}
	w := &words[at]
	return t.negated != (slices.Contains(t.lemmas, w.lemma) || slices.Contains(t.lemmas, w.form) ||
		slices.ContainsFunc(t.tags, func(tag string) bool { return strings.HasPrefix(w.tag, tag) }) ||
		slices.ContainsFunc(t.categories, w.gives))
}
