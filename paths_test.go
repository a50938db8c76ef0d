package lacuna_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/graph"
)

// across is where a step over a fact leads from an entity, if it can be taken.
func across(f lacuna.Fact, from string, step lacuna.Step) (to string, ok bool) {
	if step.Back {
		f.Head, f.Tail = f.Tail, f.Head
	}
	return f.Tail, f.Head == from && f.Relation == step.Relation
}

// reach is the ends of a path, by scanning the facts.
func reach(facts []lacuna.Fact, p lacuna.Path) map[string]bool {
	ends := map[string]bool{p.Head: true}
	for _, step := range p.Steps {
		next := map[string]bool{}
		for from := range ends {
			for _, f := range facts {
				if to, ok := across(f, from, step); ok {
					next[to] = true
				}
			}
		}
		ends = next
	}
	return ends
}

func TestFollow(t *testing.T) {
	ctx, known := t.Context(), slices.Collect(countries().All())
	for _, name := range []string{"complex", "distmult", "rotate", "transe"} {
		opt := briefly(t, "")
		opt.Model = name
		model := must(lacuna.Train(ctx, countries(), opt))

		t.Run(name+": a way is known facts along the path, and shares add up to one", func(t *testing.T) {
			path, total := lacuna.Path{Head: "Berlin", Steps: lacuna.Steps{{Relation: "capital", Back: true}, {Relation: "borders"}, {Relation: "currency"}}}, 0.0
			ends := reach(known, path)
			for _, p := range must(model.Follow(ctx, path, 1000)) {
				total += p.Probability
				at, ok := path.Head, len(p.Reason.Way) == len(path.Steps)
				for i := 0; ok && i < len(path.Steps); i++ {
					at, ok = across(p.Reason.Way[i], at, path.Steps[i])
					ok = ok && slices.Contains(known, p.Reason.Way[i])
				}
				if ends[p.Entity] && (!ok || at != p.Entity) || !ends[p.Entity] && p.Reason.Way != nil {
					t.Errorf("the way to %s is %v", p.Entity, p.Reason.Way)
				}
			}
			if math.Abs(total-1) > 1e-4 || len(ends) < 4 {
				t.Errorf("the shares add up to %v, with the ends %v", total, ends)
			}
		})

		t.Run(name+": a path to a tail is the reversed path from it", func(t *testing.T) {
			to := lacuna.Path{Steps: lacuna.Steps{{Phrase: "is a city in"}, {Relation: "borders", Back: true}, {Relation: "currency"}}, Tail: "euro"}
			from := lacuna.Path{Head: "euro", Steps: lacuna.Steps{{Relation: "^currency"}, {Relation: "borders"}, {Phrase: "is a city in", Back: true}}}
			if got, want := must(model.Follow(ctx, to, 20)), must(model.Follow(ctx, from, 20)); !reflect.DeepEqual(got, want) || to.Steps[0].Back {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestAPathOfOneStepScoresAsPredictDoes(t *testing.T) {
	model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "complex", Dim: 8, Epochs: 2}))
	want := must(model.Predict(t.Context(), lacuna.Query{Relation: "capital", Tail: "Paris"}, 1))[0]
	got := must(model.Follow(t.Context(), lacuna.Path{Steps: lacuna.Steps{{Relation: "capital"}}, Tail: "Paris"}, 1000))
	if !slices.ContainsFunc(got, func(p lacuna.Prediction) bool { return p.Entity == want.Entity && p.Score == want.Score }) {
		t.Errorf("%+v is not among %+v", want, got[:3])
	}
}

func TestLearningWalksImprovesPaths(t *testing.T) {
	var mrr []float64
	for _, steps := range []int{1, 3} {
		model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "transe", Paths: steps, Dim: 32, Epochs: 15, Valid: &lacuna.Facts{}, Threads: 1}))
		mrr = append(mrr, must(model.EvaluatePaths(t.Context(), leftOut(), 3))[1].All.MRR)
	}
	if mrr[1] < 1.08*mrr[0] {
		t.Errorf("MRR on three steps is %.3f without walks and %.3f with", mrr[0], mrr[1])
	}
}

// slowReciprocalRanks draws the walks that EvaluatePaths does, and ranks each end by Follow and by scanning the facts.
func slowReciprocalRanks(t *testing.T, model *lacuna.Model, known, test []lacuna.Fact, steps int) (all, fresh []float64) {
	whole, list := slices.Concat(known, test), &graph.List{}
	for _, f := range whole {
		list.Add(f.Head, f.Relation, f.Tail)
	}
	g, rng, followed := graph.New(list.Entities.Len(), list.Facts), rand.New(rand.NewPCG(0, uint64(steps))), map[string][]lacuna.Prediction{}
	for range 4000 {
		walk, last, ok := g.Walk(rng, steps, nil)
		if !ok {
			continue
		}
		path, end := lacuna.Path{Head: list.Entities.Name(walk.Start)}, list.Entities.Name(last)
		for _, link := range walk.Links {
			path.Steps = append(path.Steps, lacuna.Step{Relation: list.Relations.Name(graph.RelationOf(link)), Back: link%2 == 1})
		}
		key := fmt.Sprint(walk)
		if followed[key] == nil {
			followed[key] = must(model.Follow(t.Context(), path, 1000))
		}
		ranked, ends, rank := followed[key], reach(whole, path), 1.0
		own := ranked[slices.IndexFunc(ranked, func(p lacuna.Prediction) bool { return p.Entity == end })].Score
		for _, rival := range ranked {
			if !ends[rival.Entity] && rival.Score > own {
				rank++
			}
		}
		if all = append(all, 1/rank); !reach(known, path)[end] {
			fresh = append(fresh, 1/rank)
		}
	}
	return all, fresh
}

func TestEvaluatePathsAgreesWithFollowingEachWalk(t *testing.T) {
	var facts []lacuna.Fact
	for i := range 12 {
		facts = append(facts, lacuna.Fact{fmt.Sprint(i), "next", fmt.Sprint((i + 1) % 12)})
	}
	for i := range 12 {
		facts = append(facts, lacuna.Fact{fmt.Sprint(i), "third", fmt.Sprint(i / 3)})
	}
	known, test := facts[:20], facts[20:]
	model := must(lacuna.Train(t.Context(), must(lacuna.NewFacts(known)), lacuna.Options{Model: "complex", Dim: 4, Epochs: 3, Threads: 1}))
	withUnseen := must(lacuna.NewFacts(slices.Concat(test, []lacuna.Fact{{"0", "next", "Atlantis"}})))
	figures := must(model.EvaluatePaths(t.Context(), withUnseen, 3))
	if len(figures) != 2 || figures[0].LeftOut != 1 {
		t.Fatalf("got %+v", figures)
	}
	for _, got := range figures {
		all, fresh := slowReciprocalRanks(t, model, known, test, got.Steps)
		for metrics, reciprocals := range map[*lacuna.Metrics][]float64{&got.All: all, &got.New: fresh} {
			want := 0.0
			for _, r := range reciprocals {
				want += r / float64(len(reciprocals))
			}
			if metrics.Facts != len(reciprocals) || !(math.Abs(metrics.MRR-want) < 1e-9) {
				t.Errorf("%d steps: got %+v, want MRR %v on %d walks", got.Steps, *metrics, want, len(reciprocals))
			}
		}
	}
}
