package main

import (
	"context"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
)

// variant is one row of a comparison.
type variant struct {
	name string
	lacuna.Options
}

func (s *set) compare(ctx context.Context, variants ...variant) error {
	markdown.Header("Model", "Test MRR", "Hits@1", "Hits@10")
	for _, v := range variants {
		m, err := s.measure(ctx, v.Options)
		if err != nil {
			return err
		}
		markdown.Row(v.name, markdown.Figure(m.MRR), markdown.Figure(m.HitsAt1), markdown.Figure(m.HitsAt10))
	}
	return nil
}

type gainCommand struct {
	Set string `arg:"" default:"redocred"`
}

func (c *gainCommand) Run(ctx context.Context, b *bench) error {
	s, err := b.graphAndText(ctx, c.Set)
	if err != nil {
		return err
	}
	plain, err := s.plainText(ctx)
	if err != nil {
		return err
	}
	return s.compare(ctx,
		variant{"no text", lacuna.Options{Model: "complex"}},
		variant{"annotated corpus", lacuna.Options{Model: "complex", Text: s.text}},
		variant{"plain text", lacuna.Options{Model: "complex", Text: plain}})
}

type partsCommand struct {
	Set        string `arg:"" default:"redocred"`
	Pretrained string `default:"sentence-transformers/all-MiniLM-L6-v2"`
}

func (c *partsCommand) Run(ctx context.Context, b *bench) error {
	s, err := b.graphAndText(ctx, c.Set)
	if err != nil {
		return err
	}
	variants := []variant{
		{"no text", lacuna.Options{}},
		{"no text, `--paths 3`", lacuna.Options{Paths: 3}},
		{"text", lacuna.Options{Text: s.text}},
		{"text, `--paths 3`", lacuna.Options{Text: s.text, Paths: 3}},
		{"phrases alone, `--nearby 0`", lacuna.Options{Text: s.text, Nearby: new(0.0)}},
		{"phrases, and no entity as its own answer, `--nearby 1e-9`", lacuna.Options{Text: s.text, Nearby: new(1e-9)}},
		{"nearness alone, `--text-weight 0`", lacuna.Options{Text: s.text, TextWeight: new(0.0)}},
		{"only no entity as its own answer, both of those", lacuna.Options{Text: s.text, TextWeight: new(0.0), Nearby: new(1e-9), RelationWeight: new(0.3)}},
		{"`--encoder token`", lacuna.Options{Text: s.text, Encoder: "token"}},
		{"`--encoder bilstm`", lacuna.Options{Text: s.text, Encoder: "bilstm"}},
		{"`--encoder " + c.Pretrained + "`", lacuna.Options{Text: s.text, Encoder: c.Pretrained}},
	}
	for i := range variants {
		variants[i].Model, variants[i].Dim, variants[i].Samples, variants[i].Epochs = "complex", 64, 256, 20
	}
	return s.compare(ctx, variants...)
}
