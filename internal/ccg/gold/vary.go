package gold

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// Varier puts other words of WordNet into sentences that were made from a small vocabulary. From those the tagger
// would learn the words; from these it learns what to make of rare ones and of compounds such as "diving board".
type Varier struct {
	dictionary *words.Dictionary
	rng        *rand.Rand
	lemmas     map[kind][]string // each as often as it should be drawn
}

// kind is a set of lemmas that can stand for each other.
type kind struct {
	class    wordnet.Class
	file     int // a noun's lexicographer's file, or the bits of a verb's first two frames
	compound bool
	verbal   bool // an adjective that is a participle, or a noun that is also a verb
}

// NewVarier sorts WordNet's common nouns, adjectives and verbs into kinds.
func NewVarier(net *wordnet.WordNet, dictionary *words.Dictionary, seed uint64) *Varier {
	v := &Varier{dictionary, rand.New(rand.NewPCG(seed, 1)), map[kind][]string{}}
	for _, class := range []wordnet.Class{wordnet.Noun, wordnet.Verb, wordnet.Adjective} {
		for _, lemma := range slices.Sorted(maps.Keys(net.Senses[class])) {
			entry := dictionary.Entry(lemma)
			k := kindOf(entry, class)
			k.compound = strings.Contains(lemma, "_")
			plain := !strings.ContainsFunc(lemma, func(r rune) bool { return !unicode.IsLower(r) && r != '_' && r != '-' })
			if plain && len(lemma) > 2 && entry.Name() == 0 && (class == wordnet.Noun || !k.compound) && !isClosed(lemma) {
				draws := slices.Repeat([]string{lemma}, max(0, min(3*entry.Frequency(class)-2, 12)))
				v.lemmas[k] = append(v.lemmas[k], draws...)
				if verb := dictionary.Read(lemma, wordnet.Verb); verb.Entry.Frequency(wordnet.Verb) > 1 && (verb.Ending != "") == (class == wordnet.Adjective) {
					k = kind{class: class, verbal: true}
					v.lemmas[k] = append(v.lemmas[k], draws...)
				}
			}
		}
	}
	return v
}

// isClosed reports a word that WordNet lists but that has a grammar of its own.
func isClosed(lemma string) bool {
	const closed = " have all any some each every both either neither another many much more most few less least several such same other " +
		"own only about above off out over under down through like near one two three four five six ten can may will might must there here "
	return slices.ContainsFunc(strings.Split(lemma, "_"), func(part string) bool {
		return isFunctionWord(part) || strings.Contains(closed, " "+part+" ")
	})
}

func kindOf(entry words.Entry, class wordnet.Class) kind {
	k := kind{class: class}
	switch usual, _ := entry.Frames(); class {
	case wordnet.Noun:
		k.file = entry.NounFile()
	case wordnet.Verb:
		k.file = int(usual & (words.Intransitive | words.Transitive))
	}
	return k
}

// Vary replaces some of a sentence's words. A compound becomes one token, as the PMB has them.
func (v *Varier) Vary(s treebank.Sentence) treebank.Sentence {
	const share = 0.25
	s.Tokens = slices.Clone(s.Tokens)
	for i, token := range s.Tokens {
		if s.Categories[i] == nil || v.rng.Float64() >= share || isClosed(token.Lemma) {
			continue
		}
		k := v.kindFor(token, s.Categories[i].String())
		if len(v.lemmas[k]) == 0 {
			continue
		}
		word := v.draw(k)
		if k.class == wordnet.Noun && !k.compound {
			word = v.premodified(word)
		}
		if token.Tag == "NNS" || token.Tag == "VBZ" {
			word = withS(word)
		}
		s.Tokens[i] = ccg.Token{Word: word, Tag: token.Tag}
	}
	return s
}

func (v *Varier) draw(k kind) string {
	return strings.ReplaceAll(v.lemmas[k][v.rng.IntN(len(v.lemmas[k]))], "_", " ")
}

// premodified makes the noun phrases that are most easily taken for clauses.
func (v *Varier) premodified(noun string) string {
	participle, verbLike := v.draw(kind{class: wordnet.Adjective, verbal: true}), v.draw(kind{class: wordnet.Noun, verbal: true})
	switch chance := v.rng.Float64(); {
	case chance < 0.2: // fallen leaves
		return participle + " " + noun
	case chance < 0.35: // ocean waves
		return noun + " " + verbLike
	case chance < 0.4 && strings.HasSuffix(participle, "ed"): // snow covered hills
		return verbLike + " " + participle + " " + noun
	}
	return noun
}

// kindFor is the zero kind, which has no lemmas, for a word that is to stay.
func (v *Varier) kindFor(token ccg.Token, category string) kind {
	switch present := token.Tag == "VBZ" || token.Tag == "VBP"; {
	case category == "N" && (token.Tag == "NN" || token.Tag == "NNS"):
		k := kindOf(v.dictionary.Entry(token.Lemma), wordnet.Noun)
		k.compound = v.rng.IntN(3) == 0
		return k
	case token.Tag == "JJ" && (category == "N/N" || category == `S[adj]\NP`):
		return kind{class: wordnet.Adjective}
	case present && category == `S[dcl]\NP`:
		return kind{class: wordnet.Verb, file: words.Intransitive | words.Transitive*v.rng.IntN(2)}
	case present && category == `(S[dcl]\NP)/NP` && token.Lemma != "be":
		return kind{class: wordnet.Verb, file: words.Transitive | words.Intransitive*v.rng.IntN(2)}
	}
	return kind{}
}

func withS(lemma string) string {
	switch last := lemma[len(lemma)-2:]; {
	case last == "ch" || last == "sh" || strings.ContainsAny(last[1:], "sxz"):
		return lemma + "es"
	case last[1] == 'y' && !strings.ContainsAny(last[:1], "aeiou"):
		return lemma[:len(lemma)-1] + "ies"
	}
	return lemma + "s"
}
