package text

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// class is the part that a character plays in a token. A token has the class of its first character.
type class uint8

const (
	space     class = iota
	invisible       // such as a soft hyphen: dropped, and no break in a word
	punctuation
	accent // joins the character before it
	letter
	capital
	digit
	// The classes from here on are one character a token.
	unspaced
	katakana
	hangul // Korean has spaces, but its particles are joined to names
)

func (c class) inWord() bool { return accent <= c && c <= digit }

// char is what the tokeniser needs to know of a character.
type char struct {
	form  rune // in lower case, at its usual width, and with one kind of quote and dash for all
	class class
}

var plainMarks = map[rune]rune{
	'‘': '\'', '’': '\'', '‚': '\'', '‛': '\'', '′': '\'', '`': '\'', '´': '\'', 'ʼ': '\'', '‹': '\'', '›': '\'',
	'“': '"', '”': '"', '„': '"', '‟': '"', '″': '"', '«': '"', '»': '"',
	'‐': '-', '‑': '-', '‒': '-', '–': '-', '—': '-', '―': '-', '−': '-',
}

func describe(r rune) char {
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		r = folded
	}
	if composed := norm.NFC.String(string(r)); utf8.RuneCountInString(composed) == 1 {
		r, _ = utf8.DecodeRuneInString(composed)
	}
	if plain, ok := plainMarks[r]; ok {
		r = plain
	}
	return char{unicode.ToLower(r), classOf(r)}
}

func classOf(r rune) class {
	switch {
	case r == 0 || r != '\u200b' && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return invisible
	case r == '_' || r == '\u200b' || unicode.IsSpace(r) || unicode.IsControl(r):
		return space
	case unicode.IsMark(r) || '\u1160' <= r && r <= '\u11ff': // the range is the rest of a decomposed Hangul syllable
		return accent
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r):
		return punctuation
	case r == 'ー' || unicode.Is(unicode.Katakana, r):
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return unspaced
	case unicode.ToLower(r) != r:
		return capital
	}
	return letter
}

// charPages remember describe for 256 characters each, since a text uses few pages many times.
var charPages = func() (pages [512]func() *[256]char) {
	for p := range pages {
		pages[p] = sync.OnceValue(func() *[256]char {
			var page [256]char
			for i := range page {
				page[i] = describe(rune(p<<8 | i))
			}
			return &page
		})
	}
	return pages
}()

var latin1 = charPages[0]()

// asciiForms has the forms of the letters and digits of ASCII, and 0 for any other byte.
var asciiForms = func() (forms [256]byte) {
	for b, c := range latin1[:utf8.RuneSelf] {
		if c.class.inWord() {
			forms[b] = byte(c.form)
		}
	}
	return forms
}()

// firstChar describes the character that text starts with.
func firstChar(text string) (c char, size int) {
	r, size := utf8.DecodeRuneInString(text)
	if int(r>>8) >= len(charPages) {
		return describe(r), size
	}
	return charPages[r>>8]()[r&0xff], size
}
