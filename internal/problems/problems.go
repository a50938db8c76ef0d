// Package problems reads files of entailment problems. It parses no formula and no English.
package problems

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format"
	"github.com/lacuna/lacuna/internal/ccg/format/xmltree"
	"github.com/lacuna/lacuna/internal/facts"
)

// Sentence has whichever of its forms the file has. All are empty for an empty cell.
type Sentence struct {
	Text     string // English or a formula; from a parser's output, the tokens with spaces between them
	Parses   []ccg.Parse
	Formulas []string // alternative readings
}

// Problem asks whether the hypothesis follows from the premises.
type Problem struct {
	ID         string // where the file gives none, the file's name if it is one problem, and else a number from 1
	Line       int
	Premises   []Sentence
	Hypothesis Sentence
	Gold       string // "yes", "no", "unknown", NotYes, or empty
	Group      string // the section of FraCaS or the genre of MultiNLI
}

// NotYes is the gold answer of a set with two labels, which both "no" and "unknown" match.
const NotYes = "not yes"

// mostSentences is the limit for one problem. A longer file is a corpus, or a table that was not understood.
const mostSentences = 1000

// Read reads the problems of a file, whose format it tells by content. The name is for messages, and is the ID of a
// file that is one problem. An error is always a *facts.Error.
func Read(r io.Reader, name string) ([]Problem, error) {
	problems, err := withSource(r, name, "problems", "give a premise and a hypothesis on each line, with a tab between them", read)
	for i := range problems {
		problems[i].ID = cmp.Or(problems[i].ID, strconv.Itoa(i+1))
	}
	return problems, err
}

// withSource decodes a file for a reader. If that finds none of its items, the error has the advice.
func withSource[T any](r io.Reader, name, items, advice string, read func(*facts.Source, string) ([]T, *facts.Error)) (all []T, _ error) {
	source, err := facts.NewSource(r)
	if err == nil {
		defer source.Close()
		all, err = read(source, name)
	}
	if err == nil && len(all) == 0 {
		err = &facts.Error{Problem: "there are no " + items, Advice: advice}
	}
	if err != nil {
		err.File = name
		return nil, err
	}
	return all, nil
}

func read(source *facts.Source, name string) ([]Problem, *facts.Error) {
	start, err := source.Peek()
	switch {
	case err != nil:
		return nil, err
	case format.Recognises(start):
		return readDerivations(source, name)
	case xmltree.IsXML(start):
		return readFraCaS(source)
	case isJSON(start):
		return readJSON(source)
	}
	t, err := findTable(start, name)
	switch {
	case err != nil:
		return nil, err
	case t != nil:
		return t.read(source)
	}
	return readLines(source, name)
}

// lastIsHypothesis makes a problem of a file's sentences. With none, as when a parser failed on all, it is empty.
func lastIsHypothesis(id string, line int, sentences []Sentence) (Problem, *facts.Error) {
	p := Problem{ID: id, Line: line}
	if len(sentences) > mostSentences {
		return p, &facts.Error{
			Line:    line,
			Problem: fmt.Sprintf("this is read as one problem, and has more than %d sentences", mostSentences),
			Advice:  "give each problem a file of its own, or a row in a table with the columns premise and hypothesis",
		}
	}
	if last := len(sentences) - 1; last >= 0 {
		p.Premises, p.Hypothesis = slices.Clip(sentences[:last]), sentences[last]
	}
	return p, nil
}

// readLines reads ccg2lambda's text file.
func readLines(source *facts.Source, name string) ([]Problem, *facts.Error) {
	sentences, err := sentenceLines(source, mostSentences+1)
	if sentences == nil {
		return nil, err
	}
	p, err := lastIsHypothesis(stem(name), 1, sentences)
	return []Problem{p}, err
}

// readDerivations reads a parser's output, or ccg2lambda's with formulas.
func readDerivations(source *facts.Source, name string) (problems []Problem, _ *facts.Error) {
	documents, err := format.ReadDocuments(source)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		if len(documents) == 1 {
			document.ID = cmp.Or(document.ID, stem(name))
		}
		p, err := lastIsHypothesis(document.ID, document.Line, sentencesOf(document))
		if err == nil {
			p.Gold, err = readLabel(document.Label)
		}
		if err != nil {
			err.Line = document.Line
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}
