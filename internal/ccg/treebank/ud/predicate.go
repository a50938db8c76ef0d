package ud

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
)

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
		return k == oblique || k.is("obj", "iobj", "xcomp", "ccomp") || k.isSubject() || k.isParticle()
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
