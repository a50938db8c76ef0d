// Package derive builds derivations from their parts, finding the rule that joins two of them.
package derive

import (
	"sync"

	"github.com/lacuna/lacuna/internal/ccg"
)

var known sync.Map

// Category reads a category that is written in the program, and panics if it is malformed.
func Category(text string) *ccg.Category {
	if c, ok := known.Load(text); ok {
		return c.(*ccg.Category)
	}
	c, err := ccg.ParseCategory(text)
	if err != nil {
		panic(err)
	}
	known.Store(text, c)
	return c
}

// Forward is result/argument.
func Forward(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '/', Result: result, Argument: argument}
}

// Backward is result\argument.
func Backward(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '\\', Result: result, Argument: argument}
}

// Equal reports that two categories are the same, features included.
func Equal(a, b *ccg.Category) bool {
	if a.Slash != 0 {
		return a.Slash == b.Slash && Equal(a.Result, b.Result) && Equal(a.Argument, b.Argument)
	}
	return a.Atom == b.Atom && a.Feature == b.Feature
}

// IsModifier reports that a category is X/X or X\X.
func IsModifier(c *ccg.Category) bool { return c.Slash != 0 && Equal(c.Result, c.Argument) }

// Change puts a rule of one child above a tree.
func Change(t *ccg.Tree, to *ccg.Category) *ccg.Tree {
	return &ccg.Tree{Category: to, Rule: ccg.Change, Left: t}
}

// Raise turns a subject into a function of its verb phrase.
func Raise(subject *ccg.Tree) *ccg.Tree {
	return &ccg.Tree{Category: Category(`S/(S\NP)`), Rule: ccg.Raise, Left: subject}
}

// Join combines two neighbours by the simplest rule that fits. It returns nil when none does.
func Join(left, right *ccg.Tree) *ccg.Tree {
	category, rule := combine(left.Category, right.Category)
	if category == nil {
		return nil
	}
	return &ccg.Tree{Category: category, Rule: rule, Left: left, Right: right}
}

func combine(left, right *ccg.Category) (*ccg.Category, ccg.Rule) {
	switch {
	case isPunctuation(right):
		return left, ccg.RightPunctuation
	case isPunctuation(left):
		return right, ccg.LeftPunctuation
	case takes(left, '/', right):
		return apply(left, right), ccg.ForwardApply
	case left.Atom == "conj":
		return Backward(right, right), ccg.Conjoin
	case takes(right, '\\', left):
		return apply(right, left), ccg.BackwardApply
	case right.Slash == '/' && takes(left, '/', right.Result):
		return Forward(apply(left, right.Result), right.Argument), ccg.ForwardCompose
	case left.Slash == '/' && takes(right, '\\', left.Result):
		return Forward(apply(right, left.Result), left.Argument), ccg.BackwardCrossCompose
	case left.Slash == '/' && left.Result.Slash == '/' && takes(right, '\\', left.Result.Result):
		return Forward(Forward(apply(right, left.Result.Result), left.Result.Argument), left.Argument), ccg.BackwardCrossCompose
	}
	return nil, ccg.Fragments
}

func isPunctuation(c *ccg.Category) bool {
	return c.Atom == "," || c.Atom == "." || c.Atom == "LRB" || c.Atom == "RRB"
}

func takes(function *ccg.Category, slash byte, argument *ccg.Category) bool {
	return function.Slash == slash && function.Argument.Matches(argument)
}

// apply gives the result of a function. Modifiers and raised subjects hand on the features of their argument.
func apply(function, argument *ccg.Category) *ccg.Category {
	switch {
	case IsModifier(function):
		return argument
	case Equal(function, Category(`S/(S\NP)`)):
		return argument.Result
	}
	return function.Result
}
