package problems

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg/format"
	"github.com/lacuna/lacuna/internal/facts"
)

// ReadSentences reads a sentence a line, or a parser's output, from a file or from standard input for "-".
func ReadSentences(path string) ([]Sentence, error) {
	return withFile(path, func(r io.Reader, name string) ([]Sentence, error) {
		return withSource(r, name, "sentences", "give one a line", readSentences)
	})
}

func readSentences(source *facts.Source, _ string) (sentences []Sentence, _ *facts.Error) {
	if start, err := source.Peek(); err != nil || !format.Recognises(start) {
		return sentenceLines(source, math.MaxInt)
	}
	documents, err := format.ReadDocuments(source)
	for _, document := range documents {
		sentences = append(sentences, sentencesOf(document)...)
	}
	return sentences, err
}

// sentenceLines stops when it has so many.
func sentenceLines(source *facts.Source, most int) (sentences []Sentence, _ *facts.Error) {
	for len(sentences) < most {
		text, err := source.Peek()
		if err != nil {
			return nil, err
		}
		if text == "" {
			break
		}
		line := facts.FirstLine(text)
		if len(line) > longestRecord {
			return nil, &facts.Error{Line: source.Line(), Problem: "the line is longer than 1 MiB", Advice: "give one sentence a line"}
		}
		if isOtherFormat(strings.TrimSpace(line)) {
			return nil, &facts.Error{Line: source.Line(), Problem: "this line is markup or a parser's output, not a sentence", Advice: "delete any fence or remark round the data"}
		}
		source.Skip(len(line) + facts.LineEndSize(text[len(line):]))
		if line = facts.Clean(line); line != "" && !strings.HasPrefix(line, "# ") {
			sentences = append(sentences, Sentence{Text: strings.Clone(line)})
		}
	}
	return sentences, nil
}

// isOtherFormat spots a file that passed for text only because of what stands above its data.
func isOtherFormat(line string) bool {
	return slices.ContainsFunc([]string{"```", `{"`, `[{`, "<?xml", "</", "(<", "{<", ":- "}, func(start string) bool { return strings.HasPrefix(line, start) })
}

func sentencesOf(document format.Document) (sentences []Sentence) {
	for _, s := range document.Sentences {
		sentence := Sentence{Text: strings.Join(s.Words, " "), Parses: s.Parses}
		for _, formula := range s.Formulas {
			if formula != "" && !slices.Contains(sentence.Formulas, formula) {
				sentence.Formulas = append(sentence.Formulas, formula)
			}
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
