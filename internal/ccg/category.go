// Package ccg has the categories and derivations of Combinatory Categorial Grammar.
package ccg

import (
	"fmt"
	"strings"
)

// Category is an atom such as S[dcl], or a function from its Argument to its Result. It is never changed once made.
type Category struct {
	Atom, Feature    string // S, NP, N, PP, PR, conj or a punctuation mark; dcl, ng, thr... or none
	Slash            byte   // '/' or '\\', and 0 for an atom
	Result, Argument *Category
}

// The longest category that is read.
const longestCategory = 500

// ParseCategory reads CCGbank's style, (S[dcl]\NP)/NP, Jigg's, S[dcl=true], and the lower-case one, (s:dcl\np)/np.
// The features nb and X say nothing, and are dropped.
func ParseCategory(text string) (*Category, error) {
	if len(text) <= longestCategory {
		if c, rest := readCategory(strings.ReplaceAll(text, " ", "")); c != nil && rest == "" {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%.60q is not a category", text)
}

func readCategory(text string) (c *Category, rest string) {
	c, rest = readOperand(text)
	for c != nil && rest != "" && (rest[0] == '/' || rest[0] == '\\') {
		c = &Category{Slash: rest[0], Result: c}
		if c.Argument, rest = readOperand(rest[1:]); c.Argument == nil {
			return nil, ""
		}
	}
	return c, rest
}

func readOperand(text string) (c *Category, rest string) {
	if inner, open := strings.CutPrefix(text, "("); open {
		c, rest = readCategory(inner)
		if rest, closed := strings.CutPrefix(rest, ")"); closed {
			return c, rest
		}
		return nil, ""
	}
	end := strings.IndexAny(text+")", `/\()`)
	if end == 0 {
		return nil, ""
	}
	atom, feature := text[:end], ""
	if i := strings.IndexAny(atom[1:], ":["); i >= 0 {
		atom, feature = atom[:i+1], strings.TrimSuffix(strings.TrimSuffix(atom[i+2:], "]"), "=true")
	}
	if atom != "conj" {
		atom = strings.ToUpper(atom)
	}
	if feature == "nb" || feature == "X" {
		feature = ""
	}
	return &Category{Atom: atom, Feature: feature}, text[end:]
}

// String is the category in CCGbank's style.
func (c *Category) String() string {
	switch {
	case c.Slash != 0:
		return c.Result.operand() + string(c.Slash) + c.Argument.operand()
	case c.Feature != "":
		return c.Atom + "[" + c.Feature + "]"
	}
	return c.Atom
}

func (c *Category) operand() string {
	if c.Slash != 0 {
		return "(" + c.String() + ")"
	}
	return c.String()
}

// Matches reports that two categories are the same but for features that one of them leaves open.
func (c *Category) Matches(other *Category) bool {
	if c.Slash != 0 {
		return c.Slash == other.Slash && c.Result.Matches(other.Result) && c.Argument.Matches(other.Argument)
	}
	return c.Atom == other.Atom && (c.Feature == other.Feature || c.Feature == "" || other.Feature == "")
}
