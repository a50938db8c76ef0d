package lexicon

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// shortDefinition spells a synset's definition as a lemma, if it has from two to so many words, articles aside.
// What follows a semicolon is often a mere remark.
func shortDefinition(s *wordnet.Synset, most int) (lemma string, ok bool) {
	text, _, _ := strings.Cut(definition(s), ";")
	if strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && (r < 'a' || r > 'z') }) {
		return "", false
	}
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return roleOf(word) == article })
	return strings.Join(words, "_"), len(words) >= 2 && len(words) <= most
}

// tieDefinitions makes a very short definition a hypernym of what it defines: a puppy is a young dog. It is no
// synonym, since many things may be "a small bird".
func (d *draft) tieDefinitions(w *wordnet.WordNet) {
	const longest = 3
	for i := range w.Synsets {
		s := &w.Synsets[i]
		phrase, short := shortDefinition(s, longest)
		if !short || s.Class != Noun && s.Class != Verb || s.Members[0].Written != s.Members[0].Lemma {
			continue
		}
		for _, hypernym := range hypernymsIn(w, Word{phrase, s.Class}) {
			for _, m := range s.Members {
				word := Word{m.Lemma, s.Class}
				if p := likelihood(specificWeight * rarityOf(w, word, int32(i))); p >= Threshold && s.Member(hypernym) == nil {
					d.tie(Triple{word, Hypernym, Word{hypernym, s.Class}}, p)
				}
			}
		}
	}
}

// hypernymsIn is a definition as it stands and with its last word singular, unless WordNet has it as a lemma. Where
// adjectives lead to a noun it is that noun too, which WordNet's pointers may pass by: a kitten is a young domestic cat.
func hypernymsIn(w *wordnet.WordNet, definition Word) []string {
	has := func(class Class, lemma string) bool { return w.Senses[class][lemma] != nil }
	if has(definition.Class, definition.Lemma) {
		return nil
	}
	hypernyms, words := []string{definition.Lemma}, strings.Split(definition.Lemma, "_")
	before, last := words[:len(words)-1], words[len(words)-1]
	if !has(Noun, last) && has(Noun, strings.TrimSuffix(last, "s")) {
		return append(hypernyms, strings.TrimSuffix(definition.Lemma, "s"))
	}
	noAdjective := func(word string) bool {
		return roleOf(word) != content || !has(Adjective, word) || strings.HasSuffix(word, "ing")
	}
	if definition.Class == Noun && has(Noun, last) && !has(Adjective, last) && !slices.ContainsFunc(before, noAdjective) {
		return append(hypernyms, last)
	}
	return hypernyms
}
