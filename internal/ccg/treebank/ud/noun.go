package ud

import (
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

func (w *word) isDeterminer() bool { return w.is("det") || w.subtype == "poss" }

// isInner reports that a word before a noun modifies it below the determiner.
func (w *word) isInner() bool {
	return w.is("amod", "compound", "nummod", "flat") || w.is("nmod") && w.subtype != "poss" && !w.has("case")
}

// nounPhrase converts a noun with its dependents to NP, or to PP if it has a preposition.
func (c *converter) nounPhrase(w *word) *ccg.Tree {
	if w.isWh() && w.has("acl", "advcl") && w.kid("acl", "advcl").subtype == "relcl" {
		return c.freeRelative(w, cat("NP"))
	}
	w = lastOfName(w)
	var determiner *word
	for _, k := range w.kids {
		if k.isDeterminer() && k.position < w.position {
			determiner = k
		}
	}
	outer := w.take(func(k *word) bool {
		if determiner != nil {
			return k.position <= determiner.position
		}
		return k.position < w.position && !k.isInner() && !slices.ContainsFunc(w.kids, func(inner *word) bool {
			return inner.isInner() && inner.position < k.position
		})
	})
	slices.Reverse(outer)
	base := cat("N")
	switch {
	case determiner != nil && determiner.subtype == "poss":
		base = cat("N/PP")
	case determiner == nil && w.standsAlone():
		base = cat("NP")
	}
	t, waiting := c.noun(w, base, determiner != nil)
	switch {
	case determiner != nil:
		t, outer = c.determine(determiner, t), outer[1:]
	case base.Atom == "N":
		t = derive.Change(t, cat("NP"))
	}
	return c.wrap(t, outer, c.queue(waiting))
}

// standsAlone reports that a word is a noun phrase without being a noun: "she", "those", "most of them".
func (w *word) standsAlone() bool {
	if len(w.kids) > 0 && w.kids[0].position < w.position {
		return false
	}
	partitive := w.has("nmod") && w.kid("nmod").marker() == "of"
	return w.class == "PRON" || w.class == "DET" || partitive && (w.class == "NUM" || w.class == "ADJ")
}

// lastOfName makes the last word of a name its head.
func lastOfName(w *word) *word {
	parts := w.take(func(k *word) bool { return k.is("flat") && k.position > w.position })
	if len(parts) == 0 {
		return w
	}
	last := parts[len(parts)-1]
	last.kids = slices.Concat(w.kids, []*word{w}, parts[:len(parts)-1], last.kids)
	slices.SortStableFunc(last.kids, func(a, b *word) int { return a.position - b.position })
	last.relation, last.subtype = w.relation, w.subtype
	w.kids, w.relation, w.subtype = nil, "flat", ""
	return last
}

// noun converts what lies below the determiner, and returns the dependents on the right that lie above it.
func (c *converter) noun(w *word, base *ccg.Category, determined bool) (*ccg.Tree, []*word) {
	left, right := w.sides()
	t, right := c.complete(w, base, right, func(k *word) bool {
		return k == right[0] && k.is("nmod", "acl") && (k.marker() == "of" || k.holdsGap())
	})
	for _, k := range left {
		t = c.premodify(k, t)
	}
	for ; len(right) > 0; right = right[1:] {
		switch k := right[0]; {
		case k.is("conj") && determined && k.isBareNoun():
			conjunction := takeConjunction(k)
			other, rest := c.noun(k, base, true)
			t = c.conjoin(t, conjunct{word: k, conjunction: conjunction, tree: c.finish(other, c.queue(rest))})
		case k.is("nmod", "acl", "amod", "nummod", "advmod", "compound", "obl", "det") && (k.subtype != "relcl" || !c.isSetOff(k)):
			t = c.postmodify(t, k)
		default:
			return t, right
		}
	}
	return t, nil
}

func (w *word) isBareNoun() bool {
	return w.class == "NOUN" && !w.isClause() && !slices.ContainsFunc(w.kids, func(k *word) bool {
		return k.position < w.position && !k.is("cc", "amod", "compound")
	})
}

// isSetOff reports that a comma comes before the phrase.
func (c *converter) isSetOff(w *word) bool {
	for len(w.kids) > 0 && w.kids[0].position < w.position {
		w = w.kids[0]
	}
	return c.separator(w.position, -1) != nil
}

func (c *converter) determine(w *word, noun *ccg.Tree) *ccg.Tree {
	category := derive.Forward(cat("NP"), noun.Category)
	if clitic := w.take(func(k *word) bool { return k.is("case") && k.position > w.position }); len(clitic) > 0 {
		return c.join(c.join(c.nounPhrase(w), c.leaf(clitic[0], derive.Backward(category, cat("NP")))), noun)
	}
	adverbs := w.take(func(k *word) bool { return k.position < w.position })
	slices.Reverse(adverbs)
	return c.wrap(c.join(c.functionWord(w, category), noun), adverbs, nil)
}
