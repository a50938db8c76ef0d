package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/entail"
)

type textCommand struct{}

func (textCommand) Run(ctx context.Context, b *bench) error {
	scoreHeader("Set")
	for _, set := range [][]string{{"SICK train", "sick", sickFiles["train"]}, {"SICK trial", "sick", sickFiles["trial"]}, {"LexSICK", "lexsick", "lexsick.txt"}} {
		problems, err := entail.ReadProblems(b.path("entailment", set[1], set[2]))
		if err != nil {
			return err
		}
		o, err := prove(entail.Options{}, problems)
		if err != nil {
			return err
		}
		scoreRow(set[0], o.score, o.mean())
	}
	fracas, err := entail.ReadProblems(b.path("entailment", "fracas", "fracas.xml"))
	if err != nil {
		return err
	}
	o, err := prove(entail.Options{}, fracas)
	if err != nil {
		return err
	}
	printSections(o.results)
	trial, err := b.sick("trial")
	if err == nil {
		err = b.verify(ctx, "SICK trial", entail.Options{}, trial)
	}
	if err == nil {
		err = b.verify(ctx, "FraCaS", entail.Options{}, fracas)
	}
	return err
}

// untreated is the sections of FraCaS whose constructions have no templates.
var untreated = []string{"anaphora", "ellipsis", "temporal"}

func printSections(results []entail.Result) {
	const together = "the six sections"
	var names []string
	scores := map[string]*[3]entail.Score{together: {}} // odd, even, and all
	for _, r := range results {
		if scores[r.Group] == nil {
			names, scores[r.Group] = append(names, r.Group), &[3]entail.Score{}
		}
		number, _ := strconv.Atoi(r.ID)
		sections := []string{r.Group, together}
		if slices.ContainsFunc(untreated, func(name string) bool { return strings.Contains(strings.ToLower(r.Group), name) }) {
			sections = sections[:1]
		}
		for _, section := range sections {
			scores[section][1-number%2].Add(r)
			scores[section][2].Add(r)
		}
	}
	fmt.Println()
	markdown.Header("FraCaS section", "Odd", "Even", "All")
	for _, name := range append(names, together) {
		var cells []string
		for _, s := range scores[name] {
			cells = append(cells, fmt.Sprintf("%d of %d, %s%%", s.Right(), s.Total(), percent(s.Accuracy())))
		}
		markdown.Row(name, cells...)
	}
}

type tuneCommand struct{}

func (tuneCommand) Run(b *bench) error {
	problems, err := b.sick("train")
	if err != nil {
		return err
	}
	scoreHeader("Setting")
	for _, opt := range []entail.Options{
		{Threshold: 0.05}, {Threshold: 0.1}, {Threshold: 0.2}, {Threshold: 0.3}, {Threshold: 0.4}, {Threshold: 0.6}, {Parses: 1}, {Parses: 2}, {Parses: 4}, {Parses: 8},
	} {
		o, err := prove(opt, problems)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("`--parses %d`", opt.Parses)
		if opt.Threshold > 0 {
			name = fmt.Sprintf("`--threshold %g`", opt.Threshold)
		}
		scoreRow(name, o.score, o.mean())
	}
	return nil
}
