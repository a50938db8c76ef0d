package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/train"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// tokens is the words of a text, in lower case.
func tokens(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
}

// definition is a gloss without its examples.
func definition(s *wordnet.Synset) string {
	text, _, _ := strings.Cut(s.Gloss, `"`)
	return text
}

// stems is what a word may be without a suffix: hiking from hike, running from run, and tried from try.
func stems(word, suffix string) []string {
	const shortest = 2
	stem, found := strings.CutSuffix(word, suffix)
	if !found || len(stem) < shortest {
		return nil
	}
	list := []string{stem + "e", stem}
	if suffix == "s" {
		return list[1:]
	}
	switch last := len(stem) - 1; stem[last] {
	case stem[last-1]:
		list = append(list, stem[:last])
	case 'i':
		list = append(list, stem[:last]+"y")
	}
	return list
}

// lemmatiser guesses without a word's class, which is good enough for counting.
type lemmatiser struct {
	wordnet *wordnet.WordNet
	known   func(lemma string) bool
}

func (l lemmatiser) lemma(word string) string {
	if l.known(word) {
		return word
	}
	for _, class := range wordnet.Classes {
		if lemmas := l.wordnet.Exceptions[class][word]; len(lemmas) > 0 {
			return lemmas[0]
		}
	}
	for _, suffix := range []string{"s", "es", "ed", "ing"} {
		stems := stems(word, suffix)
		if i := slices.IndexFunc(stems, l.known); i >= 0 {
			return stems[i]
		}
	}
	return word
}

// appendSentence adds those words of a text that have an id.
func (l lemmatiser) appendSentence(prose []int32, text string, ids *graph.Names) []int32 {
	for _, word := range tokens(text) {
		if id, ok := ids.ID(l.lemma(word)); ok {
			prose = append(prose, id)
		}
	}
	return append(prose, train.Break)
}

// glosses is WordNet as a corpus. Each lemma stands before its definition, so that those words are its context.
func (l lemmatiser) glosses(ids *graph.Names) (prose []int32) {
	for i := range l.wordnet.Synsets {
		s := &l.wordnet.Synsets[i]
		for _, m := range s.Members {
			if id, ok := ids.ID(m.Lemma); ok {
				prose = l.appendSentence(append(prose, id), definition(s), ids)
			}
		}
		for example := range strings.SplitSeq(s.Gloss[len(definition(s)):], ";") {
			prose = l.appendSentence(prose, example, ids)
		}
	}
	return prose
}

// usage counts each lemma in the tagged corpus and in the glosses. The glosses bring in everyday words that the
// corpus, which is old and small, happens to lack.
func (l lemmatiser) usage() map[string]int {
	counts := map[string]int{}
	for _, s := range l.wordnet.Synsets {
		for _, m := range s.Members {
			counts[m.Lemma] += m.Count
		}
		for _, word := range tokens(s.Gloss) {
			counts[l.lemma(word)]++
		}
	}
	return counts
}

// LemmasIn lists the words of a text that the lexicon has, as lemmas. A form such as "playing", which is a lemma
// itself, brings its verb too.
func (l lemmatiser) LemmasIn(text string) (lemmas []string) {
	verbs := lemmatiser{l.wordnet, func(lemma string) bool { return l.wordnet.Senses[Verb][lemma] != nil }}
	for _, word := range tokens(text) {
		for _, lemma := range slices.Compact([]string{l.lemma(word), verbs.lemma(word)}) {
			if l.known(lemma) {
				lemmas = append(lemmas, lemma)
			}
		}
	}
	return lemmas
}
