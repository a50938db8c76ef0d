package treebank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// check says which node of a derivation does not follow by its rule.
func check(t *ccg.Tree) error {
	if t == nil || t.Rule == ccg.Leaf {
		return nil
	}
	if !follows(t) {
		return fmt.Errorf("rule %d does not give %s", t.Rule, show(t))
	}
	if err := check(t.Left); err != nil {
		return err
	}
	return check(t.Right)
}

func follows(t *ccg.Tree) bool {
	left := t.Left.Category
	if t.Right == nil {
		return t.Rule == ccg.Change || t.Rule == ccg.Raise && t.Category.Argument.Argument.Matches(left)
	}
	right := t.Right.Category
	marks := []string{".", ",", "LRB", "RRB"}
	switch t.Rule {
	case ccg.ForwardApply:
		return left.Matches(derive.Forward(t.Category, right))
	case ccg.BackwardApply:
		return right.Matches(derive.Backward(t.Category, left))
	case ccg.ForwardCompose:
		return composes(left, '/', right, t.Category)
	case ccg.BackwardCrossCompose:
		return composes(right, '\\', left, t.Category)
	case ccg.Conjoin:
		return left.Atom == "conj" && t.Category.Matches(derive.Backward(right, right))
	case ccg.LeftPunctuation:
		return slices.Contains(marks, left.Atom) && t.Category.Matches(right)
	case ccg.RightPunctuation:
		return slices.Contains(marks, right.Atom) && t.Category.Matches(left)
	}
	return false
}

func composes(function *ccg.Category, slash byte, other, result *ccg.Category) bool {
	for range 2 {
		if other.Slash != '/' || result.Slash != '/' || !other.Argument.Matches(result.Argument) {
			return false
		}
		other, result = other.Result, result.Result
		if function.Matches(&ccg.Category{Slash: slash, Result: result, Argument: other}) {
			return true
		}
	}
	return false
}

func show(t *ccg.Tree) string {
	switch {
	case t.Rule == ccg.Leaf:
		return t.Token.Word + "|" + t.Category.String()
	case t.Right == nil:
		return "<" + t.Category.String() + " " + show(t.Left) + ">"
	}
	return "{" + show(t.Left) + " " + show(t.Right) + "}"
}

func (s Sentence) String() string {
	var words []string
	for i, token := range s.Tokens {
		category := "?"
		if s.Categories[i] != nil {
			category = s.Categories[i].String()
		}
		words = append(words, token.Word+"|"+category)
	}
	return strings.Join(words, " ")
}
