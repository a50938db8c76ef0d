package semantics

import (
	"fmt"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/logic"
)

// This file gives a meaning to categories that have no template of their own, from the templates of simpler ones.

var (
	predicate = &ccg.Category{Atom: "PP"}
	sentence  = &ccg.Category{Atom: "S"}
	identity  = logic.Bind(logic.Lambda, "X", "", logic.Variable(0, ""))
)

// word is the meaning of the word at a place, were it of this category.
func (c *composer) word(at int, category *ccg.Category) *logic.Term {
	if term := c.find(ofWord, c.words, at, category); term != nil {
		return term
	}
	for _, variant := range c.byKind[ofVariant] {
		if fits(variant.categories[0], category) && variant.context.matches(c.words, at) && !c.varying {
			c.varying = true // or two variants could lead to each other
			usual := c.word(at, variant.categories[1])
			c.varying = false
			return c.apply(variant.term, usual)
		}
	}
	if fits(predicate, category) {
		return c.lacks("word PP")
	}
	if category.Slash == 0 {
		return c.apply(c.change(at, predicate, category), c.word(at, predicate))
	}
	for arguments, result := 0, category; result.Slash != 0; arguments, result = arguments+1, result.Result {
		if isModifier(result) {
			return c.modifier(at, category, result, arguments)
		}
	}
	return c.apply(c.argument(at, category), c.word(at, category.Result))
}

func isModifier(c *ccg.Category) bool { return c.Slash != 0 && c.Result.Matches(c.Argument) }

// modifier is for a word that becomes a modifier once it has so many arguments. It does what it would do to a simpler
// category, or else it is a predicate of what it modifies.
func (c *composer) modifier(at int, category, modifier *ccg.Category, arguments int) *logic.Term {
	for waiting, base := 0, modifier.Result; base != nil; waiting, base = waiting+1, base.Result {
		if term := c.find(ofWord, c.words, at, withResult(category, arguments, function(base, base))); term != nil {
			return c.after(arguments, c.lifted(waiting), term)
		}
	}
	return c.after(arguments, c.change(at, predicate, modifier), c.word(at, withResult(category, arguments, predicate)))
}

// withResult is the category with another result after so many arguments.
func withResult(c *ccg.Category, arguments int, result *ccg.Category) *ccg.Category {
	if arguments == 0 {
		return result
	}
	return function(withResult(c.Result, arguments-1, result), c.Argument)
}

// argument is the function that lets a meaning of the category's result take the category's argument.
func (c *composer) argument(at int, category *ccg.Category) *logic.Term {
	for waiting, base := 0, category.Result; ; waiting, base = waiting+1, base.Result {
		term, prepare := c.find(ofArgument, c.words, at, base, category.Argument), identity
		if term == nil && base.Slash == 0 {
			if term, prepare = c.find(ofArgument, c.words, at, base, predicate), c.change(at, category.Argument, predicate); term == nil {
				return c.lacks("argument " + base.Atom + " PP")
			}
		}
		if term != nil {
			return c.lambda(2+waiting, func(v []*logic.Term) *logic.Term {
				return logic.Call(term, logic.Call(v[0], v[2:]...), logic.Call(prepare, v[1]))
			})
		}
	}
}

// change is the function from meanings of one category to those of another.
func (c *composer) change(at int, from, to *ccg.Category) *logic.Term {
	if term := c.find(ofChange, c.words, at, from, to); term != nil {
		return term
	}
	if sameType(from, to) {
		return identity
	}
	for waiting, base := 0, to.Result; isModifier(to) && base != nil; waiting, base = waiting+1, base.Result {
		if term := c.find(ofChange, c.words, at, from, function(base, base)); term != nil {
			return c.after(1, c.lifted(waiting), term)
		}
	}
	switch {
	case to.Slash != 0 && !isModifier(to):
		return c.after(1, c.argument(at, to), c.change(at, from, to.Result))
	case from.Slash != 0 && !isModifier(to):
		rest, blank := c.change(at, from.Result, to), c.blank(at, from.Argument)
		return c.lambda(1, func(v []*logic.Term) *logic.Term { return logic.Call(rest, logic.Call(v[0], blank)) })
	case fits(predicate, from) || fits(predicate, to):
		return c.lacks("change " + from.String() + " " + to.String())
	}
	return c.after(1, c.change(at, predicate, to), c.change(at, from, predicate))
}

func sameType(a, b *ccg.Category) bool {
	if a.Slash != 0 && b.Slash != 0 {
		return sameType(a.Result, b.Result) && sameType(a.Argument, b.Argument)
	}
	return a.Slash == 0 && b.Slash == 0 && (a.Atom == b.Atom || fits(predicate, a) && fits(predicate, b))
}

// blank stands for a constituent that is not there.
func (c *composer) blank(at int, category *ccg.Category) *logic.Term {
	switch term := c.find(ofBlank, c.words, at, category); {
	case term != nil:
		return term
	case category.Slash == 0:
		return c.lacks("blank " + category.Atom)
	case isModifier(category):
		return identity
	}
	return c.apply(c.argument(at, category), c.blank(at, category.Result))
}

// join is the function from the meanings on the right and on the left of the conjunction at a place.
func (c *composer) join(at int, category *ccg.Category) *logic.Term {
	for waiting, base := 0, category; base != nil; waiting, base = waiting+1, base.Result {
		if term, connective := c.find(ofJoin, c.words, at, base), c.find(ofConnective, c.words, at); term != nil && connective != nil {
			return c.lambda(2+waiting, func(v []*logic.Term) *logic.Term {
				return logic.Call(term, connective, logic.Call(v[1], v[2:]...), logic.Call(v[0], v[2:]...))
			})
		}
	}
	return c.lacks("join " + category.String())
}

// after is the composition that gives inner so many arguments, and outer the result.
func (c *composer) after(arguments int, outer, inner *logic.Term) *logic.Term {
	return c.lambda(arguments, func(v []*logic.Term) *logic.Term { return logic.Call(outer, logic.Call(inner, v...)) })
}

// lifted makes a modifier fit what still waits for so many arguments.
func (c *composer) lifted(waiting int) *logic.Term {
	return c.lambda(2+waiting, func(v []*logic.Term) *logic.Term { return logic.Call(v[0], logic.Call(v[1], v[2:]...)) })
}

// lambda is the reduced function of so many variables. The other terms in its body must be closed.
func (c *composer) lambda(count int, body func(variables []*logic.Term) *logic.Term) *logic.Term {
	variables := make([]*logic.Term, count)
	for i := range variables {
		variables[i] = logic.Variable(count-1-i, "")
	}
	term := body(variables)
	for range count {
		term = logic.Bind(logic.Lambda, "X", "", term)
	}
	return c.keep(logic.Reduce(term))
}

func (c *composer) apply(function *logic.Term, args ...*logic.Term) *logic.Term {
	return c.keep(logic.Apply(function, args...))
}

func (c *composer) lacks(template string) *logic.Term {
	return c.keep(nil, fmt.Errorf("the templates have none for %q", template))
}

// keep notes the first error, and gives a small term to go on with.
func (c *composer) keep(term *logic.Term, err error) *logic.Term {
	if c.err == nil {
		c.err = err
	}
	if c.err != nil {
		return logic.Truth
	}
	return term
}
