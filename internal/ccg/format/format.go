// Package format reads the derivations that CCG parsers and treebanks write, and writes ours.
package format

import (
	"io"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
)

// Sentence is what a parser made of a sentence.
type Sentence struct {
	ID       string
	Parses   []ccg.Parse // the best first; none if the parser failed
	Words    []string
	Formulas []string // none, or one for each parse, which is empty where the semantics failed
}

func readWith(r io.Reader, name string, read func(text string) ([]Sentence, *facts.Error)) ([]Sentence, error) {
	fail := func(err *facts.Error) ([]Sentence, error) {
		err.File = name
		return nil, err
	}
	source, err := facts.NewSource(r)
	if err != nil {
		return fail(err)
	}
	defer source.Close()
	source.Advice = "give the parser's output as text in UTF-8"
	text, err := source.Rest(largestFile)
	if err != nil {
		return fail(err)
	}
	sentences, err := read(text)
	if err != nil {
		return fail(err)
	}
	return sentences, nil
}

// addParse adds a parse to the last sentence if that has the same ID and text, and else starts a sentence.
// An ID alone would not do: in files that were joined, every sentence may be number 1.
func addParse(sentences []Sentence, id string, parse ccg.Parse) []Sentence {
	words := wordsOf(parse.Tree)
	if n := len(sentences); n > 0 && sentences[n-1].ID == id && letters(sentences[n-1].Words) == letters(words) {
		sentences[n-1].Parses = append(sentences[n-1].Parses, parse)
		return sentences
	}
	return append(sentences, Sentence{ID: id, Parses: []ccg.Parse{parse}, Words: words})
}

func letters(words []string) string { return strings.ReplaceAll(strings.Join(words, ""), " ", "") }

func wordsOf(tree *ccg.Tree) []string {
	var words []string
	for _, leaf := range tree.Leaves() {
		words = append(words, leaf.Token.Word)
	}
	return words
}
