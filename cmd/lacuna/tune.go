package main

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/store"
)

type tuneCommand struct {
	Files  []string `arg:"" name:"facts" help:"Files of facts; - is standard input."`
	Output string   `short:"o" required:"" placeholder:"CONFIG" help:"Where to save the best settings. The trials are kept beside it, and the same command goes on from them."`
	Trials *int     `placeholder:"N" help:"How many trials to run in all: 20, or as many as --budget affords."`
	Plot   string   `placeholder:"FILE.svg" help:"Also plot the expected best score against the number of trials."`
	formatFlag
	learning
}

func (c *tuneCommand) Run(ctx context.Context, out *console) (err error) {
	tuning := lacuna.Tuning{Trials: positive("trials", c.Trials, &err)}
	if c.Output == "" {
		return usage("-o is empty; give the path of the config")
	}
	if err := cmp.Or(err, c.checkPlot()); err != nil {
		return err
	}
	facts, opt, err := c.prepare(ctx, c.Files, c.Output, out)
	if err != nil {
		return err
	}
	tuned, err := lacuna.Tune(interruptible(ctx), facts, opt, tuning)
	if len(tuned.Trials) == 0 || out.follows() {
		return err
	}
	out.endBar()
	if c.Plot != "" {
		err = cmp.Or(err, tuned.SavePlot(c.Plot))
	}
	return cmp.Or(err, c.writeTrials(tuned))
}

func (c *tuneCommand) checkPlot() error {
	if c.Plot == "" {
		return nil
	}
	plot, _ := filepath.Abs(c.Plot)
	config, _ := filepath.Abs(c.Output)
	if !strings.EqualFold(filepath.Ext(c.Plot), ".svg") || plot == config {
		return usage("--plot is " + c.Plot + "; give it a file of its own that ends in .svg")
	}
	return cmp.Or(refuseToReplace(c.Plot, append(c.inputs(c.Files), c.Output)...), store.CheckWritable(c.Plot))
}

func (c *tuneCommand) writeTrials(tuned lacuna.Tuned) error {
	fields := []string{"trial", "status", "best", "mrr", "epochs", "seconds"}
	for _, name := range tuned.Searched {
		fields = append(fields, strings.ReplaceAll(name, "-", "_"))
	}
	return writeRows(c.formatFlag, fields, slices.Values(tuned.Trials), func(t lacuna.Trial) []any {
		var mrr any
		if t.MRR > 0 {
			mrr = t.MRR
		}
		row, settings := []any{t.Number, t.Status, t.Number == tuned.Best.Number, mrr, t.Epochs, t.Seconds}, maps.Collect(t.Config.All())
		for _, name := range tuned.Searched {
			row = append(row, settings[name])
		}
		return row
	})
}
