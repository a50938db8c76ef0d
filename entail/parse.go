package entail

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format"
	"github.com/lacuna/lacuna/internal/problems"
)

// Parsed is the readings of a sentence, the likeliest first, or why it has none.
type Parsed struct {
	ID, Text string
	Readings []Reading
	Err      error
}

// ReadSentences reads a sentence a line, or a parser's output, from a file or from standard input for "-".
func ReadSentences(path string) ([]Sentence, error) { return problems.ReadSentences(path) }

// ParseAll works on all threads. It numbers the sentences from 1, and parses those that come with no parse.
func (p *Prover) ParseAll(ctx context.Context, sentences []Sentence) (all []Parsed, _ error) {
	for parsed, err := range inOrder(ctx, len(sentences), p.opt.Threads, func(_ context.Context, i int) (Parsed, error) {
		s := p.understand(Sentence{Text: sentences[i].Text, Parses: sentences[i].Parses})
		parsed := Parsed{ID: strconv.Itoa(i + 1), Text: s.text, Err: s.err}
		for j := range s.parses {
			parsed.Readings = append(parsed.Readings, s.compose(j))
		}
		return parsed, nil
	}) {
		if err != nil {
			return nil, err
		}
		all = append(all, parsed)
	}
	return all, nil
}

// WriteParses writes every reading as "auto", "jigg" or "json", or as "text" for people.
func WriteParses(w io.Writer, name string, parsed []Parsed) error {
	if name == "text" {
		return explainParses(w, parsed)
	}
	write := map[string]func(io.Writer, []format.Sentence) error{"auto": format.WriteAUTO, "jigg": format.WriteJigg, "json": format.WriteJSON}[name]
	if write == nil {
		return fmt.Errorf("%q is no format of parses; use auto, jigg, json or text", name)
	}
	sentences := make([]format.Sentence, len(parsed))
	for i, p := range parsed {
		s := &sentences[i]
		if s.ID, s.Words = p.ID, strings.Fields(p.Text); p.Readings != nil {
			s.Words = nil
			for _, leaf := range p.Readings[0].tree.Leaves() {
				s.Words = append(s.Words, leaf.Token.Word)
			}
		}
		for _, r := range p.Readings {
			s.Parses, s.Formulas = append(s.Parses, ccg.Parse{Tree: r.tree, Score: float32(r.Score)}), append(s.Formulas, r.Formula())
		}
	}
	return write(w, sentences)
}
