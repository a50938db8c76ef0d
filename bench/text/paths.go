package main

import (
	"context"

	"github.com/lacuna/lacuna/bench/markdown"
)

type pathsCommand struct {
	Set    string `arg:"" default:"wn11"`
	Epochs int    `default:"12"`
}

func (c *pathsCommand) Run(ctx context.Context, b *bench) error {
	s, err := b.graph("kg", c.Set)
	if err != nil {
		return err
	}
	const longest = 5
	markdown.Header("Hits@10", "2 steps", "3", "4", "5", "Mean", "Mean, new walks")
	for _, loss := range []string{"margin", "softmax"} {
		for _, preset := range []string{"transe", "transe-comp"} {
			model, err := s.learn(ctx, sized(preset, loss, c.Epochs))
			if err != nil {
				return err
			}
			model.Threads = b.Threads
			figures, err := model.EvaluatePaths(ctx, s.test, longest)
			if err != nil {
				return err
			}
			var cells []string
			all, fresh := 0.0, 0.0
			for _, f := range figures {
				cells = append(cells, markdown.Figure(f.All.HitsAt10))
				all, fresh = all+f.All.HitsAt10/(longest-1), fresh+f.New.HitsAt10/(longest-1)
			}
			markdown.Row("`"+preset+"`, "+loss, append(cells, markdown.Figure(all), markdown.Figure(fresh))...)
		}
	}
	return nil
}
