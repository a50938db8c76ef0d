// Package lexicon says how two words are related: by exact search in WordNet, by a learned embedding, or by both.
package lexicon

import (
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// Relation is what one word is to another.
type Relation uint8

// The relations.
const (
	Synonym Relation = iota
	Hypernym
	Hyponym
	Antonym
	Derived // sandy and sand, either way round
)

// Relations is how many there are.
const Relations = 5

func (r Relation) String() string {
	return [Relations]string{"synonym", "hypernym", "hyponym", "antonym", "derived"}[r]
}

// Converse is the relation that holds the other way round.
func (r Relation) Converse() Relation {
	return [Relations]Relation{Synonym, Hyponym, Hypernym, Antonym, Derived}[r]
}

// RelationNamed undoes String. It forgives capitals and a plural.
func RelationNamed(name string) (Relation, bool) {
	for r := range Relation(Relations) {
		if r.String() == strings.TrimSuffix(strings.ToLower(name), "s") {
			return r, true
		}
	}
	return 0, false
}

// Class is a part of speech.
type Class = wordnet.Class

// The classes.
const (
	AnyClass  = wordnet.AnyClass
	Noun      = wordnet.Noun
	Verb      = wordnet.Verb
	Adjective = wordnet.Adjective
	Adverb    = wordnet.Adverb
)

// Word is a lemma in lower case, with "_" between its words if it has several.
type Word struct {
	Lemma string
	Class Class
}

// LemmaOf spells a name as a lemma: "Hot dog" is hot_dog.
func LemmaOf(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(facts.Clean(name))), "_")
}

// Link is the belief in one relation between two words. It is zero if there is none.
type Link struct {
	Probability float32
	Source      string // "wordnet", "embedding", "verbocean", or the name of a file
}

// Links has a link for each relation.
type Links [Relations]Link

// Offer keeps the likelier of the link and the one that is there.
func (l *Links) Offer(r Relation, probability float32, source string) {
	if probability > l[r].Probability {
		l[r] = Link{probability, source}
	}
}

// Knowledge relates words, alike from either end. Relate(a, b)[Hypernym] says that b is a hypernym of a, as with hike and walk. It is safe
// for concurrent use, and a lexicon's allocates nothing.
type Knowledge interface {
	Relate(a, b Word) Links
}

// Threshold is the usual least probability of a link that a proof may use.
const Threshold = 0.25
