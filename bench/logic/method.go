package main

import (
	"context"
	"math"
	"strings"

	"github.com/lacuna/lacuna"
)

// methods are the paper's five. The first is factorisation with no rules, and the others are values of --inject.
var methods = []string{"mf", "infer", "post", "pre", "joint"}

// result is how a method did on a task.
type result struct {
	name string
	lacuna.Precision
	model *lacuna.Model
}

// run trains a method for exactly its epochs, with nothing held out, and measures it.
func (b *bench) run(ctx context.Context, method string, opt lacuna.Options, t task) (result, error) {
	if method == auto {
		return b.runAuto(ctx, opt, t)
	}
	if method == "mf" && len(t.train) == len(b.text) {
		// Nothing has named a Freebase relation, so every order is as good as another: all cells tie.
		return measure(method, t.judged, func(int) float64 { return 0 })
	}
	facts, err := lacuna.NewFacts(t.train)
	if err != nil {
		return result{}, err
	}
	opt.Model, opt.Valid, opt.Threads, opt.Seed = "universal-schema", &lacuna.Facts{}, b.Threads, b.Seed
	if method != "mf" {
		opt.Rules, opt.Inject = b.rules, method
	}
	model, err := lacuna.Train(ctx, facts, opt)
	if err != nil {
		return result{}, err
	}
	p, err := model.EvaluateJudged(ctx, t.judged)
	return result{method, p, model}, err
}

// measure takes scores that are not a model's through the same scorer.
func measure(name string, judged []lacuna.Judgement, score func(i int) float64) (result, error) {
	rows := make([]lacuna.ScoredJudgement, len(judged))
	for i, j := range judged {
		rows[i] = lacuna.ScoredJudgement{Judgement: j, Score: score(i)}
	}
	p, err := lacuna.MeasurePrecision(rows)
	return result{name: name, Precision: p}, err
}

// baselines are earlier systems whose ranked lists come with the data.
var baselines = []string{"Mintz09", "Yao11", "Surdeanu12"}

// baseline measures a list by the order of its lines.
func (d *data) baseline(name string) (result, error) {
	places := map[lacuna.Fact]int{}
	err := d.eachRow("baselines/test-"+strings.ToLower(name)+".txt", 5, func(row []string) {
		if cell := (lacuna.Fact{Head: row[1], Relation: row[4], Tail: row[2]}); places[cell] == 0 {
			places[cell] = len(places) + 1
		}
	})
	if err != nil {
		return result{}, err
	}
	return measure(name, d.test, func(i int) float64 {
		if place, returned := places[d.test[i].Fact]; returned {
			return -float64(place)
		}
		return math.NaN()
	})
}
