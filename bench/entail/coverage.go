package main

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/entail"
)

type coverageCommand struct {
	Split string `enum:"dev,test" default:"test" help:"Which sentences of EWT: dev or test."`
}

func (c coverageCommand) Run(ctx context.Context, b *bench) error {
	var sick []string
	for _, split := range []string{"train", "trial"} {
		problems, err := b.sick(split)
		if err != nil {
			return err
		}
		for _, p := range problems {
			sick = append(sick, p.Premises[0].Text, p.Hypothesis.Text)
		}
	}
	slices.Sort(sick)
	web, err := shortSentences(b.path("ccg", "ud-english-ewt", "en_ewt-ud-"+c.Split+".conllu.gz"))
	if err != nil {
		return err
	}
	markdown.Header("Sentences", "Number", "With a formula, %", "From a whole parse, %")
	if err := cover(ctx, "SICK train and trial", slices.Compact(sick)); err != nil {
		return err
	}
	return cover(ctx, "EWT "+c.Split+", up to 25 tokens", web)
}

func cover(ctx context.Context, name string, texts []string) error {
	prover, err := entail.New(entail.Options{})
	if err != nil {
		return err
	}
	sentences := make([]entail.Sentence, len(texts))
	for i, text := range texts {
		sentences[i].Text = text
	}
	parsed, err := prover.ParseAll(ctx, sentences)
	share := func(good func(entail.Reading) bool) string {
		without := slices.DeleteFunc(slices.Clone(parsed), func(p entail.Parsed) bool { return slices.ContainsFunc(p.Readings, good) })
		return percent(1 - float64(len(without))/float64(len(texts)))
	}
	markdown.Row(name, fmt.Sprint(len(texts)), share(func(r entail.Reading) bool { return r.Formula() != "" }),
		share(func(r entail.Reading) bool { return r.Note() == "" }))
	return err
}

// shortSentences is the texts of a CoNLL-U file that have at most 25 words.
func shortSentences(path string) (texts []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(plain)
	for block := range strings.SplitSeq(string(data), "\n\n") {
		if _, rest, found := strings.Cut(block, "# text = "); found && !strings.Contains(rest, "\n26\t") {
			text, _, _ := strings.Cut(rest, "\n")
			texts = append(texts, text)
		}
	}
	return texts, err
}
