package main

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna"
)

type explainCommand struct {
	Model    string `arg:"" help:"A saved model."`
	Head     string `arg:"" help:"An entity's id or name."`
	Relation string `arg:"" help:"A relation's."`
	Tail     string `arg:"" help:"An entity's."`
	formatFlag
	threadsFlag
}

func (c *explainCommand) Run(ctx context.Context, out *console) error {
	return c.withModel(c.Model, out, func(model *lacuna.Model) error {
		evidence, err := model.Explain(ctx, lacuna.Fact{Head: c.Head, Relation: c.Relation, Tail: c.Tail})
		if err != nil {
			return err
		}
		return writeRows(c.formatFlag, []string{"kind", "bearing", "value", "detail"}, slices.Values(evidence), func(e lacuna.Evidence) []any {
			var value any = float32(e.Value)
			if whole := int(e.Value); float64(whole) == e.Value { // a rank or a count
				value = whole
			}
			return []any{e.Kind, e.Bearing, value, e.Detail}
		})
	})
}
