package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lacuna/lacuna"
)

// set is a graph's three parts, and its corpus if it has one.
type set struct {
	*bench
	folder             string
	train, valid, test *lacuna.Facts
	text               *lacuna.Text
}

const corpusFile = "corpus.jsonl.gz"

func (b *bench) graph(kind, name string) (s *set, err error) {
	s = &set{bench: b, folder: filepath.Join(b.Data, kind, name)}
	for part, facts := range map[string]**lacuna.Facts{"train": &s.train, "valid": &s.valid, "test": &s.test} {
		paths, _ := filepath.Glob(filepath.Join(s.folder, part+".tsv*"))
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no %s.tsv; set LACUNA_DATA to the folder of data sets", s.folder, part)
		}
		if *facts, err = lacuna.ReadFacts(paths[0]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (b *bench) graphAndText(ctx context.Context, name string) (*set, error) {
	s, err := b.graph("text", name)
	if err != nil {
		return nil, err
	}
	s.text, err = lacuna.Linking{}.ReadText(ctx, filepath.Join(s.folder, corpusFile))
	return s, err
}

// plainText is the corpus without annotations or sentence marks, a document a paragraph, linked by the training facts' names.
func (s *set) plainText(ctx context.Context) (*lacuna.Text, error) {
	file, err := os.Open(filepath.Join(s.folder, corpusFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var plain strings.Builder
	unmarked := strings.NewReplacer("@@START@@ ", "", " @@END@@", "")
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var document struct{ Tokens []string }
		if err := decoder.Decode(&document); err != nil {
			return nil, err
		}
		plain.WriteString(unmarked.Replace(strings.Join(document.Tokens, " ")) + "\n\n")
	}
	return lacuna.Linking{Facts: s.train}.Read(ctx, strings.NewReader(plain.String()), "plain.txt")
}

// learn stops on the validation facts.
func (s *set) learn(ctx context.Context, opt lacuna.Options) (*lacuna.Model, error) {
	opt.Valid, opt.Threads = s.valid, s.Threads
	return lacuna.Train(ctx, s.train, opt)
}

// measure learns a model and ranks the test facts.
func (s *set) measure(ctx context.Context, opt lacuna.Options) (lacuna.Metrics, error) {
	model, err := s.learn(ctx, opt)
	if err != nil {
		return lacuna.Metrics{}, err
	}
	model.Threads = s.Threads
	e, err := model.Evaluate(ctx, s.test)
	return e.Metrics, err
}
