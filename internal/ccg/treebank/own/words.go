package own

import "strings"

type vocabulary struct {
	classes   map[string][]string
	irregular map[[2]string]string // by lemma and tag
}

// readVocabulary reads the classes of words. An entry named by tags, such as VBD/VBN, lists irregular forms instead.
func readVocabulary() vocabulary {
	v := vocabulary{classes: map[string][]string{}, irregular: map[[2]string]string{}}
	for _, entry := range readEntries("words.txt") {
		for word := range strings.FieldsSeq(entry.text) {
			forms := strings.Split(word, "/")
			if len(forms) == 1 {
				v.classes[entry.name] = append(v.classes[entry.name], word)
				continue
			}
			for i, tag := range strings.Split(entry.name, "/") {
				v.irregular[[2]string{forms[0], tag}] = forms[min(i+1, len(forms)-1)]
			}
		}
	}
	return v
}

func (v vocabulary) inflect(lemma, tag string) string {
	if form, ok := v.irregular[[2]string{lemma, tag}]; ok {
		return form
	}
	switch tag {
	case "NNS", "VBZ":
		return withS(lemma)
	case "VBG":
		return withEnding(lemma, "ing")
	case "VBD", "VBN":
		return withEnding(lemma, "ed")
	case "JJR", "RBR":
		return withEnding(lemma, "er")
	case "JJS":
		return withEnding(lemma, "est")
	}
	return lemma
}

func withS(lemma string) string {
	if endsInConsonantY(lemma) {
		return lemma[:len(lemma)-1] + "ies"
	}
	for _, hiss := range []string{"s", "x", "z", "ch", "sh"} {
		if strings.HasSuffix(lemma, hiss) {
			return lemma + "es"
		}
	}
	return lemma + "s"
}

func withEnding(lemma, ending string) string {
	stem, last := lemma[:len(lemma)-1], lemma[len(lemma)-1:]
	switch {
	case last == "e" && (ending != "ing" || !strings.HasSuffix(stem, "e")):
		return stem + ending
	case endsInConsonantY(lemma) && ending != "ing":
		return stem + "i" + ending
	case strings.IndexAny(lemma, "aeiou") == len(lemma)-2 && !strings.Contains("aeiouwxy", last): // one short syllable
		return lemma + last + ending
	}
	return lemma + ending
}

func endsInConsonantY(word string) bool {
	return strings.HasSuffix(word, "y") && !strings.ContainsAny(word[len(word)-2:], "aeiou")
}

func startsWithVowel(word string) bool {
	return strings.ContainsAny(word[:1], "aeiou") && !strings.HasPrefix(word, "uni") && !strings.HasPrefix(word, "eu") ||
		word == "hour" || word == "honest"
}
