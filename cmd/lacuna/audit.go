package main

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna"
)

type auditCommand struct {
	Files    []string `arg:"" name:"facts" help:"Files of facts; - is standard input."`
	Top      int      `default:"100" placeholder:"N" help:"How many facts to list (100), least probably true first."`
	Relation []string `sep:"none" placeholder:"NAME" help:"List only this relation's facts; may be repeated."`
	Wrong    *float64 `placeholder:"SHARE" help:"The share of the given facts that is taken to be wrong (0.02)."`
	factFormatFlag
	learning
}

func (c *auditCommand) Run(ctx context.Context, out *console) (err error) {
	scrutiny := lacuna.Scrutiny{Top: positive("top", &c.Top, &err), Relations: c.Relation, Wrong: positive("wrong", c.Wrong, &err)}
	if err != nil {
		return err
	}
	if err := scrutiny.Check(lacuna.Options{Resume: c.Resume}); err != nil {
		return err
	}
	c.judgesAll = true
	facts, opt, err := c.prepare(ctx, c.Files, "", out)
	if err != nil {
		return err
	}
	suspects, err := lacuna.Audit(ctx, facts, opt, scrutiny)
	if err != nil {
		return err
	}
	out.endBar()
	return writeRows(c.forRows(), []string{"head", "relation", "tail", "probability", "reason"}, slices.Values(suspects),
		func(s lacuna.Suspect) []any {
			return []any{s.Head, s.Relation, s.Tail, probability(s.Probability), s.Reason}
		})
}
