package facts

import (
	"errors"
	"fmt"
	"strconv"
)

// Error says what is wrong with a file of facts, where, and what to do about it.
type Error struct {
	File    string
	Line    int // from 1; 0 when the problem is with the whole file
	Problem string
	Advice  string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	if e.Advice == "" {
		return place + ": " + e.Problem
	}
	return place + ": " + e.Problem + "; " + e.Advice
}

// ErrNoFacts matches the error for a file that holds none.
var ErrNoFacts = errors.New("there are no facts")

func noFacts(advice string) *Error { return &Error{Problem: ErrNoFacts.Error(), Advice: advice} }

// Is serves errors.Is.
func (e *Error) Is(target error) bool { return target == ErrNoFacts && e.Problem == ErrNoFacts.Error() }

// excerpt shows cells in a message: escaped, and short however long the row is.
func excerpt(cells ...string) string {
	const most = 8
	var text []byte
	for i, cell := range cells {
		if i > 0 {
			text = append(text, ", "...)
		}
		if i == most {
			return string(text) + "..."
		}
		if letters := []rune(cell); len(letters) > 40 {
			cell = string(letters[:40]) + "..."
		}
		text = strconv.AppendQuote(text, cell)
	}
	return string(text)
}

func countCells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprintf("%d cells", n)
}

func (l *layout) wrongWidth(r *row, want width) *Error {
	delimiter := map[byte]string{'\t': "tabs", ',': "commas", ';': "semicolons", '|': "pipes", ' ': "spaces"}[l.delimiter]
	if delimiter == "" {
		delimiter = excerpt(string(l.delimiter))
	}
	if len(r.cells) < want.least {
		return &Error{
			Problem: fmt.Sprintf("the row has %s (%s), not %d", countCells(len(r.cells)), excerpt(r.cells...), want.least),
			Advice:  "give every cell, with " + delimiter + " between them",
		}
	}
	return &Error{
		Problem: fmt.Sprintf("the row has %s (%s), not %d", countCells(r.used()), excerpt(r.cells[:r.used()]...), want.most),
		Advice:  "put a name that holds " + delimiter + " in double quotes",
	}
}

func brokenQuote() *Error {
	return &Error{
		Problem: "a quote opens a cell and is not closed at its end",
		Advice:  `close it, and write a quote inside quotes twice, as in "12"" single"`,
	}
}

func titleOrFact(line int, cells []string) *Error {
	return &Error{
		Line:    line,
		Problem: fmt.Sprintf("the row above the header (%s) could be a title or a fact", excerpt(cells...)),
		Advice:  `start a title with "# ", move a fact below the header, or use --no-header if every row is a fact`,
	}
}

func headerOrFact(r *row) *Error {
	return &Error{
		Problem: fmt.Sprintf("the row (%s) could be a header or a fact", excerpt(r.cells[:r.used()]...)),
		Advice:  `if it is a fact, put its cells in double quotes; if it is a header, give the rows from here on as a file of their own`,
	}
}

func notRows() *Error {
	return &Error{Problem: "this looks like JSON, XML or RDF, not rows and columns", Advice: "convert it to CSV or TSV, or a graph in RDF/XML to Turtle"}
}

func tooLong(line int) *Error {
	return &Error{Line: line, Problem: "the row is longer than 1 MiB", Advice: "give one row a line"}
}

func tooManyColumns(r *row) *Error {
	cells := r.cells[:r.used()]
	return &Error{Problem: fmt.Sprintf("there are %d columns (%s), and a fact has three", len(cells), excerpt(cells...)), Advice: columnsAdvice}
}
