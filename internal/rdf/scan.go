package rdf

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// scanner reads tokens. Only a long string can span lines, so any other lies within one piece.
type scanner struct {
	source  Source
	piece   string
	text    string // what is left of the piece
	wrapped bool   // whether a line end has been skipped, since this was cleared
}

// end is what peek gives after the last token.
const end = -1

func (s *scanner) line() int { return s.source.LineOf(len(s.piece) - len(s.text)) }

func (s *scanner) fail(problem, advice string) { panic(stop{&Error{s.line(), problem, advice}}) }

func (s *scanner) failWanting(wanted string) {
	found, advice := "the end of the file", "check that the file is whole"
	if s.text != "" {
		found, advice = fmt.Sprintf("%.30q", s.text[:lineLength(s.text)]), "correct it, here or on the line before"
	}
	if strings.HasPrefix(s.text, "<<") || strings.HasPrefix(s.text, "{") {
		advice = "RDF-star, TriG and N3 are not read; convert the file to N-Quads or plain Turtle"
	}
	s.fail("expected "+wanted+", but found "+found, advice)
}

func lineLength(text string) int {
	if n := strings.IndexAny(text, "\r\n"); n >= 0 {
		return n
	}
	return len(text)
}

// refill moves to the next piece, if there is one.
func (s *scanner) refill() bool {
	piece, err := s.source.Lines()
	if err != nil {
		panic(stop{err})
	}
	s.piece, s.text = piece, piece
	return piece != ""
}

// peek skips space and comments, and gives the next byte.
func (s *scanner) peek() int {
	for s.text != "" || s.refill() {
		switch c := s.text[0]; {
		case c == ' ' || c == '\t':
			s.text = s.text[1:]
		case c == '\n' || c == '\r':
			s.text, s.wrapped = s.text[1:], true
		case c == '#':
			s.text = s.text[lineLength(s.text):]
		case c != 0xef || !s.skip("\ufeff"): // joining files leaves their byte-order marks
			return int(c)
		}
	}
	return end
}

func (s *scanner) skip(prefix string) (found bool) {
	s.text, found = strings.CutPrefix(s.text, prefix)
	return found
}

func (s *scanner) take(c byte) bool {
	if s.peek() != int(c) {
		return false
	}
	s.text = s.text[1:]
	return true
}

func (s *scanner) expect(c byte, wanted string) {
	if !s.take(c) {
		s.failWanting(wanted)
	}
}

func (s *scanner) cut(size int) (token string) {
	token, s.text = s.text[:size], s.text[size:]
	return token
}

// keyword takes a word, unless that only starts a prefixed name.
func (s *scanner) keyword(word string) bool {
	n := nameLength(s.text, isLetter)
	return !strings.HasPrefix(s.text[n:], ":") && s.text[:n] == word && s.skip(word)
}

// iri reads what is between angle brackets.
func (s *scanner) iri() string {
	if s.peek() != '<' || strings.HasPrefix(s.text, "<<") {
		s.failWanting("an IRI")
	}
	var unescaped []byte
	for s.text = s.text[1:]; ; {
		plain := s.cut(iriLength(s.text))
		if s.skip(">") {
			return joined(unescaped, plain)
		}
		r, _ := utf8.DecodeRuneInString(s.text)
		if s.text == "" || r == '\n' || r == '\r' {
			s.fail("an IRI is not closed", `end it with ">"`)
		}
		if r == '\\' {
			r = s.escape(false)
		}
		if r < utf8.RuneSelf && notInIRI[r] {
			s.fail(fmt.Sprintf("an IRI has %q after %.60q", r, joined(unescaped, plain)), fmt.Sprintf(`write it as %%%02X, or close the IRI with ">"`, r))
		}
		unescaped = utf8.AppendRune(append(unescaped, plain...), r)
	}
}

// joined copies only if a token had escapes.
func joined(start []byte, rest string) string {
	if start == nil {
		return rest
	}
	return string(append(start, rest...))
}

func (s *scanner) prefix(wanted string) string {
	n := nameLength(s.text, isLetter)
	if !strings.HasPrefix(s.text[n:], ":") {
		s.failWanting(wanted)
	}
	return s.cut(n + 1)[:n]
}

func (s *scanner) blankLabel() string {
	label, marked := strings.CutPrefix(s.text, "_:")
	n := nameLength(label, startsLabel)
	if !marked || n == 0 {
		s.failWanting(`a blank node, such as "_:b1"`)
	}
	return s.cut(2 + n)[2:]
}

// localName reads what follows a prefix.
func (s *scanner) localName() string {
	size := 0 // without any dots at the end
	for i := 0; i < len(s.text); {
		r, n := utf8.DecodeRuneInString(s.text[i:])
		switch rest := s.text[i+n:]; {
		case r == '\\' && rest != "" && strings.IndexByte(`_~.-!$&'()*+,;=/?#@%`, rest[0]) >= 0:
			n = 2
		case r == '%' && startsWithHexPair(rest):
			n = 3
		case r != ':' && !startsLabel(r) && (i == 0 || r != '.' && !continuesName(r)):
			return strings.ReplaceAll(s.cut(size), `\`, "")
		}
		if i += n; r != '.' {
			size = i
		}
	}
	return strings.ReplaceAll(s.cut(size), `\`, "")
}

// nameLength measures a prefix or a label, which may have dots but not at its end.
func nameLength(text string, starts func(rune) bool) (size int) {
	for i := 0; i < len(text); {
		r, n := utf8.DecodeRuneInString(text[i:])
		if i == 0 && !starts(r) || r != '.' && !continuesName(r) {
			break
		}
		if i += n; r != '.' {
			size = i
		}
	}
	return size
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func startsWithHexPair(text string) bool {
	return len(text) >= 2 && strings.Trim(text[:2], "0123456789abcdefABCDEF") == ""
}

// isLetter is the grammar's PN_CHARS_BASE.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(r)
	}
	for _, bounds := range [...][2]rune{
		{0xc0, 0xd6}, {0xd8, 0xf6}, {0xf8, 0x2ff}, {0x370, 0x37d}, {0x37f, 0x1fff}, {0x200c, 0x200d}, {0x2070, 0x218f},
		{0x2c00, 0x2fef}, {0x3001, 0xd7ff}, {0xf900, 0xfdcf}, {0xfdf0, 0xfffd}, {0x10000, 0xeffff},
	} {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}

func startsLabel(r rune) bool { return isLetter(r) || r == '_' || isDigit(r) }

// continuesName is the grammar's PN_CHARS.
func continuesName(r rune) bool {
	return startsLabel(r) || r == '-' || r == 0xb7 || 0x300 <= r && r <= 0x36f || r == 0x203f || r == 0x2040
}
