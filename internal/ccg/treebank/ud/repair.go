package ud

import "slices"

// repair moves dependents to where a derivation needs them.
func (c *converter) repair() {
	for _, w := range c.words {
		switch {
		case w.is("flat") && w.position > w.head.position, w.is("goeswith"):
			w.relation = "flat"
		case w.is("nmod", "obl") && w.means("least", "most") && len(w.kids) == 1 && w.kids[0].means("at"):
			c.fix(w, w.kids[0])
		}
	}
	for _, w := range c.words {
		for w.head != nil && w.head.head != nil && !w.is("punct") && !w.isFronted() && c.crosses(w) {
			w.moveTo(w.head.head)
			if w.head.isVerb() && w.is("nmod") {
				w.relation = "obl"
			}
			if w.head.isVerb() && w.is("acl", "obj", "xcomp", "ccomp", "case") {
				w.doubtful = true
			}
		}
	}
}

// fix makes a set phrase, headed by its first word, of "at least".
func (c *converter) fix(second, first *word) {
	first.moveTo(second.head)
	second.moveTo(first)
	first.relation, first.class, second.relation = "advmod", "ADV", "fixed"
}

func (w *word) moveTo(head *word) {
	w.head.drop(w)
	w.head = head
	head.kids = append(head.kids, w)
	slices.SortStableFunc(head.kids, func(a, b *word) int { return a.position - b.position })
}

// crosses reports that a word that does not belong to w's head stands between the two.
func (c *converter) crosses(w *word) bool {
	for _, between := range c.words[min(w.position, w.head.position):max(w.position, w.head.position)] {
		if !between.is("punct") && !between.under(w.head) {
			return true
		}
	}
	return false
}

func (w *word) under(top *word) bool {
	for w != nil && w != top {
		w = w.head
	}
	return w != nil
}

// isFronted reports that the word is part of an extraction, which crosses other words by its nature.
func (w *word) isFronted() bool {
	return w.position < w.head.position && w.find((*word).isWh) != nil || w.is("case") && w.position > w.head.position
}
