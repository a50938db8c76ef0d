package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/entail"
)

type formulasCommand struct{}

func (formulasCommand) Run(ctx context.Context, b *bench) error {
	problems, theirs, err := b.formulas()
	if err != nil {
		return err
	}
	markdown.Header("Prover", "Right", "Of", "Precision, %", "Median, ms", "Mean, ms")
	markdown.Row("ccg2lambda", fmt.Sprint(theirs.Right()), fmt.Sprint(theirs.Total()), percent(theirs.Precision()), "", "")
	for _, knowledge := range []string{"none", entail.DefaultKnowledge} {
		o, err := prove(entail.Options{Logic: true, Knowledge: knowledge}, problems)
		if err != nil {
			return err
		}
		markdown.Row("`--knowledge "+knowledge+"`", fmt.Sprint(o.score.Right()), fmt.Sprint(o.score.Total()), percent(o.score.Precision()),
			milliseconds(median(o.times)), milliseconds(o.mean()))
	}
	return b.verify(ctx, "FraCaS formulas", entail.Options{Logic: true}, problems)
}

// formulas is the problems that ccg2lambda made of FraCaS, and its own score, with no answer read as unknown.
func (b *bench) formulas() (problems []entail.Problem, theirs entail.Score, err error) {
	answers, err := readRows(b.path("ccg", "fracas-ccg2lambda", "answers.tsv"))
	if err != nil {
		return nil, theirs, err
	}
	rows, err := readRows(b.path("ccg", "fracas-ccg2lambda", "formulas.tsv"))
	formulas := map[string][]string{}
	for _, row := range rows {
		formulas[row[0]] = append(formulas[row[0]], row[4])
	}
	for _, row := range answers {
		problem := entail.NewProblem(formulas[row[0]]...)
		problem.ID, problem.Gold = row[0], row[1]
		problems = append(problems, problem)
		theirs.Add(entail.Result{Gold: row[1], Answer: cmp.Or(row[2], entail.Unknown)})
	}
	return problems, theirs, err
}

// readRows leaves out the header.
func readRows(path string) (rows [][]string, err error) {
	data, err := os.ReadFile(path)
	_, body, _ := strings.Cut(string(data), "\n")
	for line := range strings.Lines(body) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return rows, err
}
