// Package format reads the derivations that CCG parsers and treebanks write, and writes ours.
package format

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format/xmltree"
	"github.com/lacuna/lacuna/internal/facts"
)

// Sentence is what a parser made of a sentence.
type Sentence struct {
	ID       string      // its number from 1, where it has no other
	Parses   []ccg.Parse // the best first; none if the parser failed
	Words    []string    // of the first parse, if there is one
	Formulas []string    // none, or one for each parse, which is empty where the semantics failed
}

// Document is sentences that belong together. Only Jigg XML can have more than one, or say more than the sentences.
type Document struct {
	ID, Label string // ccg2lambda's pair_id and rte_label
	Line      int
	Sentences []Sentence
}

type reader func(text string) ([]Document, *facts.Error)

// Read reads Jigg XML, C&C XML, AUTO, Prolog or our JSON, which it tells apart by content. The name is for messages.
// An error is always a *facts.Error.
func Read(r io.Reader, name string) ([]Sentence, error) { return readWith(r, name, readAny) }

// Recognises reports that a file which starts with this text is for Read.
func Recognises(start string) bool { return readerFor(start) != nil }

// ReadDocuments is Read for a source that is open, and keeps the documents apart.
func ReadDocuments(source *facts.Source) ([]Document, *facts.Error) {
	return readSource(source, readAny)
}

func readWith(r io.Reader, name string, read reader) ([]Sentence, error) {
	var documents []Document
	source, err := facts.NewSource(r)
	if err == nil {
		defer source.Close()
		source.Advice = "give the parser's output as text in UTF-8"
		documents, err = readSource(source, read)
	}
	if err != nil {
		err.File = name
		return nil, err
	}
	var sentences []Sentence
	for _, document := range documents {
		sentences = append(sentences, document.Sentences...)
	}
	return sentences, nil
}

func readSource(source *facts.Source, read reader) ([]Document, *facts.Error) {
	text, err := source.Rest(largestFile)
	if err != nil {
		return nil, err
	}
	documents, err := read(text)
	for _, document := range documents {
		for i := range document.Sentences {
			document.Sentences[i].ID = idOf(document.Sentences, i)
		}
	}
	return documents, err
}

func idOf(sentences []Sentence, i int) string { return cmp.Or(sentences[i].ID, strconv.Itoa(i+1)) }

func readAny(text string) ([]Document, *facts.Error) {
	if strings.TrimSpace(text) == "" { // what a parser writes for no sentences
		return nil, nil
	}
	if read := readerFor(text); read != nil {
		return read(text)
	}
	return nil, &facts.Error{Problem: "this is not the output of a CCG parser", Advice: "give Jigg XML, C&C XML, AUTO, Prolog or Lacuna's JSON"}
}

// readerFor gives nil for a text in no known format.
func readerFor(text string) reader {
	switch xmltree.Root(text) {
	case "root", "document", "sentences":
		return readJigg
	case "candc":
		return alone(readCandC)
	}
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") {
		text = strings.TrimLeft(text[len(facts.FirstLine(text)):], space)
	}
	switch {
	case isAUTO(text):
		return alone(readAUTO)
	case isProlog(text):
		return alone(readProlog)
	case isJSON(text):
		return alone(readJSON)
	}
	return nil
}

// alone is the reader of a format whose files are one document.
func alone(read func(text string) ([]Sentence, *facts.Error)) reader {
	return func(text string) ([]Document, *facts.Error) {
		sentences, err := read(text)
		return []Document{{Line: 1, Sentences: sentences}}, err
	}
}

// addParse adds a tree as a file has it to the last sentence, if that has the same ID and text, and else starts a
// sentence. An ID alone would not do: in files that were joined, every sentence may be number 1.
func addParse(sentences []Sentence, id string, tree *ccg.Tree, score string) []Sentence {
	parse, ok := newParse(tree, score)
	if !ok {
		return append(sentences, Sentence{ID: id})
	}
	words := wordsOf(tree)
	if n := len(sentences) - 1; n >= 0 && id != "" && sentences[n].ID == id && letters(sentences[n].Words) == letters(words) {
		sentences[n].Parses = append(sentences[n].Parses, parse)
		return sentences
	}
	return append(sentences, Sentence{ID: id, Parses: []ccg.Parse{parse}, Words: words})
}

// newParse reports false for the tree that depccg writes when it has none.
func newParse(tree *ccg.Tree, score string) (ccg.Parse, bool) {
	readTokens(tree)
	number, err := strconv.ParseFloat(score, 32)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return ccg.Parse{Tree: tree}, tree.Token.Word != "FAILED"
	}
	return ccg.Parse{Tree: tree, Score: float32(number)}, true
}

func letters(words []string) string { return strings.ReplaceAll(strings.Join(words, ""), " ", "") }

func wordsOf(tree *ccg.Tree) []string {
	var words []string
	for _, leaf := range tree.Leaves() {
		words = append(words, leaf.Token.Word)
	}
	return words
}
