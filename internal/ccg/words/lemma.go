package words

import (
	"strings"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// Reading is a word as a form of some lemma.
type Reading struct {
	Lemma  string
	Ending string // empty for the lemma itself, "*" for an irregular form, or else s, ed, ing, er or est
	Entry  Entry
}

// Read finds the likeliest lemma of a class that a word in lower case is a form of. Its entry is zero if there is none.
func (d *Dictionary) Read(word string, class wordnet.Class) Reading {
	own, inflected := Reading{Lemma: word, Entry: d.Entry(word)}, d.inflected(word, class)
	if inflected.Entry.Frequency(class) >= max(1, own.Entry.Frequency(class)) {
		return inflected
	}
	if own.Entry.Frequency(class) == 0 {
		return Reading{Lemma: word}
	}
	return own
}

// inflected takes the word for an inflected form.
func (d *Dictionary) inflected(word string, class wordnet.Class) (best Reading) {
	ending := endingOf(word, class)
	if lemma, found := d.irregular(word, class); found {
		if lemma == word {
			ending = ""
		} else if ending == "" {
			ending = "*"
		}
		return Reading{lemma, ending, d.Entry(lemma)}
	}
	if ending == "" {
		return best
	}
	for _, stem := range stems(word, ending) {
		entry := d.Entry(stem)
		if entry.Frequency(class) > best.Entry.Frequency(class) {
			best = Reading{stem, ending, entry}
			if ending != "s" && doubles(strings.TrimSuffix(word, ending)) {
				break // hoping is not from hop, however common that is
			}
		}
	}
	return best
}

func endingOf(word string, class wordnet.Class) string {
	endings := [...][3]string{wordnet.Noun: {"s", "men"}, wordnet.Verb: {"s", "ed", "ing"}, wordnet.Adjective: {"er", "est"}, wordnet.Adverb: {"er", "est"}}
	for _, ending := range endings[class] {
		if ending != "" && strings.HasSuffix(word, ending) && (len(word) > len(ending)+1 || ending == "men") && !strings.HasSuffix(word, "ss") {
			return strings.Replace(ending, "men", "s", 1)
		}
	}
	return ""
}

// stems lists what a word may be without its ending, the one that the spelling suggests first.
func stems(word, ending string) []string {
	stem := strings.TrimSuffix(word, ending)
	short := stem[:len(stem)-1]
	switch {
	case ending == "s" && strings.HasSuffix(word, "men"):
		return []string{strings.TrimSuffix(word, "men") + "man"}
	case ending == "s" && strings.HasSuffix(stem, "ie"):
		return []string{strings.TrimSuffix(stem, "ie") + "y", stem}
	case ending == "s" && endsWith(stem, "sse", "xe", "zze", "che", "she"):
		return []string{short, stem}
	case ending == "s" && endsWith(stem, "se", "ze", "oe"):
		return []string{stem, short}
	case ending == "s":
		return []string{stem}
	case ending != "ing" && strings.HasSuffix(stem, "i"):
		return []string{short + "y", stem + "e", stem}
	case endsWith(stem, "bb", "dd", "gg", "mm", "nn", "pp", "rr", "tt"):
		return []string{short, stem, stem + "e"}
	case doubles(stem) || endsWith(stem, "v", "iz", "is", "c", "u", "at", "dg", "bl", "dl", "gl", "kl", "pl", "tl", "zl"):
		return []string{stem + "e", stem}
	}
	return []string{stem, stem + "e"}
}

func endsWith(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// doubles reports that a stem has one vowel and then one consonant, which an ending would double.
func doubles(stem string) bool {
	return len(stem) > 1 && strings.IndexAny(stem, "aeiou") == len(stem)-2 && !endsWith(stem, "a", "e", "i", "o", "u", "w", "x", "y")
}

// Lemma gives the lemma of a word with a Penn Treebank tag, in lower case.
func (d *Dictionary) Lemma(word, tag string) string {
	word = strings.ToLower(word)
	if lemma := functionLemma(word, tag); lemma != "" {
		return lemma
	}
	var class wordnet.Class
	switch tag {
	case "NNS", "NNPS":
		class = wordnet.Noun
	case "VBD", "VBG", "VBN", "VBZ":
		class = wordnet.Verb
	case "JJR", "JJS":
		class = wordnet.Adjective
	case "RBR", "RBS":
		class = wordnet.Adverb
	default:
		return word
	}
	reading := d.inflected(word, class)
	if class == wordnet.Noun { // a plural may be a lemma of its own, as clothes is
		reading = d.Read(word, class)
	}
	hyphen := strings.LastIndexByte(word, '-') + 1
	switch ending := endingOf(word, class); {
	case reading.Entry.Frequency(class) > 0:
		return reading.Lemma
	case d.Entry(word).Frequency(class) > 0:
		return word
	case hyphen > 0:
		return word[:hyphen] + d.Lemma(word[hyphen:], tag)
	case ending != "" && tag != "NNPS":
		return stems(word, ending)[0]
	}
	return word
}

func functionLemma(word, tag string) string {
	switch {
	case word == "an":
		return "a"
	case word == "n't":
		return "not"
	case word == "'" && tag == "POS":
		return "'s"
	case word == "am" && tag == "VBP", word == "are", word == "'s" && tag == "VBZ":
		return "be"
	case word == "'s" && tag == "PRP":
		return "us"
	case word == "'d" && tag == "MD":
		return "would"
	case word == "'d":
		return "have"
	case word == "more", word == "most", word == "less", word == "least":
		return word
	}
	return ""
}
