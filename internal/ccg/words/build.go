package words

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// NewDictionary takes the lemmas of one word, and those of two that are not names.
func NewDictionary(net *wordnet.WordNet) *Dictionary {
	entries := map[int64]Entry{}
	for _, class := range wordnet.Classes {
		for lemma, senses := range net.Senses[class] {
			joints := strings.Count(lemma, "_")
			if joints > 1 || joints == 1 && hasCapital(net, lemma, senses[0]) {
				continue
			}
			entry := entries[key(lemma)]
			entry.describe(net, lemma, class, senses)
			entries[key(lemma)] = entry
		}
	}
	d := &Dictionary{Keys: slices.Sorted(maps.Keys(entries))}
	for _, k := range d.Keys {
		entry := entries[k]
		d.Entries = append(d.Entries, entry[:]...)
	}
	d.addIrregular(net)
	return d
}

func hasCapital(net *wordnet.WordNet, lemma string, sense wordnet.Sense) bool {
	return net.Synsets[sense.Synset].Member(lemma).Written != lemma
}

func (e *Entry) describe(net *wordnet.WordNet, lemma string, class wordnet.Class, senses []wordnet.Sense) {
	count := 0
	for _, sense := range senses {
		count += sense.Count
	}
	e[frequencies+class-wordnet.Noun] = byte(1 + bits.Len(uint(count)))
	first := &net.Synsets[senses[0].Synset]
	switch class {
	case wordnet.Noun:
		e[nounFile] = byte(first.File)
		if i := slices.IndexFunc(senses, func(s wordnet.Sense) bool { return hasCapital(net, lemma, s) }); i >= 0 {
			e[nameShare] = byte(2 - min(i, 1))
		}
	case wordnet.Verb:
		e[verbFile] = byte(first.File)
		var all uint16
		for _, sense := range senses {
			all |= complements(&net.Synsets[sense.Synset], lemma)
		}
		binary.LittleEndian.PutUint16(e[usualFrames:], complements(first, lemma))
		binary.LittleEndian.PutUint16(e[allFrames:], all)
	}
}

// complements groups WordNet's frames by the category that they call for.
func complements(synset *wordnet.Synset, lemma string) (kinds uint16) {
	groups := [][]int{
		{1, 2, 3, 23},                // nothing
		{8, 9, 10, 11},               // an object
		{14},                         // two objects
		{4, 12, 13, 22, 27},          // a preposition
		{15, 16, 17, 18, 19, 20, 21}, // an object and a preposition
		{30, 31},
		{6, 7},   // an adjective
		{5},      // an object and an adjective
		{26, 34}, // a clause
		{29},
		{28, 32, 35}, // an infinitive
		{24, 25},     // an object and an infinitive
		{33},         // a gerund
	}
	for _, frame := range synset.Frames {
		kind := slices.IndexFunc(groups, func(group []int) bool { return slices.Contains(group, frame.Number) })
		if kind >= 0 && (frame.Member == wordnet.Whole || synset.Members[frame.Member].Lemma == lemma) {
			kinds |= 1 << kind
		}
	}
	return kinds
}

// addIrregular keeps the most frequent lemma of each form.
func (d *Dictionary) addIrregular(net *wordnet.WordNet) {
	for _, class := range wordnet.Classes {
		for _, form := range slices.Sorted(maps.Keys(net.Exceptions[class])) {
			if strings.Contains(form, "_") {
				continue
			}
			lemma := slices.MaxFunc(net.Exceptions[class][form], func(a, b string) int {
				return d.Entry(a).Frequency(class) - d.Entry(b).Frequency(class)
			})
			id, base := d.Irregular.Add(irregularKey(form, class)), d.Irregular.Add(lemma)
			d.Bases = append(d.Bases, make([]int32, d.Irregular.Len()-len(d.Bases))...)
			d.Bases[id] = base
		}
	}
}
