// Package derive builds derivations from their parts, finding the rule that joins two of them.
package derive

import "github.com/lacuna/lacuna/internal/ccg"

// Forward is result/argument.
func Forward(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '/', Result: result, Argument: argument}
}

// Backward is result\argument.
func Backward(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '\\', Result: result, Argument: argument}
}

// Change puts a rule of one child above a tree.
func Change(t *ccg.Tree, to *ccg.Category) *ccg.Tree {
	return &ccg.Tree{Category: to, Rule: ccg.Change, Left: t}
}

// Raise turns a subject into a function of its verb phrase.
func Raise(subject *ccg.Tree) *ccg.Tree {
	return &ccg.Tree{Category: ccg.MustCategory(`S/(S\NP)`), Rule: ccg.Raise, Left: subject}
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
	case right.IsPunctuation():
		return left, ccg.RightPunctuation
	case left.IsPunctuation():
		return right, ccg.LeftPunctuation
	case left.Atom == "conj":
		return Backward(right, right), ccg.Conjoin
	}
	for _, rule := range []ccg.Rule{ccg.ForwardApply, ccg.BackwardApply, ccg.ForwardCompose, ccg.BackwardCrossCompose} {
		if category := ccg.Combine(rule, left, right); category != nil {
			return category, rule
		}
	}
	return nil, ccg.Fragments
}
