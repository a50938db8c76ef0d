package entail

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/lexicon"
)

type (
	// Knowledge relates words: Relate(a, b)[Hypernym] says that b is a hypernym of a. It is safe for concurrent use.
	Knowledge = lexicon.Knowledge
	// Word is a lemma in lower case, with "_" between its words, and its class if that is known.
	Word = lexicon.Word
	// Class is a part of speech.
	Class = lexicon.Class
	// Relation is what one word is to another.
	Relation = lexicon.Relation
	// Link is the probability and source of one relation between two words. It is zero if there is none.
	Link = lexicon.Link
	// Links has a link for each relation.
	Links = lexicon.Links
)

// The relations.
const (
	Synonym  = lexicon.Synonym
	Hypernym = lexicon.Hypernym
	Hyponym  = lexicon.Hyponym
	Antonym  = lexicon.Antonym
	Derived  = lexicon.Derived
)

// The classes.
const (
	AnyClass  = lexicon.AnyClass
	Noun      = lexicon.Noun
	Verb      = lexicon.Verb
	Adjective = lexicon.Adjective
	Adverb    = lexicon.Adverb
)

// LemmaOf spells a name as a lemma: "Hot dog" is hot_dog.
func LemmaOf(name string) string { return lexicon.LemmaOf(name) }

// OpenKnowledge takes none, which gives nil; search, embedding or both, for the built-in lexicon; or the path of a
// lexicon or of any other model. A lexicon is used as by both, unless its path follows "search:" or "embedding:".
// Meanings say which relations of a model are synonym, hypernym, hyponym, antonym or derived; one that has such a
// name needs no entry. A file stays open as long as the process runs.
func OpenKnowledge(name string, meanings map[string]string) (Knowledge, error) {
	ways := map[string]func(*lexicon.Lexicon) Knowledge{
		"search": (*lexicon.Lexicon).Search, "embedding": (*lexicon.Lexicon).Embedding, "both": (*lexicon.Lexicon).Both,
	}
	prefix, path, hasPath := strings.Cut(name, ":")
	way, open := ways[prefix], lexicon.Default
	switch {
	case way != nil && hasPath:
		open = func() (*lexicon.Lexicon, error) { return lexicon.Open(path) }
	case way != nil || name == "none":
	case lexicon.IsLexicon(name):
		way, open = ways["both"], func() (*lexicon.Lexicon, error) { return lexicon.Open(name) }
	default:
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
			return nil, &lacuna.OptionError{Message: fmt.Sprintf("--knowledge is %q; use none, search, embedding, both, or the path of a lexicon or a model", name)}
		}
		return openModelKnowledge(name, meanings)
	}
	if len(meanings) > 0 {
		return nil, &lacuna.OptionError{Message: "--meaning is for the relations of a model from lacuna train; give that with --knowledge"}
	}
	if way == nil {
		return nil, nil
	}
	l, err := open()
	if err != nil {
		return nil, err
	}
	return way(l), nil
}
