package ud

import (
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// frontedPhrase is the phrase with a wh-word that opens a clause, or nil.
func (c *converter) frontedPhrase(clause *word) *word {
	start := len(c.words)
	clause.find(func(w *word) bool { start = min(start, w.position); return false })
	for start < clause.position && c.words[start].is("case") {
		start++
	}
	if start >= clause.position || !c.words[start].isWh() || c.words[start].leaf != nil || !c.words[start].under(clause) {
		return nil
	}
	w := c.words[start]
	for w.head != clause && !w.head.isClause() && w.head.position < clause.position && w.is("det", "nmod", "advmod", "amod") {
		w = w.head
	}
	if w.head != clause && w.head.position < clause.position || w.has("acl", "advcl") || w.is("cc", "mark") {
		return nil
	}
	return w
}

// whClause converts a clause that opens with a wh-phrase. The target is nil unless it is a relative clause.
func (c *converter) whClause(w, wh *word, target *ccg.Category) *ccg.Tree {
	others := w.take(func(k *word) bool {
		return k.position > w.position && (k.is("parataxis") || k.is("conj") && k.opensWithWh())
	})
	wh.head.drop(wh)
	stranded := wh.take(func(k *word) bool { return k.is("case") && k.position > wh.position })
	switch {
	case len(stranded) > 0:
		c.addGap(wh.head, "obl", stranded[0])
	case wh.is("obj", "iobj", "xcomp"):
		c.addGap(wh.head, "obj", nil)
	case wh.is("nsubj") && wh.head != w:
		wh.doubtful, wh.head.doubtful = true, true
	}
	body := c.closeGap(c.plainClause(w))
	relative := target != nil
	if !relative {
		target = whCategory(w, body.Category)
	}
	t := c.join(c.whPhrase(wh, derive.Forward(target, body.Category)), body)
	for _, k := range others {
		next := conjunct{word: k, conjunction: takeConjunction(k)}
		if relative && k.is("conj") {
			next.tree = c.relative(k, target)
		} else {
			next.tree = c.phrase(k)
		}
		t = c.conjoin(t, next)
	}
	return t
}

func (w *word) opensWithWh() bool {
	return slices.ContainsFunc(w.kids, func(k *word) bool { return k.isWh() && k.position < w.position })
}

func whCategory(w *word, body *ccg.Category) *ccg.Category {
	for body.Slash != 0 {
		body = body.Result
	}
	if body.Feature == "q" || w.is("root", "parataxis") {
		return cat("S[wq]")
	}
	return cat("S[qem]")
}

// whPhrase gives the fronted phrase a category, which its wh-word or its preposition carries.
func (c *converter) whPhrase(w *word, category *ccg.Category) *ccg.Tree {
	if len(w.kids) == 0 {
		return c.leaf(w, category)
	}
	first := w.kids[0]
	if first.position < w.position && !first.is("case") && !w.isAdjectival() {
		wh := first.find((*word).isWh)
		if wh != nil && len(wh.kids) == 0 {
			wh.head.drop(wh)
			noun, rest := c.noun(w, cat("N"), true)
			return c.govern(wh, category, c.finish(noun, c.queue(rest)))
		}
	}
	return c.recast(c.predicate(w), category, true)
}

// relative converts a relative clause to a modifier.
func (c *converter) relative(w *word, target *ccg.Category) *ccg.Tree {
	if wh := c.frontedPhrase(w); wh != nil {
		return c.whClause(w, wh, target)
	}
	if w.isWh() {
		return c.recast(c.clause(w), target, false)
	}
	if that := w.kid("mark"); that != nil && that == w.kids[0] && that.means("that") {
		w.drop(that)
		return c.govern(that, target, c.bareRelative(w))
	}
	return derive.Change(c.bareRelative(w), target)
}

// bareRelative converts a relative clause that has no pronoun to mark its gap.
func (c *converter) bareRelative(w *word) *ccg.Tree {
	stranded := w.find(func(k *word) bool { return k.class == "ADP" && k.is("obl", "nmod") && len(k.kids) == 0 })
	switch verb := w.head.objectOf; {
	case stranded != nil:
		stranded.head.drop(stranded)
		c.addGap(stranded.head, stranded.relation, stranded)
	case verb != nil && verb.under(w):
		c.addGap(verb, "obj", nil)
	case w.isVerb() && w.has("nsubj") && !w.head.means("time", "day", "way", "reason", "place", "year", "moment", "where", "when", "how", "why", "whenever", "wherever"):
		verb = w
		for verb.has("xcomp") && verb.kid("xcomp").isVerb() {
			verb = verb.kid("xcomp")
		}
		verb.doubtful = verb.has("obj", "ccomp")
		c.addGap(verb, "obj", nil)
	}
	return c.closeGap(c.plainClause(w))
}

// freeRelative converts "what she said", whose head is the wh-word.
func (c *converter) freeRelative(w *word, result *ccg.Category) *ccg.Tree {
	clause := w.kid("acl", "advcl")
	w.drop(clause)
	body := c.bareRelative(clause)
	left, right := w.sides()
	return c.wrap(c.govern(w, result, body), left, c.queue(right))
}

func (w *word) opensWithHow() bool {
	return w.has("cop") && w.kid("cop").position > w.position && w.kids[0].position < w.position && w.kids[0].isWh()
}

// predicateQuestion converts "what is it", "where it is" and "how big is it", whose head is the fronted predicate.
func (c *converter) predicateQuestion(w *word) *ccg.Tree {
	copula := w.kid("cop")
	rest := w.take(func(k *word) bool {
		return k.position > w.position && (k.position >= copula.position || k.isSubject() || k.is("aux"))
	})
	outer := w.take(func(k *word) bool { return k.position < w.position && !k.isWh() && !k.isInner() })
	for _, k := range rest {
		if k != copula {
			k.moveTo(copula)
		}
	}
	gap := c.addGap(copula, "obj", nil)
	switch {
	case w.means("where", "when"):
		gap.class = "PP"
	case w.isAdjectival():
		gap.class = `S[adj]\NP`
	}
	body := c.closeGap(c.plainClause(copula))
	slices.Reverse(outer)
	return c.extend(w, c.join(c.whPhrase(w, derive.Forward(whCategory(w, body.Category), body.Category)), body), outer, nil)
}

// addGap gives a head an empty noun phrase: after its stranded preposition, or else after its other arguments.
func (c *converter) addGap(head *word, relation string, preposition *word) *word {
	gap := &word{gap: true, class: "NP", relation: relation, head: head, position: head.position}
	if preposition != nil {
		gap.position, gap.kids, preposition.relation = preposition.position, []*word{preposition}, "case"
	} else {
		for _, k := range head.kids {
			if k.is("obj", "iobj", "xcomp", "nsubj") || k.isParticle() {
				gap.position = max(gap.position, k.position)
			}
		}
	}
	gap.moveTo(head)
	return gap
}

func (w *word) holdsGap() bool { return w.find(func(k *word) bool { return k.gap }) != nil }

// closeGap removes the empty phrase from a tree of category X, which becomes X/NP by composition.
func (c *converter) closeGap(t *ccg.Tree) *ccg.Tree {
	holdsGap := func(t *ccg.Tree) bool {
		return slices.ContainsFunc(t.Leaves(), func(leaf *ccg.Tree) bool { return c.wordOf[leaf].gap })
	}
	switch {
	case !holdsGap(t):
		return t
	case t.Right == nil:
		return c.doubt(t)
	case t.Right.Rule == ccg.Leaf && holdsGap(t.Right):
		return t.Left
	case t.Rule == ccg.BackwardApply && t.Right.Rule == ccg.Conjoin && holdsGap(t.Left):
		return c.doubt(t)
	case holdsGap(t.Left):
		return c.join(c.closeGap(t.Left), t.Right)
	case t.Rule == ccg.BackwardApply && t.Left.Category.Atom == "NP" && isVerbPhrase(t.Right.Category):
		return c.join(derive.Raise(t.Left), c.closeGap(t.Right))
	}
	return c.join(t.Left, c.closeGap(t.Right))
}
