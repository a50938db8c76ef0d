package logic

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a name, or the usual spelling of a sign.
type token struct {
	sign, name string
	start      int
}

// signs has the longer of two spellings that start alike first.
var signs = [][2]string{
	{"(", "("}, {")", ")"}, {",", ","}, {"&", "&"}, {".", "."}, {`/\`, "&"}, {`\/`, "|"}, {`\`, `\`}, {"<->", "<->"}, {"<=>", "<->"}, {"->", "->"},
	{"=>", "->"}, {"==", "="}, {"=", "="}, {"!=", "!="}, {"-", "-"}, {"!", "-"}, {"~", "-"}, {"|", "|"}, {"^", "&"},
	{"λ", `\`}, {"∀", "all"}, {"∃", "exists"}, {"¬", "-"}, {"−", "-"}, {"∧", "&"}, {"∨", "|"}, {"→", "->"}, {"↔", "<->"}, {"≠", "!="},
}

func signOfWord(word string) string {
	switch word {
	case "all", "forall":
		return "all"
	case "exists", "exist", "some":
		return "exists"
	case "not":
		return "-"
	case "and":
		return "&"
	case "or":
		return "|"
	case "implies":
		return "->"
	case "iff":
		return "<->"
	}
	return ""
}

const end = "the end"

// scan is the token at or after a position, and the position after it.
func scan(text string, at int) (token, int) {
	rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
	at = len(text) - len(rest)
	if rest == "" {
		return token{sign: end, start: at}, at
	}
	if spelling, sign := signAt(rest); sign != "" {
		return token{sign: sign, start: at}, at + len(spelling)
	}
	name := rest[:nameLength(rest)]
	return token{sign: signOfWord(name), name: name, start: at}, at + len(name)
}

func signAt(text string) (spelling, sign string) {
	for _, s := range signs {
		if text[0] == s[0][0] && strings.HasPrefix(text, s[0]) {
			return s[0], s[1]
		}
	}
	return "", ""
}

// nameLength lets a name hold a hyphen, and a word hold a full stop, before a letter or a digit: _ice-cream, _3.5.
func nameLength(text string) int {
	for i, c := range text {
		if isAlphanumeric(c) || c == '_' {
			continue
		}
		if c == '-' || c == '.' && text[0] == '_' {
			if next, _ := utf8.DecodeRuneInString(text[i+1:]); isAlphanumeric(next) {
				continue
			}
		}
		if _, sign := signAt(text[i:]); sign != "" || unicode.IsSpace(c) {
			return i
		}
	}
	return len(text)
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// Word is the name of the constant for a word: _dog. What could not be read back as part of a name becomes "_".
func Word(word string) string {
	name := "_" + norm.NFC.String(word)
	for n := nameLength(name); n < len(name); n = nameLength(name) {
		_, size := utf8.DecodeRuneInString(name[n:])
		name = name[:n] + "_" + name[n+size:]
	}
	return name
}

// WordOf is the word that a constant's name stands for.
func WordOf(name string) string { return strings.TrimPrefix(name, "_") }
