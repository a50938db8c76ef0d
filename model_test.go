package lacuna_test

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lacuna/lacuna"
)

func TestModel(t *testing.T) {
	ctx, known := t.Context(), slices.Collect(countries().All())
	model := must(lacuna.Train(ctx, countries(), lacuna.Options{}))
	findings := must(model.Complete(ctx, lacuna.Search{}))

	t.Run("complete lists new facts, with reasons that are known facts", func(t *testing.T) {
		missing, right := slices.Collect(leftOut().All()), 0
		for i, f := range findings {
			if slices.Contains(known, f.Fact) || f.Head == f.Tail || i > 0 && f.Probability > findings[i-1].Probability {
				t.Errorf("row %d is %+v", i, f)
			}
			cited := f.Reason.Similar
			for _, premise := range f.Reason.Premises {
				cited = append(cited, premise.Fact)
			}
			if slices.ContainsFunc(cited, func(r lacuna.Fact) bool { return !slices.Contains(known, r) }) || i < 30 && len(cited) == 0 {
				t.Errorf("%v has the reason %v", f.Fact, f.Reason)
			}
			if i < 30 && slices.Contains(missing, f.Fact) {
				right++
			}
		}
		if len(findings) != 100 || right < 25 {
			t.Errorf("%d rows, and %d of the first 30 are right", len(findings), right)
		}
	})

	t.Run("score agrees with complete and predict", func(t *testing.T) {
		for _, f := range findings[:10] {
			scored := must(model.Score(ctx, must(lacuna.NewFacts([]lacuna.Fact{f.Fact}))))[0]
			predictions := must(model.Predict(ctx, lacuna.Query{Head: f.Head, Relation: f.Relation}, 1000))
			place := slices.IndexFunc(predictions, func(p lacuna.Prediction) bool { return p.Entity == f.Tail })
			if scored.Probability != f.Probability || scored.Score != predictions[place].Score {
				t.Errorf("%+v, %+v and %+v disagree", f, scored, predictions[place])
			}
			if !slices.IsSortedFunc(predictions, func(a, b lacuna.Prediction) int { return cmp.Compare(b.Probability, a.Probability) }) {
				t.Errorf("the probabilities for %v do not fall", f.Fact)
			}
		}
	})

	t.Run("a saved model answers the same, from many goroutines, until it is closed", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "model")
		if err := model.Save(path); err != nil {
			t.Fatal(err)
		}
		opened := must(lacuna.Open(path))
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				if !reflect.DeepEqual(must(opened.Complete(ctx, lacuna.Search{})), findings) || opened.Info() != model.Info() {
					t.Error("the saved model differs")
				}
			})
		}
		group.Wait()
		if err := opened.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := opened.Complete(ctx, lacuna.Search{}); err == nil {
			t.Error("a closed model answered")
		}
	})

	t.Run("damaged weights are found on first use", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "model")
		if err := model.Save(path); err != nil {
			t.Fatal(err)
		}
		data := must(os.ReadFile(path))
		data[len(data)/2] ^= 1
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		opened := must(lacuna.Open(path))
		if _, err := opened.Complete(ctx, lacuna.Search{}); err == nil || !strings.Contains(err.Error(), "damaged") || opened.Close() != nil {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a mistyped name suggests the right one", func(t *testing.T) {
		_, err := model.Predict(ctx, lacuna.Query{Tail: "Frnace", Relation: "borders"}, 5)
		if name, ok := errors.AsType[*lacuna.NameError](err); !ok || !slices.Contains(name.Nearest, "France") {
			t.Errorf("got %v", err)
		}
	})

	t.Run("unseen names are misses", func(t *testing.T) {
		test := slices.Collect(leftOut().All())
		plain := must(model.Evaluate(ctx, leftOut()))
		e := must(model.Evaluate(ctx, must(lacuna.NewFacts(append(test, lacuna.Fact{"Atlantis", "borders", "Spain"}, lacuna.Fact{"Spain", "admires", "Peru"})))))
		if want := plain.MRR * float64(len(test)) / float64(len(test)+2); e.Unseen != 2 || e.Facts != len(test)+2 || math.Abs(e.MRR-want) > 1e-12 {
			t.Errorf("got %+v, want MRR %v", e.Metrics, want)
		}
		if first := e.ByRelation[0]; first.Relation != "admires" || first.MRR != 0 || first.Unseen != 1 {
			t.Errorf("got %+v", first)
		}
	})
}

// The file was written by the first version. Never write it again: every later version must open it.
func TestAModelOfFormat1Opens(t *testing.T) {
	model := must(lacuna.Open("testdata/countries-format1.lacuna"))
	defer func() { _ = model.Close() }()
	best := must(model.Predict(t.Context(), lacuna.Query{Head: "Denmark", Relation: "continent"}, 1))[0]
	if best.Entity != "Europe" || math.Abs(float64(best.Score)-5.818991) > 1e-4 || math.Abs(best.Probability-0.9223429) > 1e-4 || model.Info().Facts != 675 {
		t.Errorf("got %+v from %+v", best, model.Info())
	}
}
