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
	if wh := c.frontedPhrase(w); wh != nil {
		return c.whClause(w, wh, nil)
	}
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
		// Adverbs and an inverted subject belong with the auxiliary before them.
		n := slices.IndexFunc(left, func(k *word) bool { return !k.is("advmod") && !k.isSubject() })
		if n >= 0 && (left[n].is("aux", "cop") || slices.ContainsFunc(left[:n], (*word).isSubject) && left[n].takesSubject(t)) && !modifiesVerb(k, left[n]) {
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

func (w *word) isSubject() bool { return w.is("nsubj", "csubj", "expl") }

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
	case mark.means("to") && derive.Equal(clause, cat(`S[b]\NP`)):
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

// verbCategory is the verb phrase that a verb or auxiliary heads in the clause of head.
func verbCategory(verb, head *word) *ccg.Category {
	form := "dcl"
	switch {
	case verb.tagged("VB") && !strings.Contains(verb.features, "Mood=Sub"):
		form = "b"
	case verb.tagged("VBG"):
		form = "ng"
	case verb.tagged("VBN") && (verb != head || head.perfect):
		form = "pt"
	case verb.tagged("VBN"):
		form = "pss"
	}
	if form == "dcl" && head.existential {
		return cat(`S[dcl]\NP[thr]`)
	}
	return cat(`S[` + form + `]\NP`)
}

func (c *converter) verbPhrase(w *word) (t *ccg.Tree, left, right []*word) {
	w.perfect = w.is("conj") && w.head.perfect && !strings.Contains(w.features, "Voice=Pass")
	for _, k := range w.kids {
		if k.is("aux") {
			w.perfect = k.means("have")
		}
	}
	w.existential = w.has("expl") && w.kid("expl").means("there") && !w.has("aux")
	result := verbCategory(w, w)
	left, right = w.sides()
	if len(right) > 0 && right[0].isSubject() && !slices.ContainsFunc(left, (*word).isSubject) {
		result = cat("S[q]")
		w.doubtful = w.doubtful || !w.means("be", "do", "have") && w.Tag != "MD"
	}
	if i := slices.IndexFunc(left, func(k *word) bool { return k.is("ccomp") }); i >= 0 && i == len(left)-1 {
		left[i].relation = "parataxis"
	}
	oblique := c.obliqueArgument(w, right)
	t, right = c.complete(w, result, right, func(k *word) bool {
		return k == oblique || k.is("obj", "iobj", "xcomp", "ccomp") || k.isSubject() || k.subtype == "prt"
	})
	return t, left, right
}

// obliqueArgument is the prepositional phrase that a verb takes as an argument, if any. It comes before all adjuncts.
func (c *converter) obliqueArgument(verb *word, right []*word) *word {
	for _, k := range right {
		if k.is("obl") && k.holdsGap() {
			return k
		}
	}
	if slices.ContainsFunc(right, (*word).holdsGap) { // the gap has to be the last argument
		return nil
	}
	for _, k := range right {
		switch {
		case k.is("obl") && k.has("case"):
			if k.subtype != "agent" && k.class != "NUM" && c.isArgument(verb.Lemma, k.marker()) && !c.isSetOff(k) {
				return k
			}
			return nil
		case k.is("advcl") && k.Tag == "VBG" && slices.Contains([]string{"of", "about", "to", "from", "on", "into"}, k.marker()):
			return k
		case !k.is("obj", "iobj", "advmod", "compound"):
			return nil
		}
	}
	return nil
}

// nonverbal converts the predicate of a copula, and returns the dependents that belong to the clause around it.
func (c *converter) nonverbal(w *word) (t *ccg.Tree, left, right []*word) {
	edge := -1
	for _, k := range w.kids {
		if k.position < w.position && (k.is("cop", "aux", "mark") || k.isSubject() || k.isNegation() && edge >= 0) {
			edge = k.position
		}
	}
	adjectival := w.isAdjectival() && !w.has("case")
	left = w.take(func(k *word) bool { return k.position <= edge })
	for len(w.kids) > 0 && w.kids[0].position < w.position && w.kids[0].is("advmod") && edge >= 0 &&
		(!adjectival || w.kids[0].means("also", "always", "never", "now", "often", "still")) {
		left, w.kids = append(left, w.kids[0]), w.kids[1:]
	}
	slices.Reverse(left)
	outside := false
	right = w.take(func(k *word) bool {
		outside = outside || k.position > w.position && k.belongsToClause(w, adjectival)
		return outside
	})
	if w.isVerb() { // "the plan is to leave"
		return c.plainClause(w), left, right
	}
	if w.class == "ADP" || w.class == "ADV" && w.means("here", "there") && !w.has("case") {
		return c.modified(w, cat("PP")), left, right
	}
	if !adjectival || w.is("nsubj", "obj") {
		return c.nounPhrase(w), left, right
	}
	return c.adjective(w), left, right
}

// belongsToClause reports that a dependent after a predicate is no part of the predicate's own phrase.
func (w *word) belongsToClause(predicate *word, adjectival bool) bool {
	switch {
	case w.is("conj"):
		return w.isClause() && (w.Tag != "VBN" || w.has("aux", "nsubj"))
	case w.is("parataxis", "discourse", "vocative", "cop", "aux", "nsubj"):
		return true
	case predicate.isVerb():
		return false
	case adjectival && w.is("obl", "advcl"):
		licensed := slices.ContainsFunc(predicate.kids, func(k *word) bool { return k.licenses(w) })
		return !licensed && !w.completesAdjective()
	}
	return w.is("obl", "advcl", "advmod") && !w.means("enough") || w.is("csubj", "ccomp") && !adjectival
}
