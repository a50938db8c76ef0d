package ud

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
)

type word struct {
	ccg.Token
	position          int
	class, features   string // the universal part of speech and features
	relation, subtype string // nsubj and pass in nsubj:pass
	head              *word
	kids              []*word // the dependents that are not yet in the derivation, in order, without punctuation
	objectOf          *word   // the verb of a relative clause that has this noun as its missing object
	spaceAfter        bool

	leaf                 *ccg.Tree
	doubtful             bool
	gap                  bool // it stands for a phrase that has moved to the front, and its class is a category
	perfect, existential bool // the verb follows "have", or "there"
}

func (w *word) is(relations ...string) bool { return slices.Contains(relations, w.relation) }

func (w *word) means(lemmas ...string) bool { return slices.Contains(lemmas, w.Lemma) }

func (w *word) tagged(tags ...string) bool { return slices.Contains(tags, w.Tag) }

// kid is the first dependent in one of the relations, or nil.
func (w *word) kid(relations ...string) *word {
	for _, k := range w.kids {
		if k.is(relations...) {
			return k
		}
	}
	return nil
}

func (w *word) has(relations ...string) bool { return w.kid(relations...) != nil }

// take removes and returns the dependents that pass a test.
func (w *word) take(test func(*word) bool) []*word {
	var taken, kept []*word
	for _, k := range w.kids {
		if test(k) {
			taken = append(taken, k)
		} else {
			kept = append(kept, k)
		}
	}
	w.kids = kept
	return taken
}

func (w *word) drop(kid *word) { w.take(func(k *word) bool { return k == kid }) }

// sides removes the dependents and returns those of each side, nearest first. The rest of a set phrase stays.
func (w *word) sides() (left, right []*word) {
	left = w.take(func(k *word) bool { return k.position < w.position })
	slices.Reverse(left)
	return left, w.take(func(k *word) bool { return !k.is("fixed") })
}

// find is the first word of the phrase, from the top down, that passes a test.
func (w *word) find(test func(*word) bool) *word {
	if test(w) {
		return w
	}
	for _, k := range w.kids {
		if found := k.find(test); found != nil {
			return found
		}
	}
	return nil
}

func (w *word) isWh() bool { return strings.HasPrefix(w.Tag, "W") }

func (w *word) isVerb() bool { return w.class == "VERB" || w.class == "AUX" }

func (w *word) isClause() bool {
	return w.isVerb() && !w.has("det", "case") || w.has("cop", "nsubj", "csubj", "aux", "mark")
}

func (w *word) isAdjectival() bool {
	return (w.class == "ADJ" || w.class == "ADV" || w.class == "PART") && !w.has("det", "nmod", "amod") && !w.is("nsubj", "obj", "iobj")
}

func (w *word) isSubject() bool { return w.is("nsubj", "csubj", "expl") }

// isParticle counts the adverbs of direction too, as the PMB does.
func (w *word) isParticle() bool {
	return w.subtype == "prt" || w.is("advmod") && len(w.kids) == 0 && w.position > w.head.position &&
		w.means("away", "back", "up", "down", "out", "off", "in", "over", "around")
}

func (w *word) isNegation() bool { return w.is("advmod") && w.means("not") }

// marker is the preposition or subordinator that opens a phrase, or "".
func (w *word) marker() string {
	if k := w.kid("case", "mark"); k != nil {
		return k.Lemma
	}
	return ""
}
