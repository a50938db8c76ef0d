package text

import (
	"bytes"
	"html"
)

// Markup is overwritten with spaces, so that each byte of the text keeps its place for quoting.

func blank(markup []byte) {
	for i, c := range markup {
		if c != '\n' && c != '\r' {
			markup[i] = ' '
		}
	}
}

// blankLineMarkup blanks the bars of a table's row, and the marks that may close a heading.
func blankLineMarkup(text []byte, kind lineKind) {
	switch kind {
	case tableRow:
		for i, c := range text {
			if c == '|' {
				text[i] = ' '
			}
		}
	case heading:
		if rest := bytes.TrimRight(bytes.TrimRight(text, " \r\n"), "#"); bytes.HasSuffix(rest, []byte(" ")) {
			blank(text[len(rest):])
		}
	}
}

// blankAddresses blanks web addresses, whose parts would pass for names.
func blankAddresses(text []byte) {
	for {
		at := bytes.Index(text, []byte("://"))
		if at < 0 {
			return
		}
		start, end := at, at
		for start > 0 && 'a' <= text[start-1] && text[start-1] <= 'z' {
			start--
		}
		for end < len(text) && ' ' < text[end] && text[end] < 0x7f {
			end++
		}
		blank(bytes.TrimRight(text[start:end], `.,;!?)"'`))
		text = text[end:]
	}
}

var startsMarkup = func() (starts [256]bool) {
	for _, c := range "*`~\\[]<&" {
		starts[c] = true
	}
	return starts
}()

// blankInlineMarkup leaves the words of a Markdown paragraph. No search runs past the next mark of its kind, which
// keeps the time linear.
func blankInlineMarkup(text []byte) {
	var brackets []int // those that are open
	for i := 0; i < len(text); i++ {
		if !startsMarkup[text[i]] {
			continue
		}
		switch rest := text[i:]; text[i] {
		case '`':
			text[i] = ' '
		case '*':
			if !bytes.HasPrefix(rest, []byte("* ")) || i+2 >= len(text) || i == 0 || text[i-1] != ' ' || latin1[text[i+2]].class != digit {
				text[i] = ' '
			}
		case '~':
			if bytes.HasPrefix(rest, []byte("~~")) {
				blank(rest[:2])
			}
		case '\\':
			if len(rest) > 1 && rest[1] < 0x80 && !latin1[rest[1]].class.inWord() {
				text[i] = ' '
				i++
			}
		case '[':
			brackets = append(brackets, i)
		case ']':
			if last := len(brackets) - 1; last >= 0 {
				blankLink(text, brackets[last], i)
				brackets = brackets[:last]
			}
		case '<':
			blank(rest[:tagSize(rest)])
		case '&':
			decodeEntity(rest)
		}
	}
}

// maxLinkBytes bounds the label of a link, as brackets can nest.
const maxLinkBytes = 1000

// blankLink leaves the label of a link, and nothing of an image or a footnote mark. Other brackets stay.
func blankLink(text []byte, open, shut int) {
	label, after := text[open+1:shut], text[shut+1:]
	if len(label) > maxLinkBytes {
		return
	}
	target := targetSize(after)
	isWikiLink := open > 0 && text[open-1] == '[' && bytes.HasPrefix(after, []byte("]"))
	switch {
	case isWikiLink: // [[Paris]], [[target|Paris]]
		blank(text[open-1 : open+1+bytes.IndexByte(label, '|')+1])
		blank(text[shut : shut+2])
	case target > 0 && open > 0 && text[open-1] == '!':
		blank(text[open-1 : shut+1+target])
	case bytes.HasPrefix(label, []byte("^")) || target == 0 && len(label) <= 3 && len(bytes.Trim(label, "0123456789")) == 0:
		blank(text[open : shut+1])
	case target > 0:
		text[open] = ' '
		blank(text[shut : shut+1+target])
	}
}

// targetSize measures the (address) or [reference] at the start of text.
func targetSize(text []byte) int {
	if len(text) == 0 || text[0] != '(' && text[0] != '[' {
		return 0
	}
	depth := 0
	for i, c := range text {
		switch {
		case c == text[0]:
			depth++
		case c == ']' && text[0] == '[', c == ')' && text[0] == '(':
			if depth--; depth == 0 {
				return i + 1
			}
		case c == ']':
			return 0
		}
		if depth > 3 {
			break
		}
	}
	return 0
}

// tagSize measures the HTML tag or comment at the start of text.
func tagSize(text []byte) int {
	if bytes.HasPrefix(text, []byte("<!--")) {
		_, after, _ := bytes.Cut(text, []byte("-->"))
		return len(text) - len(after)
	}
	if len(text) < 3 || text[1] != '/' && text[1] != '!' && (text[1]|0x20 < 'a' || text[1]|0x20 > 'z') {
		return 0
	}
	if end := 1 + bytes.IndexAny(text[1:], "<>"); text[end] == '>' {
		return end + 1
	}
	return 0
}

// decodeEntity writes the character over an entity such as &eacute;, and pads it with zeros, which tokens pass over.
func decodeEntity(text []byte) {
	entity := text[:1+bytes.IndexByte(text[:min(len(text), 12)], ';')]
	if plain := html.UnescapeString(string(entity)); len(plain) < len(entity) {
		clear(entity[copy(entity, plain):])
	}
}
