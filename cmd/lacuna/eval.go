package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
)

type evalCommand struct {
	Model       string   `arg:"" help:"A saved model."`
	Test        string   `arg:"" help:"The facts to rank, or a folder whose test file is ranked and whose others are filters; - is standard input."`
	Filter      []string `xor:"filter" sep:"none" placeholder:"FILE" help:"More true facts, which are no rivals; may be repeated."`
	Judged      bool     `xor:"judged" help:"The facts have a true/false column; give mean average precision."`
	Plot        string   `placeholder:"FILE.svg" help:"With --judged, draw the precision-recall curves."`
	Paths       *int     `xor:"judged,each,filter" placeholder:"N" help:"Rank the ends of random walks of 2 to N steps instead."`
	Embedding   bool     `xor:"judged" help:"Rank by the embedding alone, without the default model's blend."`
	PerRelation bool     `xor:"each" help:"Give a row for each relation."`
	formatFlag
	threadsFlag
	inputFlags
}

func (c *evalCommand) Run(ctx context.Context, out *console) (err error) {
	if err := c.checkFlags(); err != nil {
		return err
	}
	if isFolder(c.Test) {
		c.Filter = append(c.Filter, c.Test)
	}
	if c.Test, err = testFile(c.Test); err != nil {
		return err
	}
	return c.withModel(c.Model, out, func(model *lacuna.Model) error {
		if out.follows() && (c.Judged || c.Paths != nil) {
			return nil
		}
		if c.Judged {
			return c.judge(ctx, model, out)
		}
		if c.Paths != nil {
			return c.walk(ctx, model, out)
		}
		return c.rank(ctx, model, out)
	})
}

func (c *evalCommand) checkFlags() error {
	switch {
	case c.Judged && len(c.Filter) > 0:
		return usage("--filter does not go with --judged, which ranks only the facts of its file")
	case len(c.Columns) != 0 && len(c.Columns) != 3:
		return usage("--columns takes three columns: head, relation and tail")
	case c.Plot == "":
		return nil
	case !c.Judged:
		return usage("--plot draws precision against recall, which needs --judged")
	case !strings.EqualFold(filepath.Ext(c.Plot), ".svg"):
		return usage("--plot writes SVG; give a path that ends in .svg")
	}
	return refuseToReplace(c.Plot, c.Model, c.Test)
}

func (c *evalCommand) rank(ctx context.Context, model *lacuna.Model, out *console) error {
	test, err := c.read(c.Test)
	if err != nil {
		return err
	}
	filter, err := c.readWhole(c.Filter...)
	if err != nil {
		return err
	}
	evaluate := out.cluster.Evaluate
	if c.Embedding {
		evaluate = out.cluster.EvaluateEmbedding
	}
	e, err := evaluate(ctx, model, test, filter)
	if err != nil || out.follows() {
		return err
	}
	out.noteRepeats(test.Len() - e.Facts)
	if e.Unseen > 0 {
		out.note(fmt.Sprintf("facts with a name that the model never saw, counted as misses: %d", e.Unseen))
	}
	if e.Learned > 0 {
		out.note(fmt.Sprintf("facts that the model was trained on, which flatter it: %d", e.Learned))
	}
	if e.Fitted > 0 {
		out.note(fmt.Sprintf("validation facts, which the blend was fitted on, and which flatter it: %d", e.Fitted))
	}
	if !c.PerRelation {
		return c.writeRecord(metrics(e.Metrics))
	}
	names, _ := unzip(metrics(e.Metrics))
	return writeRows(c.formatFlag, append([]string{"relation"}, names...), slices.Values(e.ByRelation), func(r lacuna.RelationMetrics) []any {
		_, values := unzip(metrics(r.Metrics))
		return append([]any{r.Relation}, values...)
	})
}

func (c *evalCommand) walk(ctx context.Context, model *lacuna.Model, out *console) error {
	test, err := c.read(c.Test)
	if err != nil {
		return err
	}
	figures, err := model.EvaluatePaths(ctx, test, *c.Paths)
	if err != nil {
		return err
	}
	if count := figures[0].LeftOut; count > 0 {
		out.note(fmt.Sprintf("facts with a name that the model never saw, which no walk takes: %d", count))
	}
	fields := []string{"steps", "mrr", "hits_at_1", "hits_at_10", "walks", "new_mrr", "new_hits_at_10", "new_walks"}
	return writeRows(c.formatFlag, fields, slices.Values(figures), func(f lacuna.PathMetrics) []any {
		return []any{f.Steps, f.All.MRR, f.All.HitsAt1, f.All.HitsAt10, f.All.Facts, f.New.MRR, f.New.HitsAt10, f.New.Facts}
	})
}

func metrics(m lacuna.Metrics) []field {
	return []field{
		{"mrr", m.MRR}, {"hits_at_1", m.HitsAt1}, {"hits_at_3", m.HitsAt3}, {"hits_at_10", m.HitsAt10},
		{"mean_rank", m.MeanRank}, {"facts", m.Facts}, {"unseen", m.Unseen},
	}
}

func (c *evalCommand) judge(ctx context.Context, model *lacuna.Model, out *console) error {
	layout, err := c.layout(c.Test)
	if err != nil {
		return err
	}
	judgements, err := layout.ReadJudgements(c.Test)
	if err != nil {
		return err
	}
	p, err := model.EvaluateJudged(ctx, judgements)
	if err != nil {
		return err
	}
	out.noteRepeats(len(judgements) - p.Facts)
	if p.Unseen > 0 {
		out.note(fmt.Sprintf("facts that the model cannot score, counted as never returned: %d", p.Unseen))
	}
	if p.Known > 0 {
		out.note(fmt.Sprintf("facts that the model was given, which flatter it: %d", p.Known))
	}
	if others := len(p.ByRelation) - p.Relations; others > 0 {
		out.note(fmt.Sprintf("relations with no true fact, left out of the means: %d", others))
	}
	if c.Plot != "" {
		if err := p.SavePlot(c.Plot); err != nil {
			return err
		}
	}
	if !c.PerRelation {
		return c.writeRecord([]field{
			{"map", p.MAP}, {"weighted_map", p.WeightedMAP}, {"relations", p.Relations},
			{"facts", p.Facts}, {"true", p.True}, {"unseen", p.Unseen},
		})
	}
	return writeRows(c.formatFlag, []string{"relation", "average_precision", "facts", "true", "unseen"}, slices.Values(p.ByRelation),
		func(r lacuna.RelationPrecision) []any {
			return []any{r.Relation, r.AveragePrecision, r.Facts, r.True, r.Unseen}
		})
}
