package tokens

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// addedToken is text that stands for one id wherever it occurs, such as [SEP].
type addedToken struct {
	ID             int32
	Content        string
	SingleWord     bool `json:"single_word"`
	LStrip, RStrip bool // it swallows the space on that side
	Normalized     bool
}

// addedTokens is indexed by first byte, with the longest token first.
type addedTokens [256][]addedToken

func (a *addedTokens) add(token addedToken) {
	if token.Content == "" {
		return
	}
	list := &a[token.Content[0]]
	at, _ := slices.BinarySearchFunc(*list, token, func(x, y addedToken) int { return len(y.Content) - len(x.Content) })
	*list = slices.Insert(*list, at, token)
}

// split passes on the added tokens and the text between them, in order, until told false. It then returns false.
func (a *addedTokens) split(text string, added func(int32) bool, plain func(string) bool) bool {
	done := 0
	for at := 0; at < len(text); {
		candidates := a[text[at]]
		found := slices.IndexFunc(candidates, func(t addedToken) bool { return strings.HasPrefix(text[at:], t.Content) })
		if found < 0 {
			at++
			continue
		}
		token, start := candidates[found], at
		at += len(token.Content)
		if token.SingleWord && touchesWord(text[:start], text[at:]) {
			continue
		}
		before := text[done:start]
		if token.LStrip {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if token.RStrip {
			at += prefixLength(text[at:], unicode.IsSpace)
		}
		if before != "" && !plain(before) || !added(token.ID) {
			return false
		}
		done = at
	}
	return done == len(text) || plain(text[done:])
}

func touchesWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	inWord := func(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Pc) }
	return inWord(last) || inWord(next)
}

// prefixLength is the number of bytes before the first character that fails the test.
func prefixLength(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}
