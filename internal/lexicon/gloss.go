package lexicon

import (
	"regexp"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// tieRegisters makes "an informal term for a father" a synonym of father, where WordNet has it only as a kind of father.
// That must be the word's commonest sense: a man is a guy, but no cat.
func (d *draft) tieRegisters(w *wordnet.WordNet) {
	pattern := regexp.MustCompile(`^(?:an? )?(?:informal|polite|slang|colloquial|familiar|another) (?:term|name|word)s? for (?:an? |any |the )?(?:[a-z]+ or )?([a-z]+)\s*(?:;|$)`)
	for i := range w.Synsets {
		s := &w.Synsets[i]
		match := pattern.FindStringSubmatch(definition(s))
		if match == nil || s.Class != Noun || w.Senses[Noun][match[1]] == nil {
			continue
		}
		for _, m := range s.Members {
			if word := (Word{m.Lemma, Noun}); m.Lemma != match[1] && rarityOf(w, word, int32(i)) == 0 {
				d.tie(Triple{word, Synonym, Word{match[1], Noun}}, 1)
			}
		}
	}
}

// tieDeeds puts a noun for something done or felt under the verb that its definition turns on: a nap is "sleeping for
// a short period", and fun is "activities that are enjoyable". A proof then takes "have fun" to "enjoy".
func (d *draft) tieDeeds(w *wordnet.WordNet) {
	const acts, events, feelings = 4, 11, 12 // lexicographer's files
	const trust = 0.7                        // a definition may say more than its first verb
	pattern := regexp.MustCompile(`^(?:the act(?:ivity)? of )?([a-z]+ing) |^[a-z]+ that (?:is|are) ([a-z]+able)\b`)
	for i := range w.Synsets {
		s := &w.Synsets[i]
		if s.File != acts && s.File != events && s.File != feelings {
			continue
		}
		match := pattern.FindStringSubmatch(definition(s))
		if match == nil {
			continue
		}
		for _, verb := range append(stems(match[1], "ing"), stems(match[2], "able")...) {
			if w.Senses[Verb][verb] == nil {
				continue
			}
			for _, m := range s.Members {
				if noun := (Word{m.Lemma, Noun}); m.Lemma != verb {
					d.tie(Triple{noun, Hypernym, Word{verb, Verb}}, trust*likelihood(specificWeight*rarityOf(w, noun, int32(i))))
				}
			}
			break
		}
	}
}
