package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokens splits text into lower-case words and punctuation marks. In scripts without spaces each character is a token.
func Tokens(text string) []string { return strings.Fields(Phrase(text)) }

// Phrase is the normal form of some words: their Tokens, joined by single spaces. Raw text and text that another
// tool has tokenised give the same form.
func Phrase(text string) string {
	var t tokenised
	t.split(text)
	return string(t.phrase(0, len(t.tokens)))
}

type token struct {
	start, end int32 // in the text
	formEnd    int32 // just past the space that follows its form
	class      class
	startsLine bool // a line break comes between it and the token before
}

// tokenised is a text and its tokens. Their normal forms lie end to end, so any run of them is a phrase without a copy.
type tokenised struct {
	text   string
	tokens []token
	forms  []byte
	broken bool // there has been a line break since the last token
}

func (t *tokenised) formStart(i int) int32 {
	if i == 0 {
		return 0
	}
	return t.tokens[i-1].formEnd
}

// phrase is the normal form of the tokens from first up to end.
func (t *tokenised) phrase(first, end int) []byte {
	if first >= end {
		return nil
	}
	return t.forms[t.formStart(first) : t.tokens[end-1].formEnd-1]
}

func (t *tokenised) form(i int) []byte { return t.forms[t.formStart(i) : t.tokens[i].formEnd-1] }

// is reports whether there is a token i, and it has this form.
func (t *tokenised) is(i int, form string) bool {
	return 0 <= i && i < len(t.tokens) && string(t.form(i)) == form
}

// written is the tokens from first up to end as the text has them.
func (t *tokenised) written(first, end int) string {
	return t.text[t.tokens[first].start:t.tokens[end-1].end]
}

// joined reports whether token i follows another with no space between.
func (t *tokenised) joined(i int) bool {
	return 0 < i && i < len(t.tokens) && t.tokens[i-1].end == t.tokens[i].start
}

func (t *tokenised) startsLine(i int) bool {
	return 0 <= i && i < len(t.tokens) && t.tokens[i].startsLine
}

// split replaces the tokens by those of text.
func (t *tokenised) split(text string) {
	*t = tokenised{text: text, tokens: t.tokens[:0], forms: t.forms[:0]}
	for at := 0; at < len(text); {
		c, size := latin1[text[at]], 1
		if text[at] >= utf8.RuneSelf {
			c, size = firstChar(text[at:])
		}
		switch c.class {
		case space, invisible:
			t.broken = len(t.tokens) > 0 && (t.broken || c.form == '\n' || c.form == '\r')
			at += size
		case punctuation:
			if mark, length := spelledMark(text[at:]); length > 0 {
				c.form, size = mark, length
			}
			t.forms = utf8.AppendRune(t.forms, c.form)
			t.endToken(at, at+size, punctuation)
			at += size
		default:
			end := t.appendWord(at, c.class)
			t.endToken(at, end, c.class)
			if t.class(len(t.tokens)-2) == punctuation {
				t.joinClitic()
			}
			at = end
		}
	}
}

func (t *tokenised) endToken(start, end int, c class) {
	t.forms = append(t.forms, ' ')
	t.tokens = append(t.tokens, token{int32(start), int32(end), int32(len(t.forms)), c, t.broken})
	t.broken = false
}

// appendWord appends the form of the word at start, and says where the word ends.
func (t *tokenised) appendWord(start int, first class) (end int) {
	text, forms, at, composed := t.text, t.forms, start, true
	for ; at < len(text) && asciiForms[text[at]] != 0; at++ { // most of most texts
		forms = append(forms, asciiForms[text[at]])
	}
	for end = at; at < len(text) && text[at] != ' '; {
		c, size := firstChar(text[at:])
		if c.class == invisible {
			at += size
			continue
		}
		if at > start && c.class != accent && (!first.inWord() || !c.class.inWord()) {
			break
		}
		if 'ﬀ' <= c.form && c.form <= 'ﬆ' { // the ligatures of text taken from PDFs
			forms = norm.NFKC.AppendString(forms, string(c.form))
		} else {
			forms = utf8.AppendRune(forms, c.form)
		}
		composed = composed && c.class != accent && (c.form < 0x900 || first >= unspaced)
		at += size
		end = at
	}
	if word := forms[len(t.forms):]; !composed && norm.NFC.QuickSpan(word) < len(word) {
		forms = append(forms[:len(t.forms)], norm.NFC.String(string(word))...)
	}
	t.forms = forms
	return end
}

// spelledMarks are how typists, WikiText and the Penn Treebank write some marks.
var spelledMarks = []struct {
	spelling string
	mark     rune
}{
	{"...", '…'}, {"``", '"'}, {"''", '"'}, {"--", '-'}, {"@-@", '-'}, {"@.@", '.'}, {"@,@", ','},
	{"-LRB-", '('}, {"-RRB-", ')'}, {"-LSB-", '['}, {"-RSB-", ']'}, {"-LCB-", '{'}, {"-RCB-", '}'},
}

func spelledMark(text string) (mark rune, size int) {
	if len(text) < 2 || text[1] == ' ' {
		return 0, 0
	}
	for _, s := range spelledMarks {
		if text[0] == s.spelling[0] && len(text) >= len(s.spelling) && strings.EqualFold(text[:len(s.spelling)], s.spelling) {
			return s.mark, len(s.spelling)
		}
	}
	return 0, 0
}

var clitics = []string{"s", "d", "m", "ll", "re", "ve"}

// joinClitic makes one token of a final 's or n't, wherever other tokenisers have put their space.
func (t *tokenised) joinClitic() {
	last := len(t.tokens) - 1
	if !t.is(last-1, "'") || !t.joined(last) {
		return
	}
	form, start, end := string(t.form(last)), int(t.tokens[last-1].start), int(t.tokens[last].end)
	switch {
	case slices.Contains(clitics, form):
		t.truncate(last - 1)
		t.forms = append(append(t.forms, '\''), form...)
	case form == "t" && last >= 2 && strings.HasSuffix(string(t.form(last-2)), "n"):
		verb, stem := t.tokens[last-2], strings.TrimSuffix(string(t.form(last-2)), "n")
		_, size := utf8.DecodeLastRuneInString(t.text[:verb.end])
		start = int(verb.end) - size
		if t.truncate(last - 2); stem != "" {
			t.forms = append(t.forms, stem...)
			t.endToken(int(verb.start), start, verb.class)
		}
		t.forms = append(t.forms, "n't"...)
	default:
		return
	}
	t.endToken(start, end, punctuation)
}

func (t *tokenised) truncate(count int) {
	t.forms, t.tokens, t.broken = t.forms[:t.formStart(count)], t.tokens[:count], t.tokens[count].startsLine
}
