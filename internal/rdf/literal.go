package rdf

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads a string in any of the four kinds of quotes.
func (s *scanner) quoted() string {
	quote, stops := s.text[:1], "\"\\\r\n"
	if quote == "'" {
		stops = "'\\\r\n"
	}
	if len(s.text) >= 3 && s.text[1] == quote[0] && s.text[2] == quote[0] {
		quote, stops = s.text[:3], stops[:2]
	}
	var unescaped []byte
	firstLine := 0 // known only once the string has outrun its piece, as counting is slow
	opening := len(s.piece) - len(s.text)
	for s.text = s.text[len(quote):]; ; {
		n := strings.IndexAny(s.text, stops)
		if n < 0 {
			if firstLine == 0 {
				firstLine = s.source.LineOf(opening)
			}
			unescaped = append(unescaped, s.text...)
			if len(unescaped) > MaxTextMiB<<20 || !s.refill() {
				panic(stop{&Error{firstLine, fmt.Sprintf("a string is not closed, within %d MiB", MaxTextMiB), "end it with " + quote}})
			}
			continue
		}
		plain := s.cut(n)
		switch {
		case s.skip(quote):
			return joined(unescaped, plain)
		case s.text[0] == '\\':
			unescaped = utf8.AppendRune(append(unescaped, plain...), s.escape(true))
		case len(quote) == 1:
			s.fail("a string is not closed on its line", "end it with "+quote+`, and write a line break as \n`)
		default:
			unescaped = append(append(unescaped, plain...), s.cut(1)...)
		}
	}
}

// escape reads a backslash and what follows it.
func (s *scanner) escape(inString bool) rune {
	const letters, meanings = `tbnrf"'\`, "\t\b\n\r\f\"'\\"
	if len(s.text) > 1 && inString {
		if i := strings.IndexByte(letters, s.text[1]); i >= 0 {
			s.cut(2)
			return rune(meanings[i])
		}
	}
	r, ok := s.codePoint()
	if 0xd800 <= r && r < 0xdc00 { // Java's writers give the halves of UTF-16, against the standard
		low, _ := s.codePoint()
		r, ok = utf16.DecodeRune(r, low), 0xdc00 <= low && low < 0xe000
	}
	if !ok || !utf8.ValidRune(r) {
		s.fail("an escape stands for no character", `write it as \u00E9 or \U0001F600, and a backslash as \\ in a string or %5C in an IRI`)
	}
	return r
}

func (s *scanner) codePoint() (rune, bool) {
	digits := 4
	if strings.HasPrefix(s.text, `\U`) {
		digits = 8
	} else if !strings.HasPrefix(s.text, `\u`) {
		return 0, false
	}
	if len(s.text) < 2+digits {
		return 0, false
	}
	number, err := strconv.ParseUint(s.text[2:2+digits], 16, 31)
	if err != nil {
		return 0, false
	}
	s.cut(2 + digits)
	return rune(number), true
}

func (s *scanner) language() string {
	n := span(s.text, isASCIILetter)
	if n == 0 {
		s.failWanting(`a language, such as "en"`)
	}
	for strings.HasPrefix(s.text[n:], "-") {
		more := span(s.text[n+1:], func(r rune) bool { return isASCIILetter(r) || isDigit(r) })
		if more == 0 {
			break
		}
		n += 1 + more
	}
	return s.cut(n)
}

func (s *scanner) number() Term {
	n, datatype := signLength(s.text), schemaSpace+"integer"
	digits := span(s.text[n:], isDigit)
	n += digits
	// A dot with nothing after it ends the statement.
	if rest, dotted := strings.CutPrefix(s.text[n:], "."); dotted {
		if more := span(rest, isDigit); more > 0 || exponentLength(rest) > 0 {
			n, digits, datatype = n+1+more, digits+more, schemaSpace+"decimal"
		}
	}
	if digits == 0 {
		s.failWanting("an object")
	}
	if more := exponentLength(s.text[n:]); more > 0 {
		n, datatype = n+more, schemaSpace+"double"
	}
	return Term{Kind: Literal, Value: s.cut(n), Datatype: datatype}
}

func exponentLength(text string) int {
	if text == "" || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	n := 1 + signLength(text[1:])
	if digits := span(text[n:], isDigit); digits > 0 {
		return n + digits
	}
	return 0
}

func signLength(text string) int {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return 1
	}
	return 0
}

// span measures the start of text that passes a test.
func span(text string, passes func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, passes))
}
