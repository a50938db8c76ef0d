package wordnet

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// fields hands out the fields of a line in turn. After the first trouble it gives zero values.
type fields struct {
	rest string
	err  error
}

func (f *fields) more() bool { return f.err == nil && f.rest != "" }

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

func (f *fields) word() (word string) {
	if !f.more() {
		f.fail("the line ends too soon")
		return ""
	}
	word, f.rest, _ = strings.Cut(f.rest, " ")
	return word
}

func (f *fields) number(base int) int {
	word := f.word()
	n, err := strconv.ParseUint(word, base, 31)
	if err != nil {
		f.fail("%q is not a number", word)
		return 0
	}
	return int(n)
}

// count is a number of things that follow on the line.
func (f *fields) count(base int) int {
	n := f.number(base)
	if n > len(f.rest) {
		f.fail("the line ends too soon")
		return 0
	}
	return n
}

func (f *fields) class() (class Class, satellite bool) {
	word := f.word()
	if i := strings.Index("nvar", word); len(word) == 1 && i >= 0 {
		return Noun + Class(i), false
	}
	if word != "s" {
		f.fail("%q is not a part of speech", word)
	}
	return Adjective, true
}

// eachLine passes over the licence, whose lines are indented.
func eachLine(path string, read func(*fields)) error {
	const advice = "give the folder of WordNet 3.0's database files, which Debian has as wordnet-base"
	if _, err := os.Stat(path); err != nil {
		return &facts.Error{File: path, Problem: errors.Unwrap(err).Error(), Advice: advice}
	}
	return facts.EachLine(path, func(line string) error {
		if line == "" || line[0] == ' ' {
			return nil
		}
		f := fields{rest: strings.TrimRight(line, " ")}
		if read(&f); f.err != nil {
			return fmt.Errorf("%w; %s", f.err, advice)
		}
		return nil
	})
}
