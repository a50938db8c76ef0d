package ud

import (
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

func isVerbPhrase(c *ccg.Category) bool { return c.Matches(cat(`S\NP`)) }

func isAdjective(c *ccg.Category) bool { return c.Equal(cat(`S[adj]\NP`)) }

// modifierOf is the category of what modifies a phrase from one side. It leaves verbal features open.
func modifierOf(host *ccg.Category, slash byte) *ccg.Category {
	for host.Slash == '/' {
		host = host.Result
	}
	switch {
	case isVerbPhrase(host) && !isAdjective(host):
		host = cat(`S\NP`)
	case host.Slash == 0:
		host = cat(host.Atom)
	}
	return &ccg.Category{Slash: slash, Result: host, Argument: host}
}

func (c *converter) premodify(w *word, host *ccg.Tree) *ccg.Tree {
	return c.join(c.modifier(w, modifierOf(host.Category, '/')), host)
}

func (c *converter) postmodify(host *ccg.Tree, w *word) *ccg.Tree {
	return c.join(host, c.modifier(w, modifierOf(host.Category, '\\')))
}

// modifier converts a phrase to a modifier.
func (c *converter) modifier(w *word, target *ccg.Category) *ccg.Tree {
	if w.subtype == "relcl" {
		return c.relative(w, target)
	}
	if w.is("nsubj", "expl", "obj", "iobj", "xcomp", "cop", "aux", "mark", "orphan", "reparandum") || w.is("case") && w.Tag != "POS" {
		w.head.doubtful = true
		return c.doubt(derive.Change(c.phrase(w), target))
	}
	clause, marked := w.isClause(), w.has("case", "mark")
	switch {
	case !slices.ContainsFunc(w.kids, func(k *word) bool { return !k.is("fixed") }) && !w.is("acl", "advcl", "appos", "parataxis", "list"):
		return c.expression(w, target)
	case w.is("amod", "compound") && target.Slash == '/' && w.isVerb() && !w.has("obj", "obl", "nsubj"):
		w.class, clause = "ADJ", false
	}
	adverb := w.class != "ADJ" && w.isAdjectival()
	t := c.phrase(w)
	if w.is("appos", "parataxis", "list", "ccomp", "dislocated") && !marked || clause && t.Category.Slash == 0 && !c.opensWithFunction(t) {
		if linked := c.linked(t, target); linked != nil {
			return linked
		}
	}
	switch {
	case isVerbPhrase(t.Category) && (clause || target.Slash == '\\' && w.is("amod", "acl", "advcl")) && t.Category.Result.Feature != "dcl":
		return derive.Change(t, target)
	case clause && !c.opensWithFunction(t):
		c.broken = true
		return derive.Change(t, target)
	}
	return c.recast(t, target, !adverb && !w.is("nummod", "compound"))
}

// functionOf is the word whose category gives a phrase its own.
func (c *converter) functionOf(t *ccg.Tree) *ccg.Tree {
	for t.Rule != ccg.Leaf {
		backward := t.Rule == ccg.BackwardApply || t.Rule == ccg.BackwardCrossCompose
		if t.Right != nil && (backward && !t.Right.Category.IsModifier() || !backward && c.modifies(t.Left)) {
			t = t.Right
		} else {
			t = t.Left
		}
	}
	return t
}

// modifies tells a modifier from a preposition that takes a phrase of its own category.
func (c *converter) modifies(t *ccg.Tree) bool {
	return t.Category.IsModifier() && (t.Rule != ccg.Leaf || !c.wordOf[t].is("case", "mark"))
}

// opensWithFunction reports that a clause is governed by a subordinator or a wh-word, not by its verb.
func (c *converter) opensWithFunction(t *ccg.Tree) bool {
	w := c.wordOf[c.functionOf(t)]
	return w.is("mark") && w.Tag != "TO" || w.isWh()
}

// linked makes a modifier of a loosely joined phrase through the punctuation that sets it off, if there is any.
func (c *converter) linked(t *ccg.Tree, target *ccg.Category) *ccg.Tree {
	if target.Slash == '\\' {
		if mark := c.separator(c.first(t), -1); mark != nil {
			return c.join(c.leaf(mark, derive.Forward(target, t.Category)), t)
		}
	} else if mark := c.separator(c.last(t), 1); mark != nil {
		return c.join(t, c.leaf(mark, derive.Backward(target, t.Category)))
	}
	return nil
}

// recast gives a phrase another category by changing that of the word that governs it. With outermost, the first
// modifier of a noun or adjective governs it, as in "last year" and "very big".
func (c *converter) recast(t *ccg.Tree, target *ccg.Category, outermost bool) *ccg.Tree {
	switch {
	case t.Rule == ccg.Leaf:
		t.Category = target
		return t
	case t.Rule == ccg.Change:
		return c.recast(t.Left, target, outermost)
	case t.Rule == ccg.Conjoin:
		return c.join(t.Left, c.recast(t.Right, target.Result, outermost))
	case t.Rule == ccg.ForwardApply && c.modifies(t.Left) && (!outermost || !isNounOrAdjective(t.Category)):
		if target.Equal(cat("N/N")) && c.wordOf[c.functionOf(t.Left)].is("compound", "flat") {
			return c.join(t.Left, c.recast(t.Right, target, outermost)) // the PMB leaves long compounds flat
		}
		return c.join(c.recast(t.Left, derive.Forward(target, target), false), c.recast(t.Right, target, outermost))
	case t.Rule == ccg.ForwardApply:
		return c.join(c.recast(t.Left, derive.Forward(target, t.Left.Category.Argument), false), t.Right)
	case t.Rule == ccg.BackwardApply && t.Right.Category.IsModifier():
		return c.join(c.recast(t.Left, target, outermost), c.recast(t.Right, derive.Backward(target, target), false))
	case t.Rule == ccg.BackwardApply:
		return c.join(t.Left, c.recast(t.Right, derive.Backward(target, t.Right.Category.Argument), false))
	}
	return derive.Change(c.doubt(t), target)
}

func isNounOrAdjective(c *ccg.Category) bool { return c.Atom == "N" || isAdjective(c) }

// expression converts a word with the rest of its set phrase: "because of", "at least", "as well as".
func (c *converter) expression(w *word, category *ccg.Category) *ccg.Tree {
	rest := w.take(func(k *word) bool { return k.is("fixed") })
	if len(rest) == 0 {
		return c.leaf(w, category)
	}
	second, final := rest[0], rest[len(rest)-1]
	second.kids = append(second.kids, rest[1:]...)
	switch {
	case category.Atom == "conj":
		return c.join(c.leaf(w, cat("conj/conj")), c.expression(second, category))
	case category.Slash == '/' && !category.IsModifier() && w.is("case", "mark"):
		inner := cat("PP")
		if final.means("that") {
			inner = cat("S[em]")
		}
		return c.join(c.leaf(w, derive.Forward(category.Result, inner)), c.expression(second, derive.Forward(inner, category.Argument)))
	case len(rest) == 1 && second.means("than", "to", "of"):
		return c.join(c.leaf(w, cat(`S[adj]\NP`)), c.leaf(second, derive.Backward(category, cat(`S[adj]\NP`))))
	case category.Atom == "NP":
		return c.join(c.leaf(w, cat("NP/N")), c.expression(second, cat("N")))
	}
	return c.join(c.leaf(w, derive.Forward(category, cat(`S[adj]\NP`))), c.expression(second, cat(`S[adj]\NP`)))
}

// govern puts a function word before the phrase that it takes.
func (c *converter) govern(w *word, result *ccg.Category, t *ccg.Tree) *ccg.Tree {
	category := derive.Forward(result, t.Category)
	if len(w.kids) > 0 && !w.has("fixed") {
		return c.join(c.functionWord(w, category), t)
	}
	function := c.expression(w, category)
	if function.Rule == ccg.ForwardCompose {
		return c.join(function.Left, c.join(function.Right, t))
	}
	return c.join(function, t)
}

// functionWord converts a word that may be coordinated with others like it: "before and after", "can and will".
func (c *converter) functionWord(w *word, category *ccg.Category) *ccg.Tree {
	if category.Atom == "conj" && len(w.kids) == 1 && w.kids[0].position > w.position { // "and/or"
		w.kids[0].relation = "fixed"
	}
	t := c.expression(w, category)
	for _, k := range w.take(func(k *word) bool { return k.is("conj") }) {
		conjunction := takeConjunction(k)
		t = c.conjoin(t, conjunct{word: k, conjunction: conjunction, tree: c.functionWord(k, category)})
	}
	return t
}
