package lacuna_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lacuna/lacuna"
)

// families has a sparse rule that vectors learn poorly and paths show at once: a parent's parent is a grandparent.
func families(t *testing.T) (train, valid, test *lacuna.Facts) {
	t.Helper()
	const people = 600
	rng, parents := rand.New(rand.NewPCG(1, 1)), make([]int, people)
	var parts [3][]lacuna.Fact
	for child := range parents {
		parents[child] = (child + 1 + rng.IntN(people-1)) % people
		parts[0] = append(parts[0], lacuna.Fact{fmt.Sprint("p", child), "parent", fmt.Sprint("p", parents[child])})
	}
	for child, parent := range parents {
		if part := max(child%6-3, 0); parents[parent] != child {
			parts[part] = append(parts[part], lacuna.Fact{fmt.Sprint("p", child), "grandparent", fmt.Sprint("p", parents[parent])})
		}
	}
	return must(lacuna.NewFacts(parts[0])), must(lacuna.NewFacts(parts[1])), must(lacuna.NewFacts(parts[2]))
}

func TestTheBlend(t *testing.T) {
	ctx := t.Context()
	train, valid, test := families(t)
	opt := lacuna.Options{Valid: valid, Dim: 8, Epochs: 5}
	model := must(lacuna.Train(ctx, train, opt))
	blended := must(model.Evaluate(ctx, test))

	t.Run("finds what its embedding misses", func(t *testing.T) {
		alone := must(model.EvaluateEmbedding(ctx, test))
		if blended.MRR < 0.9 || alone.MRR > 0.75 || model.Info().BlendGain < 0.2 {
			t.Errorf("MRR goes from %v to %v, and %+v", alone.MRR, blended.MRR, model.Info())
		}
		opt := opt
		opt.Model = "complex"
		if named := must(must(lacuna.Train(ctx, train, opt)).Evaluate(ctx, test)); named.Metrics != alone.Metrics {
			t.Errorf("its embedding has %+v, and the named model %+v", alone.Metrics, named.Metrics)
		}
	})

	// Predict is given no test file. If its answers give the very same ranks, neither the test facts nor the filters
	// can have chosen a candidate or moved a score.
	t.Run("hears nothing of a test file, through filtering either", func(t *testing.T) {
		test := must(lacuna.NewFacts(slices.Collect(test.All())[:8]))
		var filter []lacuna.Fact
		for f := range test.All() {
			for _, p := range must(model.Predict(ctx, lacuna.Query{Head: f.Head, Relation: f.Relation}, 80))[2:] {
				filter = append(filter, lacuna.Fact{f.Head, f.Relation, p.Entity})
			}
		}
		noRivals, total := map[lacuna.Fact]bool{}, 0.0
		for _, f := range slices.Concat(filter, slices.Collect(test.All())) {
			noRivals[f] = true
		}
		for f := range test.All() {
			total += 1 / slowRank(t, model, f, lacuna.Query{Head: f.Head, Relation: f.Relation}, noRivals)
			total += 1 / slowRank(t, model, f, lacuna.Query{Relation: f.Relation, Tail: f.Tail}, noRivals)
		}
		got := must(model.Evaluate(ctx, test, must(lacuna.NewFacts(filter)))).MRR
		if want := total / float64(2*test.Len()); math.Abs(got-want) > 1e-9 {
			t.Errorf("MRR %v, want %v", got, want)
		}
	})

	t.Run("is the same after an interruption", func(t *testing.T) {
		stopped, cancel := context.WithCancel(ctx)
		defer cancel()
		opt := opt
		opt.Output = filepath.Join(t.TempDir(), "model")
		opt.Progress = func(p lacuna.Progress) {
			if p.Stage == "blending" {
				cancel()
			}
		}
		if _, err := lacuna.Train(stopped, train, opt); !errors.Is(err, context.Canceled) {
			t.Fatalf("an interrupted run gave %v", err)
		}
		opt.Resume = true
		must(lacuna.Train(ctx, train, opt))
		if want, _ := viaFile(t, model); !bytes.Equal(must(os.ReadFile(opt.Output)), want) {
			t.Error("the resumed run gave another model")
		}
	})

	t.Run("is fitted without its held-out facts in any evidence", func(t *testing.T) {
		// Random facts can be told from their rivals only by being seen.
		rng, noise := rand.New(rand.NewPCG(2, 2)), []lacuna.Fact(nil)
		for range 400 {
			a, b := fmt.Sprint("p", rng.IntN(600)), fmt.Sprint("p", rng.IntN(600))
			noise = append(noise, lacuna.Fact{a, "parent", b})
		}
		opt := opt
		opt.Valid = must(lacuna.NewFacts(noise))
		if info := must(lacuna.Train(ctx, train, opt)).Info(); info.HeldOutMRR+info.BlendGain > 0.06 {
			t.Errorf("it has learned noise: %+v", info)
		}
	})
}

// slowRank ranks a fact among the answers that Predict gives for one of its ends.
func slowRank(t *testing.T, model *lacuna.Model, f lacuna.Fact, q lacuna.Query, noRivals map[lacuna.Fact]bool) float64 {
	t.Helper()
	predictions, own := must(model.Predict(t.Context(), q, 1000)), f.Tail
	if q.Head == "" {
		own = f.Head
	}
	rank, score := 1.0, predictions[slices.IndexFunc(predictions, func(p lacuna.Prediction) bool { return p.Entity == own })].Score
	for _, p := range predictions {
		rival := lacuna.Fact{f.Head, f.Relation, p.Entity}
		if q.Head == "" {
			rival = lacuna.Fact{p.Entity, f.Relation, f.Tail}
		}
		if !noRivals[rival] && p.Score > score {
			rank++
		} else if !noRivals[rival] && p.Score == score {
			rank += 0.5
		}
	}
	return rank
}

func TestKnownFalseFactsRaiseTheProbabilityOfTheRest(t *testing.T) {
	ctx, missing := t.Context(), slices.Collect(leftOut().All())
	opt := lacuna.Options{Model: "complex"}
	var wrong []lacuna.Fact
	for _, f := range must(lacuna.Complete(ctx, countries(), opt, lacuna.Search{Top: 150})) {
		if !slices.Contains(missing, f.Fact) {
			wrong = append(wrong, f.Fact)
		}
	}
	meanOfMissing := func() (mean float64) {
		for _, s := range must(must(lacuna.Train(ctx, countries(), opt)).Score(ctx, leftOut())) {
			mean += s.Probability / float64(len(missing))
		}
		return mean
	}
	before := meanOfMissing()
	opt.Negatives = must(lacuna.NewFacts(wrong))
	if after := meanOfMissing(); after < before+0.05 {
		t.Errorf("with %d false facts, the mean probability of the true ones goes from %v to %v", len(wrong), before, after)
	}
}

// The file was written by the first version that blends. Never write it again: every later version must open it.
func TestADefaultModelOfFormat1Opens(t *testing.T) {
	ctx, model := t.Context(), must(lacuna.Open("testdata/auto-format1.lacuna"))
	defer func() { _ = model.Close() }()
	best := must(model.Predict(ctx, lacuna.Query{Relation: "member_of", Tail: "EU"}, 1))[0]
	if best.Entity != "San Marino" || math.Abs(float64(best.Score)-5.685359) > 1e-3 || math.Abs(best.Probability-0.8441695) > 1e-3 ||
		best.Reason.Rule != "0.688: currency(X, A) & currency(B, A) & member_of(B, Y) => member_of(X, Y)" || best.Reason.Premises[2].Tail != "EU" {
		t.Errorf("got %+v from %+v", best, model.Info())
	}
	wantProbability(t, model, 0, "Spain,capital,euro") // by its types
	blended, alone := must(model.Evaluate(ctx, leftOut())), must(model.EvaluateEmbedding(ctx, leftOut()))
	if blended.Fitted != 60 || alone.Fitted != 0 || blended.MRR <= alone.MRR {
		t.Errorf("its 60 validation facts give %+v, and without the blend %+v", blended, alone)
	}
}
