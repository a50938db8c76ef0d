package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
)

const auto = "auto"

// runAuto measures the default model. It has the patterns twice: among the facts, and their words as text.
func (b *bench) runAuto(ctx context.Context, opt lacuna.Options, t task) (result, error) {
	learned, held := b.holdOut(t.train)
	facts, err := lacuna.NewFacts(learned)
	if err != nil {
		return result{}, err
	}
	if opt.Valid, err = lacuna.NewFacts(held); err != nil {
		return result{}, err
	}
	if opt.Text, err = textOf(ctx, learned); err != nil {
		return result{}, err
	}
	opt.Rules, opt.Threads, opt.Seed = b.rules, b.Threads, b.Seed
	model, err := lacuna.Train(ctx, facts, opt)
	if err != nil {
		return result{}, err
	}
	return measureProbabilities(ctx, model, t.judged)
}

// holdOut takes the cells that the blend is fitted on: of Freebase if there are any, else of patterns that no rule has.
func (d *data) holdOut(cells []lacuna.Fact) (learned, held []lacuna.Fact) {
	count, eligible := 1200, func(cell lacuna.Fact) bool { return !slices.Contains(d.premises, cell.Relation) }
	if slices.ContainsFunc(cells, isFreebase) {
		isFair := fairIn(cells) // of which there are few, so most are left to learn from
		count, eligible = 700, func(cell lacuna.Fact) bool { return isFreebase(cell) && isFair(cell) }
	}
	for _, cell := range shuffled(cells) {
		if len(held) < count && eligible(cell) {
			held = append(held, cell)
		} else {
			learned = append(learned, cell)
		}
	}
	return learned, held
}

// measureProbabilities is for a model whose scores compare only the answers to one query.
func measureProbabilities(ctx context.Context, model *lacuna.Model, judged []lacuna.Judgement) (result, error) {
	cells := make([]lacuna.Fact, len(judged))
	for i, j := range judged {
		cells[i] = j.Fact
	}
	asked, err := lacuna.NewFacts(cells)
	if err != nil {
		return result{}, err
	}
	scored, err := model.Score(ctx, asked)
	if err != nil {
		return result{}, err
	}
	return measure(auto, judged, func(i int) float64 { return scored[i].Probability })
}

// textOf has a textual triple for each cell of a pattern.
func textOf(ctx context.Context, cells []lacuna.Fact) (*lacuna.Text, error) {
	var rows strings.Builder
	rows.WriteString("head\tphrase\ttail\n")
	for _, cell := range slices.DeleteFunc(slices.Clone(cells), isFreebase) {
		phrase, reversed := phraseOf(cell.Relation)
		if reversed {
			cell.Head, cell.Tail = cell.Tail, cell.Head
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\n", cell.Head, phrase, cell.Tail)
	}
	return lacuna.Linking{}.Read(ctx, strings.NewReader(rows.String()), "patterns.tsv")
}

// phraseOf is the words and the labels along a pattern's path, and whether that leads from the tail to the head.
func phraseOf(pattern string) (phrase string, reversed bool) {
	_, path, _ := strings.Cut(pattern, "|")
	path, end, _ := strings.Cut(path, "|")
	return strings.TrimSpace(strings.NewReplacer("<-", " ", "->", " ").Replace(path)), strings.HasSuffix(end, ":INV")
}
