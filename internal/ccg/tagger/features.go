package tagger

import (
	"math/bits"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// A feature's name starts with a letter for its kind. These name a word or lemma, and training often hides them.
const wordFeature, lemmaFeature = 'w', 'l'

// convertedFeature marks the tokens of sentences whose categories follow other conventions than the ones to predict.
const convertedFeature = "converted"

// describer hands the features of a sentence's tokens to a function, which must not keep them.
type describer struct {
	dictionary *words.Dictionary
	emit       func(feature []byte)
	name       []byte
}

func (d *describer) feature(kind byte, text string, numbers ...int) {
	d.name = append(append(d.name[:0], kind), text...)
	for _, number := range numbers {
		d.name = append(d.name, byte('0'+number))
	}
	d.emit(d.name)
}

// sentence calls done after the features of each token.
func (d *describer) sentence(tokens []string, done func()) {
	first := words.First(tokens)
	var previous [wordnet.Adverb + 1]words.Reading
	var previousWord string
	for i, token := range tokens {
		word := strings.ToLower(token)
		d.spelling(token, word, i == first)
		readings := d.readings(word)
		if i > 0 {
			d.pair(previousWord, previous[wordnet.Verb].Lemma, word, readings[wordnet.Noun].Lemma)
		}
		previous, previousWord = readings, word
		done()
	}
}

func (d *describer) spelling(token, word string, first bool) {
	d.feature(wordFeature, word)
	for length := 1; length <= min(4, len(word)-1); length++ {
		d.feature('s', word[len(word)-length:])
	}
	if len(word) > 4 {
		d.feature('p', word[:2])
	}
	d.name = append(d.name[:0], 'c')
	if first {
		d.name[0] = 'C' // its capital says nothing
	}
	for _, r := range token {
		if shape := shapeOf(r); len(d.name) < 5 && d.name[len(d.name)-1] != shape {
			d.name = append(d.name, shape)
		}
	}
	d.emit(d.name)
}

func shapeOf(r rune) byte {
	switch {
	case unicode.IsUpper(r):
		return 'X'
	case unicode.IsLetter(r):
		return 'x'
	case unicode.IsDigit(r):
		return '9'
	case r == '-':
		return '-'
	}
	return '.'
}

// readings describes the word as each part of speech that WordNet allows; failing any, its part after a hyphen.
func (d *describer) readings(word string) (readings [wordnet.Adverb + 1]words.Reading) {
	highest := 0
	for _, class := range wordnet.Classes {
		readings[class] = d.dictionary.Read(word, class)
		highest = max(highest, readings[class].Entry.Frequency(class))
	}
	if hyphen := strings.LastIndexByte(word, '-'); highest == 0 && hyphen > 0 && hyphen < len(word)-1 {
		return d.readings(word[hyphen+1:])
	}
	d.feature('f', "", highest/2+highest%2)
	for _, class := range wordnet.Classes {
		r := readings[class]
		frequency := r.Entry.Frequency(class)
		if frequency == 0 {
			continue
		}
		d.feature('r', r.Ending, int(class), min(highest-frequency, 5))
		d.feature('e', r.Ending, int(class))
		switch class {
		case wordnet.Noun:
			d.feature(lemmaFeature, r.Lemma, int(class))
			d.feature('n', "", r.Entry.NounFile())
			d.feature('N', "", r.Entry.Name())
		case wordnet.Verb:
			d.feature(lemmaFeature, r.Lemma, int(class))
			d.feature('v', "", r.Entry.VerbFile())
			usual, all := r.Entry.Frames()
			d.frames('u', usual)
			d.frames('a', all)
		}
		if r.Ending != "" { // building is a noun of its own, and tired an adjective
			if own := d.dictionary.Entry(word).Frequency(class); own > 0 {
				d.feature('o', "", int(class))
			}
		}
	}
	return readings
}

func (d *describer) frames(kind byte, set uint16) {
	for ; set != 0; set &= set - 1 {
		d.feature(kind, "", bits.TrailingZeros16(set))
	}
}

// pair says whether WordNet has a word together with the one before, as a compound or a verb with its particle.
func (d *describer) pair(previous, previousVerb, word, noun string) {
	compound, phrasal := d.dictionary.Entry(previous+"_"+noun), d.dictionary.Entry(previousVerb+"_"+word)
	for _, class := range wordnet.Classes {
		entry := compound
		if class == wordnet.Verb {
			entry = phrasal
		}
		if entry.Frequency(class) > 0 {
			d.feature('2', "", int(class))
		}
	}
}
