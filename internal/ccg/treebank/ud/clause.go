package ud

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// clause converts a predicate with its dependents: to a sentence, or to a verb phrase if it has no subject.
func (c *converter) clause(w *word) *ccg.Tree {
	if w.isWh() && w.has("cop") && w.kid("cop").position > w.position || w.opensWithHow() {
		return c.predicateQuestion(w)
	}
	all := w.kids
	for i, k := range all {
		w.kids = all[i:]
		if wh := c.frontedPhrase(w); wh != nil {
			outer := slices.Clone(all[:i])
			slices.Reverse(outer)
			return c.extend(w, c.whClause(w, wh, nil), outer, nil)
		}
		if !k.is("cc", "discourse", "vocative", "advcl", "advmod", "obl", "mark") || k.position > w.position {
			break
		}
	}
	w.kids = all
	if copula, subject := w.kid("cop", "aux"), w.kid("nsubj"); copula != nil && subject != nil &&
		w.position < copula.position && copula.position < subject.position {
		return c.inverted(w, copula)
	}
	return c.plainClause(w)
}

// inverted converts "here is the list", whose predicate comes first.
func (c *converter) inverted(w, copula *word) *ccg.Tree {
	right := w.take(func(k *word) bool { return k.position > copula.position })
	w.drop(copula)
	left := w.take(func(k *word) bool {
		return k.position < w.position && k.is("cc", "mark", "discourse", "advcl", "advmod", "vocative")
	})
	slices.Reverse(left)
	var front *ccg.Tree
	if w.means("here", "there", "below") {
		front = c.modified(w, cat("PP"))
	} else {
		front = c.phrase(w)
	}
	t, right := c.complete(copula, derive.Backward(cat("S[dcl]"), front.Category), right, (*word).isSubject)
	return c.extend(w, c.join(front, t), left, c.queue(right))
}

func (c *converter) plainClause(w *word) *ccg.Tree {
	var t *ccg.Tree
	var left, right []*word
	if w.isVerb() && !w.has("cop") {
		t, left, right = c.verbPhrase(w)
	} else {
		t, left, right = c.nonverbal(w)
	}
	return c.extend(w, t, left, c.queue(right))
}

// extend adds the auxiliaries, subject, subordinator and outer modifiers of a clause, from the inside out.
func (c *converter) extend(w *word, t *ccg.Tree, left []*word, waiting []conjunct) *ccg.Tree {
	for len(left) > 0 {
		k := left[0]
		if n := nextAuxiliary(left, t); n >= 0 {
			if t.Category.Slash != 0 && !isAdjective(t.Category) {
				t, waiting = c.attach(t, waiting)
			}
			t, left = c.auxiliary(left[n], left[:n], t, w), left[n+1:]
			continue
		}
		left = left[1:]
		if !k.is("advmod") || t.Category.Slash == 0 {
			t, waiting = c.attach(t, waiting)
		}
		switch {
		case k.isSubject() && isVerbPhrase(t.Category):
			t = c.join(c.subject(k), t)
		case k.is("mark"):
			t = c.govern(k, markedCategory(k, t.Category), t)
		default:
			t = c.premodify(k, t)
		}
	}
	return c.finish(t, waiting)
}

// nextAuxiliary is the place of the auxiliary that comes next, with only its own adverbs and inverted subject before
// it in the list, or -1.
func nextAuxiliary(left []*word, t *ccg.Tree) int {
	n := slices.IndexFunc(left, func(k *word) bool { return !k.is("advmod") && !k.isSubject() })
	if n < 0 || modifiesVerb(left[0], left[n]) {
		return -1
	}
	inverted := slices.ContainsFunc(left[:n], (*word).isSubject)
	twoClauses := inverted && slices.ContainsFunc(left[n:], (*word).isSubject) // "the trouble is it leaks"
	if left[n].is("aux", "cop") && !twoClauses || inverted && left[n].takesSubject(t) {
		return n
	}
	return -1
}

// takesSubject reports the first word of "for him to go" and "with the door open".
func (w *word) takesSubject(t *ccg.Tree) bool {
	return w.is("mark") && w.means("for", "with", "without", "of", "about") && t.Category.Atom != "S"
}

// modifiesVerb reports that an adverb after an auxiliary goes with the verb, as those of manner do.
func modifiesVerb(k, auxiliary *word) bool {
	return k.is("advmod") && auxiliary.is("aux") && strings.HasSuffix(k.Lemma, "ly")
}

// auxiliary joins an auxiliary or copula, with the words that follow it (last first), to its complement.
func (c *converter) auxiliary(aux *word, after []*word, complement *ccg.Tree, head *word) *ccg.Tree {
	result := verbCategory(aux, head)
	subject := slices.IndexFunc(after, (*word).isSubject)
	category := derive.Forward(result, complement.Category)
	if subject >= 0 {
		result = cat("S[q]")
		if aux.is("mark") {
			result = cat("PP")
		}
		category = derive.Forward(derive.Forward(result, complement.Category), cat("NP"))
	}
	t := c.functionWord(aux, category)
	for i, k := range slices.Backward(after) {
		if i == subject {
			t = c.join(t, c.subject(k))
		} else {
			t = c.postmodify(t, k)
		}
	}
	return c.join(t, complement)
}

func markedCategory(mark *word, clause *ccg.Category) *ccg.Category {
	switch {
	case mark.means("to") && clause.Equal(cat(`S[b]\NP`)):
		return cat(`S[to]\NP`)
	case mark.means("that"):
		return cat("S[em]")
	case mark.means("whether") || mark.means("if") && mark.head.is("ccomp", "csubj"):
		return cat("S[qem]")
	}
	return cat("PP")
}

func (c *converter) subject(w *word) *ccg.Tree {
	switch {
	case w.is("expl") && w.means("there"):
		return c.modified(w, cat("NP[thr]"))
	case w.is("expl"):
		return c.modified(w, cat("NP[expl]"))
	}
	t := c.phrase(w)
	switch {
	case t.Category.Atom == "NP":
		return t
	case isVerbPhrase(t.Category):
		return derive.Change(t, cat("NP"))
	}
	return c.recast(t, cat("NP"), false)
}
