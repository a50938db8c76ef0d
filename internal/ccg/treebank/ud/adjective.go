package ud

import (
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

// adjective converts an adjective or adverb with its dependents to S[adj]\NP, or to PP if it has a preposition.
func (c *converter) adjective(w *word) *ccg.Tree {
	adjective := cat(`S[adj]\NP`)
	switch {
	case w.has("case"):
		return c.nounPhrase(w)
	case w.isWh() && w.has("advcl") && w.kid("advcl").subtype == "relcl":
		return c.freeRelative(w, cat("NP"))
	}
	left, right := w.sides()
	var degree, standard *word
	if len(left) > 0 && len(left[0].kids) == 0 {
		if i := slices.IndexFunc(right, left[0].licenses); i >= 0 {
			degree, standard, left = left[0], right[i], left[1:]
		}
	}
	result := adjective
	measured := len(left) > 0 && left[0].is("obl") && !left[0].has("case")
	if measured {
		result = derive.Backward(adjective, cat("NP"))
	}
	t, right := c.complete(w, result, right, func(k *word) bool {
		return (standard == nil || k.position < standard.position) &&
			(k.is("xcomp", "ccomp", "csubj", "obj") || k == right[0] && k.completesAdjective())
	})
	if measured {
		t, left = c.join(c.nounPhrase(left[0]), t), left[1:]
	}
	if degree != nil {
		i := slices.Index(right, standard)
		t = c.finish(t, c.queue(right[:i]))
		other := c.phrase(standard)
		t, right = c.join(c.govern(degree, derive.Forward(adjective, other.Category), t), other), right[i+1:]
	}
	return c.wrap(t, left, c.queue(right))
}

// licenses reports that a word of degree calls for a phrase: "more ... than", "as ... as", "too ... to", "so ... that".
func (w *word) licenses(k *word) bool {
	marker := k.marker()
	return k.is("obl", "advcl", "ccomp", "xcomp") && (w.means("more", "less") && marker == "than" ||
		w.means("as", "so") && marker == "as" || w.means("too") && marker == "to" || w.means("so") && marker == "that")
}

func (w *word) completesAdjective() bool {
	return w.is("obl") && w.has("case") ||
		w.is("advcl") && slices.Contains([]string{"than", "to", "of", "in", "about", "with", "at"}, w.marker())
}
