package abduce

import (
	"strings"

	"github.com/lacuna/lacuna/internal/lexicon"
)

// finding is a relation between two phrases.
type finding struct {
	lexicon.Link
	relation string
}

func (f *finding) consider(relation lexicon.Relation, links lexicon.Links) {
	if links[relation].Probability > f.Probability {
		*f = finding{links[relation], relation.String()}
	}
}

// find is the likeliest relation by which one phrase gives another, or rules it out.
func (l *Lender) find(from, to *phrase, excludes bool) (best finding) {
	a, isAmount := amountOf(from.Lemma)
	switch {
	case isAmount && !excludes && a.gives(to.Lemma):
		return finding{lexicon.Link{Probability: 1, Source: "arithmetic"}, "number"}
	case isAmount || l.Knowledge == nil:
	case excludes:
		best.consider(lexicon.Antonym, l.Knowledge.Relate(from.Word, to.Word))
	case l.tags != nil && (from.spells(to) || to.spells(from)):
		return finding{lexicon.Link{Probability: 1, Source: "spelling"}, lexicon.Synonym.String()}
	case from.derives(to) || to.derives(from) || from.names(to):
		links := l.Knowledge.Relate(from.Word, to.Word)
		if best.consider(lexicon.Derived, links); from.form == light {
			best.consider(lexicon.Hypernym, links)
		}
	case !from.derived() && !to.derived():
		return l.implies(from.Word, to.Word)
	}
	return best
}

func (l *Lender) implies(a, b lexicon.Word) (best finding) {
	links := l.Knowledge.Relate(a, b)
	best.consider(lexicon.Synonym, links)
	best.consider(lexicon.Hypernym, links)
	// Where a formula has both as plain predicates, a sandy beach is a sand beach. A guitar is no guitarist.
	if l.tags == nil && links[lexicon.Derived].Probability > 0 {
		for _, classes := range [...][2]lexicon.Class{{lexicon.Adjective, lexicon.Noun}, {lexicon.Noun, lexicon.Adjective}} {
			a.Class, b.Class = classes[0], classes[1]
			best.consider(lexicon.Derived, l.Knowledge.Relate(a, b))
		}
	}
	return best
}

// derives reports "sand" for "sandy", and "make a speech" for "speak".
func (p *phrase) derives(word *phrase) bool {
	return word.form == single && (p.form == material && word.Class == lexicon.Adjective || p.form == light && word.Class == lexicon.Verb)
}

// names reports "one who plays" for "player".
func (p *phrase) names(word *phrase) bool {
	return p.form == deed && p.link == subject && word.form == single && word.Class == lexicon.Noun && inflects(p.Lemma, word.Lemma, "er")
}

// spells reports two readings of the same letters: "crowded" as a verb and as an adjective, or "back yard" and "backyard".
func (p *phrase) spells(other *phrase) bool {
	modifies := other.form == material || other.form == single && other.Class == lexicon.Adjective
	switch p.form {
	case deed:
		return modifies && (p.link == subject && inflects(p.Lemma, other.Lemma, "ing") || p.link == object && inflects(p.Lemma, other.Lemma, "ed"))
	case material:
		return modifies && p.Lemma == other.Lemma
	case modified, linked:
		first, second, _ := strings.Cut(p.Lemma, "_")
		rest, starts := strings.CutPrefix(other.Lemma, first)
		return other.form == single && starts && strings.TrimLeft(rest, "-_") == second
	}
	return false
}

// inflects allows for a dropped e and a doubled letter.
func inflects(verb, word, ending string) bool {
	stem, ends := strings.CutSuffix(word, ending)
	return ends && stem != "" && (stem == verb || stem+"e" == verb || stem[:len(stem)-1] == verb && strings.HasSuffix(verb, stem[len(stem)-1:]))
}
