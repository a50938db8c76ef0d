package format

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
)

type jsonSentence struct {
	ID     string      `json:"id"`
	Words  []string    `json:"words"`
	Parses []jsonParse `json:"parses"`
}

type jsonParse struct {
	Score   float32  `json:"score"`
	Formula *string  `json:"formula,omitzero"`
	Tree    jsonTree `json:"tree"`
}

type jsonTree struct {
	Category string     `json:"category"`
	Rule     string     `json:"rule,omitempty"`
	Children []jsonTree `json:"children,omitempty"`
	Word     string     `json:"word,omitempty"`
	Lemma    string     `json:"lemma,omitempty"`
	Tag      string     `json:"tag,omitempty"`
}

// WriteJSON writes an array with an object for each sentence, one a line.
func WriteJSON(w io.Writer, sentences []Sentence) error {
	out := bufio.NewWriter(w)
	_ = out.WriteByte('[')
	for i, s := range sentences {
		written := jsonSentence{ID: idOf(sentences, i), Words: s.Words}
		for i, parse := range s.Parses {
			written.Parses = append(written.Parses, jsonParse{Score: parse.Score, Tree: toJSON(parse.Tree)})
			if i < len(s.Formulas) {
				written.Parses[i].Formula = &s.Formulas[i]
			}
		}
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		if err := json.MarshalWrite(out, written, jsontext.AllowInvalidUTF8(true)); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("\n]\n")
	return out.Flush() // which reports any earlier error
}

func toJSON(t *ccg.Tree) jsonTree {
	node := jsonTree{Category: t.Category.String(), Rule: ruleName(t), Word: t.Token.Word, Lemma: t.Token.Lemma, Tag: t.Token.Tag}
	for _, child := range children(t) {
		node.Children = append(node.Children, toJSON(child))
	}
	return node
}

// isJSON looks for an array that is empty, or whose first object has parses.
func isJSON(text string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	if open, _ := decoder.ReadToken(); open.Kind() != '[' {
		return false
	}
	if first, _ := decoder.ReadToken(); first.Kind() != '{' {
		return first.Kind() == ']'
	}
	for decoder.PeekKind() == '"' {
		if name, err := decoder.ReadToken(); err == nil && name.String() == "parses" {
			return true
		}
		if decoder.SkipValue() != nil {
			break
		}
	}
	return false
}

func readJSON(text string) (sentences []Sentence, _ *facts.Error) {
	known, decoder := categories{}, jsontext.NewDecoder(strings.NewReader(text))
	// fail blames the sentence that follows an offset.
	fail := func(offset int64, err *facts.Error) ([]Sentence, *facts.Error) {
		err.Line = 1 + facts.CountLineEnds(text[:len(text)-len(strings.TrimLeft(text[offset:], space+","))])
		return nil, err
	}
	for {
		offset := decoder.InputOffset()
		var written jsonSentence
		var err error
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		switch {
		case kind == 0 && depth == 0 && strings.TrimLeft(text[offset:], space) == "":
			return sentences, nil
		case kind == '[' && depth == 0 || kind == ']':
			if _, err = decoder.ReadToken(); err == nil {
				continue
			}
		default:
			err = json.UnmarshalDecode(decoder, &written)
		}
		if err != nil {
			return fail(offset, malformed(0, "the JSON is broken: %.200s", err))
		}
		sentence, problem := known.jsonSentence(written)
		if problem != nil {
			return fail(offset, problem)
		}
		sentences = append(sentences, sentence)
	}
}

func (known categories) jsonSentence(written jsonSentence) (Sentence, *facts.Error) {
	s := Sentence{ID: written.ID}
	if slices.ContainsFunc(written.Parses, func(p jsonParse) bool { return p.Formula != nil }) {
		s.Formulas = make([]string, len(written.Parses))
	}
	for i, parse := range written.Parses {
		tree, err := known.jsonTree(parse.Tree, 1)
		if err != nil {
			return s, err
		}
		s.Parses = append(s.Parses, ccg.Parse{Tree: tree, Score: parse.Score})
		if parse.Formula != nil {
			s.Formulas[i] = *parse.Formula
		}
	}
	if len(s.Parses) > 0 {
		written.Words = wordsOf(s.Parses[0].Tree)
	}
	s.Words = append(s.Words, written.Words...)
	return s, nil
}

func (known categories) jsonTree(node jsonTree, depth int) (*ccg.Tree, *facts.Error) {
	switch {
	case depth > deepestTree:
		return nil, tooDeep(0)
	case len(node.Children) == 0:
		return known.leaf(node.Category, ccg.Token{Word: node.Word, Lemma: strings.ToLower(node.Lemma), Tag: node.Tag}, 0)
	}
	below := make([]*ccg.Tree, len(node.Children))
	for i, child := range node.Children {
		var err *facts.Error
		if below[i], err = known.jsonTree(child, depth+1); err != nil {
			return nil, err
		}
	}
	return known.node(node.Category, below, 0)
}
