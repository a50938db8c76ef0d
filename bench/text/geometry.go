package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
)

type geometryCommand struct {
	Set string `arg:"" default:"redocred"`
}

// implication says that where some steps lead, a relation mostly leads too.
type implication struct {
	steps   [2]lacuna.Step // the second is empty after a phrase
	implied lacuna.Step
}

type pair struct{ from, to string }

// neighbourhood is the training facts from both ends.
type neighbourhood map[string]map[string][]lacuna.Step

func neighbourhoodOf(facts *lacuna.Facts) neighbourhood {
	n := neighbourhood{}
	for f := range facts.Distinct().All() {
		for back, p := range map[bool]pair{false: {f.Head, f.Tail}, true: {f.Tail, f.Head}} {
			if n[p.from] == nil {
				n[p.from] = map[string][]lacuna.Step{}
			}
			n[p.from][p.to] = append(n[p.from][p.to], lacuna.Step{Relation: f.Relation, Back: back})
		}
	}
	return n
}

// implications are those that hold for at least 10 pairs, and for at least half of the steps' pairs.
// A path that holds the implied relation itself is left out.
func (n neighbourhood) implications(pairs map[[2]lacuna.Step]map[pair]bool) (found []implication) {
	for steps, all := range pairs {
		counts := map[lacuna.Step]int{}
		for p := range all {
			for _, implied := range n[p.from][p.to] {
				counts[implied]++
			}
		}
		for implied, count := range counts {
			if count >= 10 && 2*count >= len(all) && !slices.Contains(steps[:], implied) {
				found = append(found, implication{steps, implied})
			}
		}
	}
	return found
}

func note(pairs map[[2]lacuna.Step]map[pair]bool, steps [2]lacuna.Step, p pair) {
	if pairs[steps] == nil {
		pairs[steps] = map[pair]bool{}
	}
	pairs[steps][p] = true
}

func (n neighbourhood) ofPaths() []implication {
	const hub = 100 // paths through one are too many to imply anything
	pairs := map[[2]lacuna.Step]map[pair]bool{}
	for middle, others := range n {
		for from := range others {
			for to, seconds := range others {
				if from == to || len(others) > hub {
					continue
				}
				for _, first := range n[from][middle] {
					for _, second := range seconds {
						note(pairs, [2]lacuna.Step{first, second}, pair{from, to})
					}
				}
			}
		}
	}
	return n.implications(pairs)
}

func (n neighbourhood) ofPhrases(text *lacuna.Text) []implication {
	pairs := map[[2]lacuna.Step]map[pair]bool{}
	for t := range text.Triples() {
		if t.Phrase != "" {
			note(pairs, [2]lacuna.Step{{Phrase: t.Phrase}}, pair{t.Head, t.Tail})
		}
	}
	return n.implications(pairs)
}

// closeness is the median rank of the implied relation among all, either way round, and the share in the first three.
func closeness(ctx context.Context, model *lacuna.Model, list []implication) ([]string, error) {
	var ranks []int
	for _, i := range list {
		steps := slices.DeleteFunc(i.steps[:], func(s lacuna.Step) bool { return s == lacuna.Step{} })
		nearest, err := model.Nearest(ctx, steps, 2*model.Info().Relations)
		if err != nil {
			return nil, err
		}
		nearest = slices.DeleteFunc(nearest, func(n lacuna.Neighbour) bool { return n.Kind != "relation" })
		ranks = append(ranks, 1+slices.IndexFunc(nearest, func(n lacuna.Neighbour) bool { return n.Steps[0] == i.implied }))
	}
	slices.Sort(ranks)
	three, _ := slices.BinarySearch(ranks, 4)
	return []string{fmt.Sprint(ranks[len(ranks)/2]), fmt.Sprintf("%.2f", float64(three)/float64(len(ranks)))}, nil
}

func (c *geometryCommand) Run(ctx context.Context, b *bench) error {
	s, err := b.graphAndText(ctx, c.Set)
	if err != nil {
		return err
	}
	n := neighbourhoodOf(s.train)
	paths, phrases := n.ofPaths(), n.ofPhrases(s.text)
	if len(paths) == 0 || len(phrases) == 0 {
		return fmt.Errorf("%s has too few facts for paths and phrases to imply relations", c.Set)
	}
	fmt.Printf("%d paths and %d phrases imply one of %d relations, either way round.\n", len(paths), len(phrases), s.train.Stats().Relations)
	markdown.Header("Model", "Paths: median rank", "in the first 3", "Phrases: median rank", "in the first 3")
	for _, v := range []variant{
		{"`ug-transe`", sized("ug-transe", "margin", 16)},
		{"`ug-transe-comp`", sized("ug-transe-comp", "margin", 16)},
		{"`transe`, `--paths 1`", lacuna.Options{Model: "transe", Paths: 1, Dim: 64, Samples: 256, Epochs: 16}},
		{"`transe`", lacuna.Options{Model: "transe", Dim: 64, Samples: 256, Epochs: 16}},
		{"`complex`", lacuna.Options{Model: "complex", Dim: 64, Samples: 256, Epochs: 16}},
		{"`complex`, `--paths 3`", lacuna.Options{Model: "complex", Paths: 3, Dim: 64, Samples: 256, Epochs: 16}},
	} {
		v.Text = s.text
		model, err := s.learn(ctx, v.Options)
		if err != nil {
			return err
		}
		var cells []string
		for _, list := range [][]implication{paths, phrases} {
			figures, err := closeness(ctx, model, list)
			if err != nil {
				return err
			}
			cells = append(cells, figures...)
		}
		markdown.Row(v.name, cells...)
	}
	return nil
}
