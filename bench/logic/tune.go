package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
)

type tuneCommand struct {
	Labels string   `arg:"" enum:"zero-shot,complete" help:"zero-shot or complete."`
	Method string   `arg:"" enum:"mf,infer,post,pre,joint,auto" help:"mf, infer, post, pre, joint or auto."`
	Fair   bool     `help:"Rank only the pairs with several patterns. One with a single pattern is in the matrix only if Freebase has it."`
	Pairs  int      `help:"Rank only so many of the held-out pairs, which is quicker; by default all."`
	Trials []string `arg:"" sep:"none" help:"For each trial, fields of lacuna.Options as JSON: '{\"Samples\":4,\"L2\":0.003}'."`
}

func (c *tuneCommand) Run(ctx context.Context, b *bench) error {
	t := b.heldOutTask(1, b.concluded)
	if c.Labels == "complete" {
		t = b.heldOutTask(5, b.evaluated)
	}
	if c.Fair {
		t = t.fair()
	}
	if c.Pairs > 0 {
		t = t.withPairs(c.Pairs)
	}
	markdown.Header(c.Labels+", "+c.Method, "MAP", "Weighted MAP", "Rules", "Converses")
	for _, trial := range c.Trials {
		var opt lacuna.Options
		decoder := json.NewDecoder(strings.NewReader(trial))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&opt); err != nil {
			return fmt.Errorf("%s: %w", trial, err)
		}
		r, err := b.run(ctx, c.Method, opt, t)
		if err != nil {
			return err
		}
		row := []string{markdown.Figure(r.MAP), markdown.Figure(r.WeightedMAP), "", ""}
		if c.Labels == "complete" && slices.Contains(embeddings, c.Method) {
			rules, converses, err := b.obedience(ctx, r.model)
			if err != nil {
				return err
			}
			row[2], row[3] = markdown.Figure(rules), markdown.Figure(converses)
		}
		markdown.Row("`"+trial+"`", row...)
	}
	return nil
}
