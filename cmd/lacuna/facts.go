package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lacuna/lacuna"
)

type factsCommand struct {
	Files []string `arg:"" name:"facts" help:"Files of facts; - is standard input."`
	Stats bool     `help:"Count the facts and their names instead."`
	factFormatFlag
	inputFlags
}

func (c *factsCommand) Run(out *console) error {
	if c.Stats && c.forRows().format().IsRDF() {
		return usage("--stats gives counts, and RDF is for facts; choose another --format")
	}
	facts, err := c.readKnown(c.Files...)
	if err != nil {
		return err
	}
	if c.Stats {
		s := facts.Stats()
		return c.forRows().writeRecord([]field{{"facts", s.Facts}, {"entities", s.Entities}, {"relations", s.Relations}, {"repeats", s.Repeats}})
	}
	distinct := facts.Distinct()
	out.noteRepeats(facts.Len() - distinct.Len())
	return writeRows(c.forRows(), []string{"head", "relation", "tail"}, distinct.All(),
		func(f lacuna.Fact) []any { return []any{f.Head, f.Relation, f.Tail} })
}

type splitCommand struct {
	Files      []string `arg:"" optional:"" name:"facts" help:"Files of facts; - is standard input."`
	Output     string   `short:"o" required:"" placeholder:"DIR" help:"The folder for train.tsv, valid.tsv and test.tsv."`
	Format     string   `enum:"tsv,csv,jsonl,parquet,nt,nq,ttl" default:"tsv" placeholder:"FORMAT" help:"The format and extension of the three: tsv, csv, jsonl, parquet, nt, nq or ttl."`
	ValidShare float64  `default:"0.1" placeholder:"SHARE" help:"The share of the facts for validation (0.1)."`
	TestShare  float64  `default:"0.1" placeholder:"SHARE" help:"The share of the facts for testing (0.1)."`
	Seed       uint64   `placeholder:"N" help:"The seed of the random choice."`
	Text       []string `sep:"none" placeholder:"PATH" help:"Keep only the facts among this corpus's entities. With no files of facts, take those that it annotates."`
	Names      *string  `placeholder:"FILE" help:"Rows of an entity and a name that the text uses for it."`
	inputFlags
}

func (c *splitCommand) Run(ctx context.Context, out *console) error {
	var paths []string
	inputs := slices.Concat(filesOf(c.Files), c.Text, given(c.Names))
	for _, name := range []string{"train.", "valid.", "test."} {
		paths = append(paths, filepath.Join(c.Output, name+c.Format))
	}
	for _, path := range append([]string{c.Output}, paths...) {
		if err := refuseToReplace(path, inputs...); err != nil {
			return err
		}
	}
	if err := refuseAsText(c.Text, slices.Concat(filesOf(c.Files), given(c.Names), paths)...); err != nil {
		return err
	}
	facts, err := c.gather(ctx, out)
	if err != nil {
		return err
	}
	split, err := facts.Split(c.ValidShare, c.TestShare, c.Seed)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Output, 0o777); err != nil {
		return err
	}
	for i, part := range []*lacuna.Facts{split.Train, split.Valid, split.Test} {
		if err := part.Save(paths[i]); err != nil {
			return err
		}
	}
	train, valid, test := split.Train.Len(), split.Valid.Len(), split.Test.Len()
	out.noteRepeats(facts.Len() - train - valid - test)
	out.note(fmt.Sprintf("wrote %d training, %d validation and %d test facts to %s", train, valid, test, c.Output))
	if split.Short > 0 {
		out.note(fmt.Sprintf("validation and test are %d short of their shares: each other fact is needed to keep some name in training", split.Short))
	}
	if labels, _ := facts.Literals(); labels > 0 {
		out.note("the three files have no labels; to keep them, train with --names and the file that has them")
	}
	if valid == 0 {
		out.note("valid." + c.Format + " is empty, so train without --valid")
	}
	return nil
}

func (c *splitCommand) gather(ctx context.Context, out *console) (*lacuna.Facts, error) {
	if len(c.Files)+len(c.Text) == 0 {
		return nil, usage("give files of facts, or an annotated corpus with --text")
	}
	facts, err := c.readWhole(c.Files...)
	if err != nil {
		return nil, err
	}
	text, err := c.readNamedText(ctx, c.Text, facts, c.Names, out)
	if text == nil || err != nil {
		return facts, err
	}
	if len(c.Files) == 0 {
		if facts = text.Facts(); facts.Len() == 0 {
			return nil, usage("this corpus annotates no facts; give files of facts as well")
		}
	}
	among := facts.Among(text)
	if among.Len() == 0 {
		return nil, errors.New("there is no fact between two entities that the text mentions")
	}
	out.note(fmt.Sprintf("facts among the entities of the text: %d of %d", among.Stats().Facts, facts.Stats().Facts))
	return among, nil
}
