package main

import (
	"context"
	"fmt"
	"os"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/rows"
)

type parseCommand struct {
	Sentences []string `arg:"" optional:"" name:"sentence" help:"English sentences, each in quotes."`
	From      *string  `placeholder:"FILE" help:"A file with a sentence a line, or another parser's output."`
	Top       int      `default:"1" placeholder:"N" help:"How many parses of each sentence to give (1)."`
	Templates string   `placeholder:"FILE" help:"Semantic templates to use in place of the built-in ones."`
	Format    *string  `enum:"table,tsv,csv,json,jsonl,auto,jigg" placeholder:"FORMAT" help:"auto, jigg or json for whole trees, or table, tsv, csv or jsonl for rows. By default a drawing on a terminal, and TSV in a pipe."`
	HTML      *string  `name:"html" placeholder:"FILE" help:"Write the derivations as a page too."`
}

func (c *parseCommand) Run(ctx context.Context, out *console) error {
	if (c.From == nil) == (len(c.Sentences) == 0) || c.Top == 0 {
		return usage("give sentences, each in quotes, or else --from FILE, and a --top above 0")
	}
	page, err := openPage(c.HTML, append(given(c.From), c.Templates)...)
	if err != nil {
		return err
	}
	prover, err := entail.New(entail.Options{Knowledge: "none", Parses: c.Top, Templates: c.Templates})
	if err != nil {
		return err
	}
	sentences := make([]entail.Sentence, len(c.Sentences))
	for i, text := range c.Sentences {
		sentences[i].Text = text
	}
	if c.From != nil {
		if sentences, err = entail.ReadSentences(*c.From); err != nil {
			return err
		}
	}
	parsed, err := prover.ParseAll(ctx, sentences)
	if err != nil {
		return err
	}
	for _, p := range parsed {
		if p.Err != nil && len(parsed) == 1 {
			return p.Err
		} else if p.Err != nil {
			out.note(fmt.Sprintf("sentence %s: %v", p.ID, p.Err))
		}
		if page != nil {
			page.AddParses(p)
		}
	}
	if err := c.write(parsed); err != nil || page == nil {
		return err
	}
	return page.Save(*c.HTML)
}

func (c *parseCommand) write(parsed []entail.Parsed) error {
	format := formatFlag{(*rows.Format)(c.Format)}
	switch name := string(format.format()); {
	case name == "auto" || name == "jigg" || name == "json":
		return entail.WriteParses(os.Stdout, name, parsed)
	case c.Format == nil && name == string(rows.Table):
		return entail.WriteParses(os.Stdout, "text", parsed)
	}
	return rows.Write(os.Stdout, format.format(), []string{"id", "rank", "score", "derivation", "formula", "note"}, func(yield func([]any) bool) {
		for _, p := range parsed {
			if p.Err != nil && !yield([]any{p.ID, nil, nil, nil, nil, p.Err.Error()}) {
				return
			}
			for i, r := range p.Readings {
				if !yield([]any{p.ID, i + 1, float32(r.Score), r.Derivation(), r.Formula(), r.Note()}) {
					return
				}
			}
		}
	})
}
