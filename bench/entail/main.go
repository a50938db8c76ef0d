// Command entail measures proving, and prints Markdown tables. See docs/entailment-experiments.md.
package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/entail"
)

// bench is what every experiment needs.
type bench struct {
	Data   string `env:"LACUNA_DATA" default:"../shared/data" help:"The folder that holds entailment, ccg and lexical."`
	Verify bool   `help:"Have coqc check every certificate of the default settings."`
}

func main() {
	var commands struct {
		Bench    bench           `embed:""`
		Formulas formulasCommand `cmd:"" help:"Prove ccg2lambda's own formulas for FraCaS."`
		Text     textCommand     `cmd:"" help:"Prove SICK, LexSICK and FraCaS from raw text."`
		Table    tableCommand    `cmd:"" help:"Compare the kinds of knowledge, and the Go prover with the Coq tactic."`
		Tune     tuneCommand     `cmd:"" help:"Compare thresholds and numbers of parses on SICK train."`
		Coverage coverageCommand `cmd:"" help:"Count the sentences of SICK and EWT that get a formula."`
		Process  processCommand  `cmd:"" help:"Time one problem as a whole process."`
	}
	command := kong.Parse(&commands, kong.Bind(&commands.Bench), kong.BindTo(context.Background(), (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}

func (b *bench) path(parts ...string) string { return filepath.Join(b.Data, filepath.Join(parts...)) }

var sickFiles = map[string]string{"train": "SICK_train.txt.gz", "trial": "SICK_trial.txt"}

func (b *bench) sick(split string) ([]entail.Problem, error) {
	return entail.ReadProblems(b.path("entailment", "sick", sickFiles[split]))
}

// outcome is the results of some problems, proved one after another.
type outcome struct {
	results []entail.Result
	times   []time.Duration
	score   entail.Score
}

func prove(opt entail.Options, problems []entail.Problem) (o outcome, err error) {
	prover, err := entail.New(opt)
	if err != nil {
		return o, err
	}
	for _, problem := range problems {
		start := time.Now()
		result := prover.Prove(problem)
		o.results, o.times = append(o.results, result), append(o.times, time.Since(start))
		o.score.Add(result)
	}
	return o, nil
}

func (o outcome) mean() (mean time.Duration) {
	for _, t := range o.times {
		mean += t
	}
	return mean / time.Duration(len(o.times))
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(t time.Duration) string { return fmt.Sprintf("%.2f", t.Seconds()*1000) }

func percent(share float64) string { return fmt.Sprintf("%.1f", 100*share) }

func scoreHeader(first string) {
	markdown.Header(first, "Problems", "Accuracy, %", "Precision, %", "Recall, %", "Mean, ms")
}

func scoreRow(name string, s entail.Score, mean time.Duration) {
	markdown.Row(name, fmt.Sprint(s.Total()), percent(s.Accuracy()), percent(s.Precision()), percent(s.Recall()), milliseconds(mean))
}

// verify has coqc check each certificate, if that was asked for.
func (b *bench) verify(ctx context.Context, name string, opt entail.Options, problems []entail.Problem) error {
	if opt.Verify = b.Verify; !b.Verify {
		return nil
	}
	prover, err := entail.New(opt)
	if err != nil {
		return err
	}
	proved := 0
	for result, err := range prover.ProveAll(ctx, problems) {
		if err != nil {
			return fmt.Errorf("%s, problem %s: %w", name, result.ID, err)
		} else if result.Proved() {
			proved++
		}
	}
	fmt.Printf("\n%s: coqc accepted all %d certificates.\n", name, proved)
	return nil
}
