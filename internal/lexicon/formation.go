package lexicon

import (
	"slices"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// tieFormations links adjectives to the words that they are made from, where WordNet has no pointer: wooded to wood.
// Spelling alone would also link wicked to wick, so the definition of one must use the other.
func (d *draft) tieFormations(w *wordnet.WordNet) {
	for lemma := range w.Senses[Adjective] {
		adjective := Word{lemma, Adjective}
		for _, suffix := range []string{"ed", "ing", "y", "en", "ish", "ful", "ous"} {
			for _, stem := range stems(lemma, suffix) {
				for _, base := range []Word{{stem, Noun}, {stem, Verb}} {
					const shortest = 3
					if len(stem) < shortest || w.Senses[base.Class][stem] == nil {
						continue
					}
					if rarity := min(rarityOfUse(w, adjective, stem), rarityOfUse(w, base, lemma)); rarity != unrelated {
						d.tie(Triple{adjective, Derived, base}, likelihood(equalWeight*rarity))
					}
				}
			}
		}
	}
}

// rarityOfUse is that of the commonest sense of a word whose definition uses a lemma.
func rarityOfUse(w *wordnet.WordNet, word Word, lemma string) int {
	for _, s := range w.Senses[word.Class][word.Lemma] {
		if words := tokens(definition(&w.Synsets[s.Synset])); slices.Contains(words, lemma) || slices.Contains(words, lemma+"s") {
			return rarityOf(w, word, s.Synset)
		}
	}
	return unrelated
}
