package format

import (
	"fmt"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// Limits on what is read.
const (
	largestFile = 256  // MiB of text
	deepestTree = 2000 // levels
)

const (
	space       = " \t\r\n"
	wholeAdvice = "give the parser's output whole and unchanged"
)

func malformed(line int, problem string, args ...any) *facts.Error {
	return &facts.Error{Line: line, Problem: fmt.Sprintf(problem, args...), Advice: wholeAdvice}
}

func tooDeep(line int) *facts.Error {
	return &facts.Error{Line: line, Problem: fmt.Sprintf("the tree is more than %d levels deep", deepestTree), Advice: "split the sentence"}
}

// scanner is a place in the text of a file. It keeps the first error, and has no text left after that.
type scanner struct {
	categories
	text, rest string
	err        *facts.Error
}

func newScanner(text string) scanner {
	return scanner{categories: categories{}, text: text, rest: text}
}

func (s *scanner) line() int {
	return 1 + facts.CountLineEnds(s.text[:len(s.text)-len(s.rest)])
}

func (s *scanner) stop(err *facts.Error) {
	if s.err == nil {
		s.err, s.rest = err, ""
	}
}

// expected stops at something other than what belongs here.
func (s *scanner) expected(what string) {
	switch {
	case s.err != nil:
	case s.rest == "":
		s.stop(malformed(1+facts.CountLineEnds(strings.TrimRight(s.text, space)), "the file ends before %s", what))
	default:
		s.stop(malformed(s.line(), "expected %s, found %.30q", what, facts.FirstLine(s.rest)))
	}
}

func (s *scanner) skipBlanks() { s.rest = strings.TrimLeft(s.rest, space) }

// take moves past prefix, if that comes next.
func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// until moves up to the first of some characters, or to the end, and returns what it has passed.
func (s *scanner) until(chars string) string {
	end := strings.IndexAny(s.rest, chars)
	if end < 0 {
		end = len(s.rest)
	}
	passed := s.rest[:end]
	s.rest = s.rest[end:]
	return passed
}
