package main

import (
	"context"
	"reflect"
	"slices"

	"github.com/lacuna/lacuna"
)

type completeCommand struct {
	Files      []string `arg:"" name:"facts-or-model" help:"Files or a folder of facts to learn from, or one model; - is standard input."`
	Top        int      `default:"100" placeholder:"N" help:"How many facts to list (100)."`
	Relation   []string `sep:"none" placeholder:"NAME" help:"List only this relation's facts; may be repeated."`
	Exhaustive bool     `help:"Ask about every entity and relation. Slow on a large graph, and seldom finds more."`
	Save       string   `placeholder:"MODEL" help:"Also save the model that is learned."`
	reportFlag
	factFormatFlag
	learning
}

func (c *completeCommand) Run(ctx context.Context, out *console) (err error) {
	search := lacuna.Search{Top: positive("top", &c.Top, &err), Relations: c.Relation, Exhaustive: c.Exhaustive, Observer: out.observer(c.Budget)}
	if err != nil {
		return err
	}
	find := c.fromFacts
	if len(c.Files) == 1 && lacuna.IsModel(c.Files[0]) {
		find = c.fromModel
	}
	findings, err := find(ctx, search, out)
	if err != nil {
		return err
	}
	out.endBar()
	return c.writeFindings(findings)
}

func (f factFormatFlag) writeFindings(findings []lacuna.Finding) error {
	return writeRows(f.forRows(), []string{"head", "relation", "tail", "probability", "reason"}, slices.Values(findings),
		func(f lacuna.Finding) []any {
			return []any{f.Head, f.Relation, f.Tail, probability(f.Probability), f.Reason.String()}
		})
}

func (c *completeCommand) fromFacts(ctx context.Context, search lacuna.Search, out *console) ([]lacuna.Finding, error) {
	facts, opt, err := c.prepareReported(ctx, c.Files, c.Save, c.Report, out)
	if err != nil {
		return nil, err
	}
	return lacuna.Complete(interruptible(ctx), facts, opt, search)
}

func (c *completeCommand) fromModel(ctx context.Context, search lacuna.Search, out *console) (findings []lacuna.Finding, err error) {
	if !reflect.ValueOf(c.trainFlags).IsZero() || c.Save != "" || c.Report != "" {
		return nil, usage(c.Files[0] + " is already trained, so the options of training do not apply; give files of facts to train anew")
	}
	if out.follows() {
		return nil, lacuna.ErrOtherRank
	}
	if positive("budget", c.Budget, &err); err != nil {
		return nil, err
	}
	err = c.withModel(c.Files[0], out, func(model *lacuna.Model) error {
		search.Budget = c.left()
		findings, err = model.Complete(ctx, search)
		return err
	})
	return findings, err
}

// probability drops the digits that only rounding made.
func probability(p float64) float32 { return float32(p) }
