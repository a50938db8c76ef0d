package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/review"
)

type updateCommand struct {
	Model     string   `arg:"" help:"The model to update."`
	Files     []string `arg:"" optional:"" name:"facts" help:"Files of facts to add; - is standard input."`
	Retract   *string  `placeholder:"FILE" help:"Facts to take back. They count as false until they are added again."`
	Negatives *string  `placeholder:"FILE" help:"Facts known to be false."`
	Decisions *string  `placeholder:"FILE" help:"The decisions of a review in lacuna serve: accepted facts are added, and rejected ones are false."`
	Rules     *string  `placeholder:"FILE" help:"Rules to add."`
	Text      []string `sep:"none" placeholder:"PATH" help:"A corpus to add: a file or a folder; may be repeated."`
	Names     *string  `placeholder:"FILE" help:"Rows of an id and a name to add. Reasons show the first new one of each."`
	Types     *string  `placeholder:"FILE" help:"Rows of an entity and a type to add."`
	Output    *string  `short:"o" placeholder:"MODEL" help:"Where to save the result; by default it replaces the model."`
	threadsFlag
	inputFlags
}

func (c *updateCommand) Run(ctx context.Context, out *console) error {
	output, err := c.check()
	if err != nil {
		return err
	}
	var updated *lacuna.Model
	err = c.withModel(c.Model, out, func(model *lacuna.Model) error {
		if err := lacuna.CheckOutput(output); err != nil {
			return err
		}
		changes, err := c.readChanges(ctx, model, out)
		if err == nil {
			updated, err = model.Update(interruptible(ctx), changes)
		}
		return err
	})
	if err == nil { // only now, as Windows does not replace a file that is open
		err = updated.Save(output)
	}
	if err == nil {
		out.note("saved the model as " + output)
	}
	return err
}

// check gives the path to save at.
func (c *updateCommand) check() (output string, err error) {
	files := slices.Concat(filesOf(c.Files), given(c.Retract, c.Negatives, c.Decisions, c.Rules, c.Names, c.Types))
	if len(files)+len(c.Files)+len(c.Text) == 0 {
		return "", usage("nothing to change; give files of facts, --retract, --negatives, --decisions, --rules, --text, --names or --types")
	}
	files = append(files, c.Model)
	if c.Output == nil {
		return c.Model, refuseAsText(c.Text, files...)
	}
	if *c.Output == "" {
		return "", usage("-o is empty; give a path, or leave it out to replace the model")
	}
	return *c.Output, cmp.Or(refuseToReplace(*c.Output, slices.Concat(files, c.Text)...), refuseAsText(c.Text, append(files, *c.Output)...))
}

func (c *updateCommand) readChanges(ctx context.Context, model *lacuna.Model, out *console) (changes lacuna.Changes, err error) {
	changes.Observer = out.observer(nil)
	if changes.Facts, err = c.readKnown(c.Files...); err != nil {
		return changes, err
	}
	if changes.Retract, err = c.readIfGiven(c.Retract); err != nil {
		return changes, err
	}
	if changes.Negatives, err = c.readIfGiven(c.Negatives); err != nil {
		return changes, err
	}
	if c.Decisions != nil {
		if err = review.AddTo(&changes, *c.Decisions); err != nil {
			return changes, err
		}
	}
	if changes.Rules, err = c.readRules(c.Rules); err != nil {
		return changes, err
	}
	if changes.Names, err = readOptional(&c.inputFlags, c.Names, lacuna.ReadNames); err != nil {
		return changes, err
	}
	if changes.Types, err = readOptional(&c.inputFlags, c.Types, lacuna.ReadTypes); err != nil {
		return changes, err
	}
	linking, err := model.Linking(changes)
	if err == nil {
		changes.Text, err = c.readText(ctx, c.Text, linking.Facts, linking.Names, out)
	}
	return changes, err
}
