// Package words splits English into tokens, and knows of each what WordNet does: its parts of speech and its lemma.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Split gives the tokens of a sentence, as Normalize leaves them.
func Split(sentence string) []string {
	var tokens []string
	for chunk := range strings.FieldsSeq(plain(sentence)) {
		for rest := []rune(chunk); len(rest) > 0; {
			length := tokenLength(rest)
			tokens = appendWord(tokens, string(rest[:length]))
			rest = rest[length:]
		}
	}
	return Normalize(tokens)
}

// Normalize spells out contractions, drops a final full stop or exclamation mark, and gives the first word a capital,
// so that none of them can change a parse. The tokens that are kept stay in their places.
func Normalize(tokens []string) []string {
	for len(tokens) > 0 && strings.Trim(tokens[len(tokens)-1], ".!…") == "" {
		tokens = tokens[:len(tokens)-1]
	}
	tokens = slices.Clone(tokens)
	capitalize(tokens)
	text := strings.Join(tokens, " ")
	shouted := len(tokens) > 2 && text == strings.ToUpper(text) // and so its capitals mark no names
	for i := range tokens {
		if tokens[i] = plain(tokens[i]); shouted {
			tokens[i] = strings.ToLower(tokens[i])
		}
	}
	for i, token := range tokens {
		beforeNot := i+1 < len(tokens) && strings.EqualFold(tokens[i+1], "n't")
		tokens[i] = spelledOut(token, beforeNot)
	}
	if last := len(tokens) - 1; last >= 0 {
		tokens[last] = strings.TrimRight(tokens[last], ".") // an abbreviation's stop may be the sentence's too
	}
	capitalize(tokens)
	return tokens
}

func capitalize(tokens []string) {
	if i := First(tokens); i >= 0 {
		initial, size := utf8.DecodeRuneInString(tokens[i])
		tokens[i] = string(unicode.ToUpper(initial)) + tokens[i][size:]
	}
}

// First is the place of the first token that has a letter or digit, or -1.
func First(tokens []string) int {
	return slices.IndexFunc(tokens, func(token string) bool { return strings.ContainsFunc(token, inWord) })
}

// plain has one form for each quotation mark, hyphen and accented letter, and nothing invisible.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf && r != '`' && r >= ' ':
			return r
		case strings.ContainsRune("’‘ʼ`´", r):
			return '\''
		case strings.ContainsRune("“”„«»", r):
			return '"'
		case r == '‐' || r == '‑':
			return '-'
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, norm.NFC.String(text))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// tokenLength measures the word, or the run of one mark, that some text without spaces starts with.
func tokenLength(text []rune) int {
	end := 1
	if !inWord(text[0]) {
		for end < len(text) && (text[0] == '\'' && unicode.IsLetter(text[end]) || text[end] == text[0] && strings.ContainsRune(".-!?*=", text[0])) {
			end++
		}
		if text[0] == '\'' && !isClitic(string(text[:end])) {
			return 1
		}
		return end
	}
	for end < len(text) && (inWord(text[end]) || end+1 < len(text) && joins(text[end-1], text[end], text[end+1])) {
		end++
	}
	if end < len(text) && text[end] == '.' && isAbbreviation(string(text[:end])) {
		end++
	}
	return end
}

// joins reports that a mark between two characters is part of a word, as in t-shirt, o'clock, U.S and 1,000.
func joins(before, mark, after rune) bool {
	if unicode.IsDigit(before) && unicode.IsDigit(after) && strings.ContainsRune(",:/", mark) {
		return true
	}
	return inWord(after) && strings.ContainsRune("-'._&@", mark)
}

func isAbbreviation(word string) bool {
	switch strings.ToLower(word) {
	case "mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "inc", "corp", "co", "ltd", "vs", "etc", "gen", "gov", "sen", "rev",
		"jan", "feb", "aug", "sept", "oct", "nov", "dec", "ph.d":
		return true
	}
	last := len(word) - 1
	return unicode.IsLetter(rune(word[last])) && (last == 0 || word[last-1] == '.')
}

func isClitic(word string) bool {
	switch strings.ToLower(word) {
	case "n't", "'s", "'m", "'re", "'ve", "'ll", "'d":
		return true
	}
	return false
}

// appendWord takes clitics off the end of a word.
func appendWord(tokens []string, word string) []string {
	switch strings.ToLower(word) {
	case "cannot":
		return append(tokens, word[:len(word)-3], "n't")
	case "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "hasnt", "havent", "hadnt", "couldnt", "shouldnt", "wouldnt":
		return append(tokens, word[:len(word)-2], "n't")
	}
	for cut := len(word) - 2; cut >= max(1, len(word)-3); cut-- {
		if isClitic(word[cut:]) {
			return append(appendWord(tokens, word[:cut]), word[cut:])
		}
	}
	return append(tokens, word)
}

// spelledOut leaves 's and 'd, each of which stands for several words.
func spelledOut(token string, beforeNot bool) string {
	switch lower := strings.ToLower(token); {
	case lower == "n't":
		return "not"
	case lower == "'m":
		return "am"
	case lower == "'re":
		return "are"
	case lower == "'ve":
		return "have"
	case lower == "'ll", lower == "wo" && beforeNot:
		return "will"
	case lower == "ca" && beforeNot:
		return "can"
	case lower == "sha" && beforeNot:
		return "shall"
	case lower == "ai" && beforeNot:
		return "is"
	}
	return token
}
