package ud

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// IsArgument says whether a verb takes a phrase with this preposition as an argument rather than an adjunct.
type IsArgument func(verb, preposition string) bool

type converter struct {
	words      []*word
	wordOf     map[*ccg.Tree]*word
	isArgument IsArgument
	broken     bool // two phrases are right, but no rule joins them
}

// Convert gives the tokens, their categories and the derivation. Where the sentence does not convert whole, the tree is
// nil, and so are the categories that are in doubt.
func (s *Sentence) Convert(isArgument IsArgument) (tokens []ccg.Token, categories []*ccg.Category, tree *ccg.Tree) {
	c := &converter{words: s.words, wordOf: map[*ccg.Tree]*word{}, isArgument: isArgument}
	c.repair()
	tree = c.phrase(s.root)
	whole := c.inOrder(tree) && !c.broken
	for _, w := range s.words {
		if w.leaf == nil && w.is("punct") {
			c.leaf(w, punctuation(w))
		} else if w.leaf == nil && w.head != nil {
			w.head.doubtful = true
		}
	}
	for _, w := range s.words {
		var category *ccg.Category
		if w.leaf != nil && !w.doubtful {
			category = w.leaf.Category
		}
		whole = whole && category != nil
		tokens, categories = append(tokens, w.Token), append(categories, category)
	}
	if !whole {
		return tokens, categories, nil
	}
	return tokens, categories, c.punctuate(tree, 0, len(s.words))
}

// inOrder reports that the leaves are in the order of the sentence, and doubts the words that are out of place.
func (c *converter) inOrder(t *ccg.Tree) bool {
	ordered, last, placed := true, -1, 0
	for _, leaf := range t.Leaves() {
		w := c.wordOf[leaf]
		if w.gap || w.position <= last {
			ordered, w.doubtful = false, true
			if w.head != nil {
				w.head.doubtful = true
			}
		}
		last = w.position
		placed++
	}
	for _, w := range c.words {
		if w.leaf != nil {
			placed--
		}
	}
	return ordered && placed == 0
}

func cat(text string) *ccg.Category { return ccg.MustCategory(text) }

func (c *converter) leaf(w *word, category *ccg.Category) *ccg.Tree {
	w.leaf = &ccg.Tree{Category: category, Token: w.Token}
	c.wordOf[w.leaf] = w
	return w.leaf
}

func (c *converter) join(left, right *ccg.Tree) *ccg.Tree {
	if right.Rule == ccg.Fragments && left.Category.Slash == '/' { // its argument was read off a failure
		c.doubt(left)
	}
	if t := derive.Join(left, right); t != nil {
		return t
	}
	return c.doubt(&ccg.Tree{Category: left.Category, Rule: ccg.Fragments, Left: left, Right: right})
}

func (c *converter) doubt(t *ccg.Tree) *ccg.Tree {
	for _, leaf := range t.Leaves() {
		c.wordOf[leaf].doubtful = true
	}
	return t
}

func (c *converter) first(t *ccg.Tree) int {
	for t.Rule != ccg.Leaf {
		t = t.Left
	}
	return c.wordOf[t].position
}

func (c *converter) last(t *ccg.Tree) int {
	leaves := t.Leaves()
	return c.wordOf[leaves[len(leaves)-1]].position
}

// phrase converts a word and its dependents to the category that they have when they stand alone.
func (c *converter) phrase(w *word) *ccg.Tree {
	switch {
	case w.gap && w.has("case"):
		return c.govern(w.kids[0], cat("PP"), c.leaf(w, cat(w.class)))
	case w.gap:
		return c.leaf(w, cat(w.class))
	case w.isClause():
		return c.clause(w)
	case w.class == "ADP" && !w.has("case"):
		return c.modified(w, cat("PP"))
	case w.class == "INTJ":
		return c.modified(w, cat("S[intj]"))
	}
	return c.predicate(w)
}

// predicate converts a phrase whose head is no verb.
func (c *converter) predicate(w *word) *ccg.Tree {
	if w.isAdjectival() {
		return c.adjective(w)
	}
	return c.nounPhrase(w)
}

// modified converts a word that takes no arguments.
func (c *converter) modified(w *word, category *ccg.Category) *ccg.Tree {
	t := c.expression(w, category)
	left, right := w.sides()
	return c.wrap(t, left, c.queue(right))
}

// punctuate puts in the marks that have no other work, each as high as it can go. The tree covers words[from:to].
func (c *converter) punctuate(t *ccg.Tree, from, to int) *ccg.Tree {
	first, last := c.first(t), c.last(t)
	switch {
	case t.Right != nil:
		middle := c.first(t.Right)
		for c.words[middle-1].leaf.Category.Atom == "LRB" {
			middle--
		}
		t.Left, t.Right = c.punctuate(t.Left, first, middle), c.punctuate(t.Right, middle, last+1)
	case t.Left != nil:
		t.Left = c.punctuate(t.Left, first, last+1)
	}
	for _, w := range slices.Backward(c.words[from:first]) {
		t = derive.Join(w.leaf, t)
	}
	for _, w := range c.words[last+1 : to] {
		t = derive.Join(t, w.leaf)
	}
	return t
}

func punctuation(w *word) *ccg.Category {
	switch {
	case w.tagged("``", "-LRB-"):
		return cat("LRB")
	case w.tagged("''", "-RRB-"):
		return cat("RRB")
	case strings.Trim(w.Word, ".?!") == "":
		return cat(".")
	}
	return cat(",")
}

// separator is the unused comma, dash, colon or bracket next to a position, looking one way (step is 1 or -1).
func (c *converter) separator(position, step int) *word {
	for i := position + step; i >= 0 && i < len(c.words) && c.words[i].is("punct") && c.words[i].leaf == nil; i += step {
		if w := c.words[i]; !w.tagged("``", "''") && (step > 0 || !w.tagged("-RRB-")) {
			return w
		}
	}
	return nil
}
