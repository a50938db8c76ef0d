// Command text repeats the experiment of Takahashi, Inoue, Yanaka and Inui on other corpora, answers the questions that
// they left open, and prints Markdown tables. See docs/text-experiments.md.
package main

import (
	"context"

	"github.com/alecthomas/kong"
)

// bench is what every experiment needs.
type bench struct {
	Data    string `env:"LACUNA_DATA" default:"../shared/data" help:"The folder that holds text/ and kg/."`
	Threads int    `help:"Threads to use; by default one for each processor."`
}

func main() {
	var commands struct {
		Bench    bench           `embed:""`
		Gain     gainCommand     `cmd:"" help:"What a corpus adds to ComplEx with default settings."`
		Parts    partsCommand    `cmd:"" help:"What each use of the text and each encoder adds."`
		Table    tableCommand    `cmd:"" help:"The paper's Table 2."`
		Paths    pathsCommand    `cmd:"" help:"Path queries, with and without path training."`
		Geometry geometryCommand `cmd:"" help:"Whether paths and phrases lie near the relations that they imply."`
	}
	command := kong.Parse(&commands, kong.Bind(&commands.Bench), kong.BindTo(context.Background(), (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
