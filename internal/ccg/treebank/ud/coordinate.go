package ud

import (
	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// A conjunct waits to the right of a head until the phrase has grown to its category. Modifiers wait in line with the
// conjuncts, and have no tree.
type conjunct struct {
	word, conjunction *word
	tree              *ccg.Tree
}

func takeConjunction(w *word) *word {
	if len(w.kids) == 0 || !w.kids[0].is("cc") && !w.kids[0].isResultative(w) || w.kids[0].position > w.position {
		return nil
	}
	conjunction := w.kids[0]
	w.drop(conjunction)
	return conjunction
}

// isResultative reports the "so" of "it rained, so we left".
func (w *word) isResultative(clause *word) bool {
	return w.is("advmod") && w.means("so") && clause.has("nsubj")
}

func (c *converter) queue(right []*word) []conjunct {
	waiting := make([]conjunct, len(right))
	for i, w := range right {
		waiting[i].word = w
		if w.is("conj") || w.is("parataxis") && w.isClause() {
			waiting[i].conjunction = takeConjunction(w)
			waiting[i].tree = c.phrase(w)
		}
	}
	return waiting
}

// attach joins to a phrase as much of what waits as fits its present category.
func (c *converter) attach(t *ccg.Tree, waiting []conjunct) (*ccg.Tree, []conjunct) {
	for ; len(waiting) > 0; waiting = waiting[1:] {
		switch next := waiting[0]; {
		case next.tree != nil && next.tree.Category.Matches(t.Category) && next.word.is("conj"):
			t = c.conjoin(t, next)
		case next.tree != nil, next.word.is("parataxis", "list", "discourse", "vocative"), next.word.is("appos") && t.Category.Atom != "NP":
			return t, waiting
		default:
			t = c.postmodify(t, next.word)
		}
	}
	return t, nil
}

// finish joins all that still waits to a complete phrase.
func (c *converter) finish(t *ccg.Tree, waiting []conjunct) *ccg.Tree {
	for _, next := range waiting {
		if next.tree != nil {
			t = c.conjoin(t, next)
		} else {
			t = c.postmodify(t, next.word)
		}
	}
	return t
}

// conjoin joins a conjunct. Where it is of another category, the conjunction makes a modifier of it.
func (c *converter) conjoin(t *ccg.Tree, next conjunct) *ccg.Tree {
	link := next.conjunction
	if link == nil {
		link = c.separator(c.first(next.tree), -1)
	}
	if link == nil {
		c.broken = true
		return &ccg.Tree{Category: t.Category, Rule: ccg.Fragments, Left: t, Right: next.tree}
	}
	category := cat("conj")
	if !next.tree.Category.Matches(t.Category) || link.is("advmod") {
		category = derive.Forward(modifierOf(t.Category, '\\'), next.tree.Category)
	}
	return c.join(t, c.join(c.functionWord(link, category), next.tree))
}

// wrap completes a phrase with its prepositions and outer modifiers. The left ones come nearest first.
func (c *converter) wrap(t *ccg.Tree, left []*word, waiting []conjunct) *ccg.Tree {
	for _, w := range left {
		if w.is("case") || w.subtype == "preconj" {
			t, waiting = c.attach(t, waiting)
		}
		if w.is("case") {
			t = c.govern(w, cat("PP"), t)
		} else {
			t = c.premodify(w, t)
		}
	}
	return c.finish(t, waiting)
}

// complete gives a head the category that takes its arguments, and joins them. Adjuncts among them compose with it.
// It returns the dependents that follow the last argument.
func (c *converter) complete(w *word, result *ccg.Category, right []*word, isArgument func(*word) bool) (*ccg.Tree, []*word) {
	arguments := make([]*ccg.Tree, len(right))
	end := 0
	for i, k := range right {
		if k.is("conj") && len(k.kids) > 0 && k.kids[len(k.kids)-1].position > k.position {
			break
		}
		if isArgument(k) {
			arguments[i], end = c.argument(k), i+1
		}
	}
	category := result
	for i := end - 1; i >= 0; i-- {
		if arguments[i] != nil {
			category = derive.Forward(category, arguments[i].Category)
		}
	}
	t := c.expression(w, category)
	for i, k := range right[:end] {
		switch {
		case arguments[i] != nil:
			t = c.join(t, arguments[i])
		case k.is("conj"): // two heads share the arguments
			conjunction := takeConjunction(k)
			t = c.conjoin(t, conjunct{word: k, conjunction: conjunction, tree: c.modified(k, t.Category)})
		default:
			t = c.postmodify(t, k)
		}
	}
	return t, right[end:]
}

func (c *converter) argument(w *word) *ccg.Tree {
	switch {
	case w.isParticle():
		return c.modified(w, cat("PR"))
	case w.is("expl"):
		return c.subject(w)
	}
	return c.phrase(w)
}
