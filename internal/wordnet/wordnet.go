// Package wordnet reads WordNet's own files: data.*, index.*, *.exc and cntlist.rev.
package wordnet

import (
	"cmp"
	"os"
)

// Class is a part of speech.
type Class uint8

// The classes. The zero value stands for any of them.
const (
	AnyClass Class = iota
	Noun
	Verb
	Adjective
	Adverb
)

// Classes lists the four that WordNet has.
var Classes = [...]Class{Noun, Verb, Adjective, Adverb}

func (c Class) String() string { return [...]string{"any", "noun", "verb", "adjective", "adverb"}[c] }

// Some of the symbols of pointers; wninput(5WN) has them all.
const (
	Antonym          = "!"
	Hypernym         = "@"
	InstanceHypernym = "@i"
	Hyponym          = "~"
	Derived          = "+"
	Pertainym        = `\` // from an adjective to its noun, or from an adverb to its adjective
	SimilarTo        = "&"
	AlsoSee          = "^"
	VerbGroup        = "$"
)

// Whole stands for all the lemmas of a synset, where the place of one is expected.
const Whole = -1

// WordNet is the whole database. Lemmas are in lower case, with "_" between words.
type WordNet struct {
	Synsets    []Synset                        // nouns, verbs, adjectives and adverbs, each in file order
	Senses     [Adverb + 1]map[string][]Sense  // by class and lemma, the most usual first
	Exceptions [Adverb + 1]map[string][]string // by class: the lemmas of an irregular form
}

// Synset is one meaning.
type Synset struct {
	Class     Class
	Satellite bool // an adjective that hangs on the one it is similar to
	File      int  // the lexicographer's, as numbered in lexnames(5WN): 5 is noun.animal
	Members   []Member
	Pointers  []Pointer
	Frames    []Frame
	Gloss     string // the definition, and then any examples in quotes
}

// Member is a lemma in a synset.
type Member struct {
	Lemma    string
	Written  string // with its capitals
	Position string // of an adjective: "a" before its noun, "p" as a predicate, "ip" after its noun, or empty
	Count    int    // how often the tagged corpus has it in this sense
	lexID    int
}

// Pointer leads to another synset, or from a member to one of another synset.
type Pointer struct {
	Symbol   string
	Target   int32 // among the synsets
	From, To int   // places among the members, or Whole
}

// Frame is a pattern that a verb fits, as numbered in wninput(5WN): 8 is "Somebody ----s something".
type Frame struct {
	Number int
	Member int // or Whole
}

// Sense is one meaning of a lemma.
type Sense struct {
	Synset int32
	Count  int // in the tagged corpus
}

// Folder is where WordNet usually is: $WNSEARCHDIR, or else where Debian's wordnet-base puts it.
func Folder() string { return cmp.Or(os.Getenv("WNSEARCHDIR"), "/usr/share/wordnet") }

// Member finds a lemma in the synset, or gives nil.
func (s *Synset) Member(lemma string) *Member {
	for i := range s.Members {
		if s.Members[i].Lemma == lemma {
			return &s.Members[i]
		}
	}
	return nil
}
