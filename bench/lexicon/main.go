// Command lexicon measures the built-in lexicon, repeats the training of Yoshikawa, Mineshima, Noji and Bekki, and
// prints Markdown tables. See docs/lexicon.md.
package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// bench is what every experiment needs.
type bench struct {
	Data    string `env:"LACUNA_DATA" default:"../shared/data" help:"The folder that holds lexical/ and entailment/."`
	Threads int    `help:"Threads to use; by default one for each processor."`
}

func main() {
	var commands struct {
		Bench   bench          `embed:""`
		Shipped shippedCommand `cmd:"" help:"Recall, precision, phrases and speed of the built-in lexicon."`
		Paper   paperCommand   `cmd:"" help:"The paper's data set, and MRR with and without skip-gram."`
	}
	command := kong.Parse(&commands, kong.Bind(&commands.Bench), kong.BindTo(context.Background(), (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}

func dataSet(r lexicon.Recipe) (_ *lexicon.DataSet, err error) {
	if r.WordNet, err = wordnet.Read(wordnet.Folder()); err != nil {
		return nil, err
	}
	return lexicon.NewDataSet(r)
}
