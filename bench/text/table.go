package main

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
)

type tableCommand struct {
	Set    string `arg:"" default:"redocred"`
	Loss   string `default:"margin" enum:"margin,softmax,logistic"`
	Trials int    `default:"8" help:"Of the search for each row's settings."`
	Seeds  int    `default:"3"`
	Epochs int    `default:"16"`
}

var rows = []struct {
	name, preset string
	text         bool
}{
	{"TransE (facts only)", "transe", false},
	{"TransE", "transe", true},
	{"TransE + COMP", "transe-comp", true},
	{"UGTransE", "ug-transe", true},
	{"UGTransE + COMP", "ug-transe-comp", true},
}

// sized fixes what decides a run's cost, so that a search is about the rest.
func sized(preset, loss string, epochs int) lacuna.Options {
	opt := lacuna.Options{Preset: preset, Loss: loss, Epochs: epochs, Dim: 64, Batch: 256, Samples: 256}
	if loss == "margin" {
		opt.Samples = 32
	}
	switch preset {
	case "transe-comp":
		opt.Walks = 1
	case "ug-transe":
		opt.EncoderDim = 32
	case "ug-transe-comp":
		opt.Walks, opt.EncoderDim = 1, 32
	}
	return opt
}

func (c *tableCommand) Run(ctx context.Context, b *bench) error {
	s, err := b.graphAndText(ctx, c.Set)
	if err != nil {
		return err
	}
	markdown.Header("Model", "Hits@1", "Hits@10", "MRR", "Validation MRR, defaults", "tuned")
	for _, row := range rows {
		opt := sized(row.preset, c.Loss, c.Epochs)
		if opt.Valid, opt.Threads = s.valid, b.Threads; row.text {
			opt.Text = s.text
		}
		tuned, err := lacuna.Tune(ctx, s.train, opt, lacuna.Tuning{Trials: c.Trials})
		if err != nil {
			return err
		}
		if opt, err = opt.Over(tuned.Best.Config); err != nil {
			return err
		}
		var first, ten, mrr []float64
		for opt.Seed = 1; opt.Seed <= uint64(c.Seeds); opt.Seed++ {
			m, err := s.measure(ctx, opt)
			if err != nil {
				return err
			}
			first, ten, mrr = append(first, m.HitsAt1), append(ten, m.HitsAt10), append(mrr, m.MRR)
		}
		markdown.Row(row.name, markdown.Figure(stat.Mean(first, nil)), markdown.Figure(stat.Mean(ten, nil)), spread(mrr),
			markdown.Figure(tuned.Trials[0].MRR), markdown.Figure(tuned.Best.MRR))
	}
	return nil
}

func spread(values []float64) string {
	if len(values) == 1 {
		return markdown.Figure(values[0])
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return fmt.Sprintf("%.3f ± %.3f", mean, deviation)
}
