package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/internal/plot"
)

type experimentsCommand struct {
	Only    []string `enum:"zero-shot,few-labels,complete,asymmetry" default:"zero-shot,few-labels,complete,asymmetry" help:"The experiments to run."`
	Methods []string `enum:"mf,infer,post,pre,joint,auto" default:"mf,infer,post,pre,joint" help:"The methods to run in zero-shot and complete; by default all but auto, which is slow."`
	Plots   string   `default:"bench/.work" placeholder:"DIR" help:"The folder for the plots (bench/.work)."`

	bench *bench
	done  map[trial]result // experiments share some runs
}

// trial is a method, and the share of the Freebase training cells that it is given.
type trial struct {
	method string
	share  float64
}

func (c *experimentsCommand) Run(ctx context.Context, b *bench) error {
	c.bench, c.done = b, map[trial]result{}
	if err := os.MkdirAll(c.Plots, 0o777); err != nil {
		return err
	}
	experiments := map[string]func(context.Context) error{
		"zero-shot": c.zeroShot, "few-labels": c.fewLabels, "complete": c.complete, "asymmetry": c.asymmetry,
	}
	for _, name := range c.Only {
		fmt.Printf("## %s\n", name)
		if err := experiments[name](ctx); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

// results runs each method on a share of the labels. With all of them, it scores the relations that have no rule too.
func (c *experimentsCommand) results(ctx context.Context, share float64, methods ...string) (results []result, err error) {
	relations, settings := c.bench.concluded, zeroShotSettings
	if share == 1 {
		relations, settings = c.bench.evaluated, completeSettings
	}
	for _, method := range methods {
		r, ok := c.done[trial{method, share}]
		if !ok {
			opt := settings
			if method == auto {
				opt = lacuna.Options{}
			}
			if r, err = c.bench.run(ctx, method, opt, c.bench.testTask(share, relations)); err != nil {
				return nil, err
			}
			if share < 1 {
				r.model = nil // only asymmetry looks at a model again
			}
			c.done[trial{method, share}] = r
		}
		results = append(results, r)
	}
	return results, nil
}

// chosen is those of an experiment's methods, and auto, that were asked for.
func (c *experimentsCommand) chosen(all []string) []string {
	return slices.DeleteFunc(append(slices.Clone(all), auto), func(method string) bool { return !slices.Contains(c.Methods, method) })
}

func (c *experimentsCommand) zeroShot(ctx context.Context) error {
	results, err := c.results(ctx, 0, c.chosen(methods)...)
	if err != nil {
		return err
	}
	printPrecision(results, publishedZeroShot)
	return c.plotCurves("zero-shot", "No Freebase training cell", results)
}

func (c *experimentsCommand) fewLabels(ctx context.Context) error {
	chart := plot.Chart{
		Title: "Few labels", XLabel: "Share of the Freebase training cells", YLabel: "Weighted MAP",
		X: []float64{0, 0.1, 0.25, 0.5}, Lines: make([]plot.Line, len(methods)),
	}
	markdown.Header("Weighted MAP, by share of labels", methods...)
	for _, share := range chart.X {
		results, err := c.results(ctx, share, methods...)
		if err != nil {
			return err
		}
		for i, r := range results {
			chart.Lines[i] = plot.Line{Name: r.name, Y: append(chart.Lines[i].Y, r.WeightedMAP)}
		}
		printRow(fmt.Sprint(share), results, func(r result) string { return markdown.Figure(r.WeightedMAP) })
	}
	return chart.Save(filepath.Join(c.Plots, "few-labels.svg"))
}

// embeddings are the methods whose scores are the embedding's own.
var embeddings = []string{"mf", "pre", "joint"}

func (c *experimentsCommand) complete(ctx context.Context) error {
	var results []result
	for _, name := range baselines {
		r, err := c.bench.baseline(name)
		if err != nil {
			return err
		}
		results = append(results, r)
	}
	ours, err := c.results(ctx, 1, c.chosen(embeddings)...)
	if err != nil {
		return err
	}
	results = append(results, ours...)
	printPrecision(results, publishedComplete)
	return c.plotCurves("complete", "Every Freebase training cell", results)
}

func (c *experimentsCommand) asymmetry(ctx context.Context) error {
	results, err := c.results(ctx, 1, embeddings...)
	if err != nil {
		return err
	}
	markdown.Header("Method", "Rules", "Converses", "Published: rules", "Published: converses")
	for _, r := range results {
		rules, converses, err := c.bench.obedience(ctx, r.model)
		if err != nil {
			return err
		}
		published := publishedAsymmetry[r.name]
		markdown.Row(r.name, markdown.Figure(rules), markdown.Figure(converses), published[0], published[1])
	}
	return nil
}

// obedience is the mean probability that a model gives to the rules, and to their converses.
func (d *data) obedience(ctx context.Context, model *lacuna.Model) (rules, converses float64, err error) {
	checks, err := model.CheckRules(ctx, d.rules)
	checks = slices.DeleteFunc(checks, func(c lacuna.RuleCheck) bool { return math.IsNaN(c.Score) || math.IsNaN(c.Converse) })
	for _, c := range checks {
		rules, converses = rules+c.Score, converses+c.Converse
	}
	return rules / float64(len(checks)), converses / float64(len(checks)), err
}

func (c *experimentsCommand) plotCurves(name, title string, results []result) error {
	var lines []plot.Line
	for _, r := range results {
		lines = append(lines, plot.Line{Name: r.name, Y: r.Curve[:]})
	}
	return plot.PrecisionRecall(title, lines).Save(filepath.Join(c.Plots, name+".svg"))
}
