package main

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna"
)

type scoreCommand struct {
	Model string `arg:"" help:"A saved model."`
	File  string `arg:"" name:"facts" help:"The facts to judge; - is standard input."`
	factFormatFlag
	threadsFlag
	inputFlags
}

func (c *scoreCommand) Run(ctx context.Context, out *console) error {
	return c.withModel(c.Model, out, func(model *lacuna.Model) error {
		path, err := testFile(c.File)
		if err != nil {
			return err
		}
		facts, err := c.read(path)
		if err != nil {
			return err
		}
		scored, err := model.Score(ctx, facts)
		if err != nil {
			return err
		}
		return writeRows(c.forRows(), []string{"head", "relation", "tail", "score", "probability", "note"}, slices.Values(scored),
			func(s lacuna.Scored) []any {
				return []any{s.Head, s.Relation, s.Tail, s.Score, probability(s.Probability), s.Note}
			})
	})
}

type infoCommand struct {
	Model string `arg:"" help:"A saved model."`
	formatFlag
}

func (c *infoCommand) Run(out *console) error {
	return threadsFlag{}.withModel(c.Model, out, func(model *lacuna.Model) error {
		i, s := model.Info(), model.Info().Settings
		var samples, mrr any = s.Samples, nil
		if s.Samples == lacuna.AllSamples {
			samples = "all"
		}
		if i.HeldOutMRR > 0 {
			mrr = i.HeldOutMRR
		}
		name := s.Model
		if i.Auto {
			name = "auto"
		}
		return c.writeRecord([]field{
			{"model", name}, {"dim", s.Dim}, {"entities", i.Entities}, {"relations", i.Relations},
			{"facts", i.Facts}, {"valid_facts", i.ValidFacts}, {"held_out_mrr", mrr}, {"missing", i.Missing},
			{"rules", i.Rules}, {"inject", i.Inject}, {"derived_facts", i.DerivedFacts}, {"mined_rules", i.MinedRules}, {"blend_gain", i.BlendGain},
			{"text_entities", i.TextEntities}, {"triples", i.Triples}, {"phrases", i.Phrases}, {"text_weight", s.TextWeight}, {"nearby", s.Nearby},
			{"encoder", s.Encoder}, {"encoder_dim", s.EncoderDim}, {"encoder_layers", s.EncoderLayers}, {"encoder_rate", s.EncoderRate},
			{"paths", max(s.Paths, 1)}, {"walks", s.Walks}, {"path_weight", s.PathWeight},
			{"finished", i.Finished}, {"epochs", i.Epochs}, {"best_epoch", i.BestEpoch}, {"queries", i.Queries},
			{"loss", s.Loss}, {"samples", samples}, {"norm", s.Norm}, {"margin", s.Margin}, {"n3", s.N3}, {"l2", s.L2},
			{"relation_weight", s.RelationWeight}, {"optimizer", s.Optimizer}, {"rate", s.Rate}, {"batch", s.Batch}, {"seed", s.Seed},
		})
	})
}
