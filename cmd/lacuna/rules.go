package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/rows"
	"github.com/lacuna/lacuna/internal/store"
)

type rulesCommands struct {
	Mine  mineCommand  `cmd:"" help:"Find rules in facts, or in a trained model."`
	Check checkCommand `cmd:"" help:"Measure how far a model obeys rules."`
	Apply applyCommand `cmd:"" help:"List what follows from facts by rules."`
}

func (f *inputFlags) readRules(path *string) (*lacuna.Rules, error) {
	if path == nil {
		return nil, nil
	}
	if err := f.claimStdin(*path); err != nil {
		return nil, err
	}
	return lacuna.ReadRules(*path)
}

type mineCommand struct {
	Files         []string     `arg:"" name:"facts-or-model" help:"Files of facts, or one model; - is standard input."`
	Output        string       `short:"o" xor:"output" placeholder:"FILE" help:"Write the file of rules here, not to standard output."`
	MinSupport    *int         `placeholder:"N" help:"The fewest cases behind a rule."`
	MinConfidence *float64     `placeholder:"X" help:"The lowest weight of a rule."`
	MaxLength     *int         `placeholder:"N" help:"The longest chain."`
	Relation      []string     `sep:"none" placeholder:"NAME" help:"Keep only rules that conclude this relation; may be repeated."`
	Top           *int         `placeholder:"N" help:"Keep only the best rules."`
	Seed          uint64       `placeholder:"N" help:"The seed of every random choice."`
	Format        *rows.Format `enum:"table,tsv,csv,json,jsonl" xor:"output" placeholder:"FORMAT" help:"Give rows instead of a file of rules: table, tsv, csv, json or jsonl."`
	threadsFlag
	inputFlags
}

func (c *mineCommand) Run(ctx context.Context, out *console) error {
	if err := refuseToReplace(c.Output, filesOf(c.Files)...); err != nil {
		return err
	}
	mined, err := c.mine(ctx, out)
	if err != nil || out.follows() {
		return err
	}
	out.note(fmt.Sprintf("rules found: %d", len(mined)))
	if c.Format != nil {
		return writeRows(formatFlag{c.Format}, []string{"rule", "confidence", "support", "groundings", "example"}, slices.Values(mined),
			func(m lacuna.MinedRule) []any {
				return []any{m.Rule, m.Confidence, m.Support, m.Groundings, m.Example.String()}
			})
	}
	if c.Output != "" {
		return store.WriteAtomically(c.Output, func(w io.Writer) error { return lacuna.WriteRules(w, mined) })
	}
	w := bufio.NewWriter(os.Stdout)
	return errors.Join(lacuna.WriteRules(w, mined), w.Flush())
}

func (c *mineCommand) mine(ctx context.Context, out *console) (mined []lacuna.MinedRule, err error) {
	opt := lacuna.Mining{
		MinSupport: positive("min-support", c.MinSupport, &err), MinConfidence: positive("min-confidence", c.MinConfidence, &err),
		MaxLength: positive("max-length", c.MaxLength, &err), Top: positive("top", c.Top, &err),
		Relations: c.Relation, Seed: c.Seed, Threads: int(c.Threads), Cluster: out.cluster, Observer: out.observer(nil),
	}
	if err != nil {
		return nil, err
	}
	if len(c.Files) == 1 && lacuna.IsModel(c.Files[0]) {
		if out.follows() {
			return nil, nil
		}
		err = c.withModel(c.Files[0], out, func(model *lacuna.Model) error {
			mined, err = model.Mine(ctx, opt)
			return err
		})
		return mined, err
	}
	facts, err := c.readKnown(c.Files...)
	if err != nil {
		return nil, err
	}
	return lacuna.Mine(ctx, facts, opt)
}

type checkCommand struct {
	Model string  `arg:"" help:"A saved model."`
	File  *string `arg:"" optional:"" name:"rules" help:"A file of rules; by default those that the model was trained with."`
	Rules *string `placeholder:"FILE" help:"The same, as an option."`
	formatFlag
	threadsFlag
}

func (c *checkCommand) Run(ctx context.Context, out *console) error {
	if c.File != nil && c.Rules != nil {
		return usage("give one file of rules")
	}
	rules, err := (&inputFlags{out: out}).readRules(cmp.Or(c.File, c.Rules))
	if err != nil {
		return err
	}
	return c.withModel(c.Model, out, func(model *lacuna.Model) error {
		checks, err := model.CheckRules(ctx, rules)
		if err != nil {
			return err
		}
		return writeRows(c.formatFlag, []string{"rule", "score", "converse", "groundings", "counter_example"}, slices.Values(checks),
			func(r lacuna.RuleCheck) []any {
				return []any{r.Rule, probability(r.Score), probability(r.Converse), r.Groundings, r.CounterExamples.String()}
			})
	})
}

type applyCommand struct {
	Files         []string `arg:"" name:"facts" help:"Files of facts; - is standard input."`
	Rules         string   `required:"" placeholder:"FILE" help:"The rules."`
	Negatives     *string  `placeholder:"FILE" help:"Facts known to be false."`
	MinConfidence *float64 `placeholder:"X" help:"Leave out what follows with less confidence (0.1, or 0.5 if that is too much)."`
	factFormatFlag
	inputFlags
}

func (c *applyCommand) Run(ctx context.Context, out *console) (err error) {
	opt := lacuna.Inference{MinConfidence: positive("min-confidence", c.MinConfidence, &err), Observer: out.observer(nil)}
	if err != nil {
		return err
	}
	rules, err := c.readRules(&c.Rules)
	if err != nil {
		return err
	}
	if opt.Negatives, err = c.readIfGiven(c.Negatives); err != nil {
		return err
	}
	facts, err := c.readKnown(c.Files...)
	if err != nil {
		return err
	}
	findings, err := lacuna.Apply(ctx, facts, rules, opt)
	if err != nil {
		return err
	}
	return c.writeFindings(findings)
}
