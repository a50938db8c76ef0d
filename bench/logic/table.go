package main

import (
	"fmt"
	"path"
	"slices"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
)

func printRow(name string, results []result, cell func(result) string) {
	markdown.Row(name, cells(results, cell)...)
}

func cells(results []result, cell func(result) string) (all []string) {
	for _, r := range results {
		all = append(all, cell(r))
	}
	return all
}

// printPrecision has a column for each result, and a row for each relation, the largest first.
func printPrecision(results []result, paper published) {
	markdown.Header("Relation (true cells)", cells(results, func(r result) string { return r.name })...)
	relations := slices.Clone(results[0].ByRelation)
	slices.SortStableFunc(relations, func(a, b lacuna.RelationPrecision) int { return b.True - a.True })
	for _, relation := range relations {
		at := slices.Index(results[0].ByRelation, relation)
		name := fmt.Sprintf("%s/%s (%d)", path.Base(path.Dir(relation.Relation)), path.Base(relation.Relation), relation.True)
		printRow(name, results, func(r result) string { return fmt.Sprintf("%.2f", r.ByRelation[at].AveragePrecision) })
	}
	printRow("**MAP**", results, func(r result) string { return "**" + markdown.Figure(r.MAP) + "**" })
	printRow("published", results, func(r result) string { return paper[r.name][0] })
	printRow("**Weighted MAP**", results, func(r result) string { return "**" + markdown.Figure(r.WeightedMAP) + "**" })
	printRow("published", results, func(r result) string { return paper[r.name][1] })
}
