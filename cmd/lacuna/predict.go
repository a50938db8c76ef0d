package main

import (
	"context"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/lacuna/lacuna"
)

// stepFlags give a relation, a phrase, or a path of several.
type stepFlags struct {
	Relation []string `sep:"none" placeholder:"NAME" help:"A relation; ^NAME is its inverse. Repeat it, or mix it with --phrase, for a path."`
	Phrase   []string `sep:"none" placeholder:"WORDS" help:"The words that a sentence would have between head and tail, such as \"was born in\"."`
}

// steps keeps the order of the command line.
func (f stepFlags) steps(line *kong.Context) (steps lacuna.Steps, err error) {
	relations, phrases := f.Relation, f.Phrase
	for _, part := range line.Path {
		switch {
		case part.Flag == nil:
		case part.Flag.Name == "relation":
			steps, relations = append(steps, lacuna.Step{Relation: relations[0]}), relations[1:]
		case part.Flag.Name == "phrase":
			steps, phrases = append(steps, lacuna.Step{Phrase: phrases[0]}), phrases[1:]
		}
	}
	if len(steps) == 0 || slices.Contains(steps, lacuna.Step{}) {
		return nil, usage("give a --relation or a --phrase, and none that is empty")
	}
	return steps, nil
}

type predictCommand struct {
	Model string   `arg:"" help:"A saved model."`
	Head  []string `sep:"none" placeholder:"ENTITY" help:"Predict this entity's tails."`
	Tail  []string `sep:"none" placeholder:"ENTITY" help:"Predict this entity's heads."`
	stepFlags
	Top int `default:"10" placeholder:"N" help:"How many answers to list (10)."`
	formatFlag
	threadsFlag
}

func (c *predictCommand) Run(ctx context.Context, line *kong.Context, out *console) error {
	steps, err := c.steps(line)
	if err != nil {
		return err
	}
	if len(c.Head)+len(c.Tail) != 1 {
		return usage("ask one question: give one --head or --tail")
	}
	head, tail := strings.Join(c.Head, ""), strings.Join(c.Tail, "")
	return c.withModel(c.Model, out, func(model *lacuna.Model) (err error) {
		var predictions []lacuna.Prediction
		if len(steps) == 1 && steps[0].Relation != "" {
			predictions, err = model.Predict(ctx, lacuna.Query{Head: head, Relation: steps[0].Relation, Tail: tail}, c.Top)
		} else {
			predictions, err = model.Follow(ctx, lacuna.Path{Head: head, Steps: steps, Tail: tail}, c.Top)
		}
		if err != nil {
			return err
		}
		if len(predictions) == 0 {
			out.note("there is no new answer; lacuna explain says what rules one out")
		}
		if len(steps) > max(model.Info().Settings.Paths, 1) {
			out.note("this model did not learn from paths so long; train it with --paths for better answers")
		}
		return writeRows(c.formatFlag, []string{"entity", "score", "probability", "reason"}, slices.Values(predictions),
			func(p lacuna.Prediction) []any {
				return []any{p.Entity, p.Score, probability(p.Probability), p.Reason.String()}
			})
	})
}

type nearestCommand struct {
	Model string `arg:"" help:"A saved model."`
	stepFlags
	Top int `default:"5" placeholder:"N" help:"How many of each kind to list (5)."`
	formatFlag
	threadsFlag
}

func (c *nearestCommand) Run(ctx context.Context, line *kong.Context, out *console) error {
	steps, err := c.steps(line)
	if err != nil {
		return err
	}
	return c.withModel(c.Model, out, func(model *lacuna.Model) error {
		neighbours, err := model.Nearest(ctx, steps, c.Top)
		if err != nil {
			return err
		}
		return writeRows(c.formatFlag, []string{"kind", "steps", "similarity"}, slices.Values(neighbours),
			func(n lacuna.Neighbour) []any { return []any{n.Kind, n.Steps.String(), n.Similarity} })
	})
}
