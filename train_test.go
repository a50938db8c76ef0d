package lacuna_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lacuna/lacuna"
)

// must unwraps the result of a step that the test is not about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func countries() *lacuna.Facts { return must(lacuna.ReadFacts("examples/countries.csv")) }
func leftOut() *lacuna.Facts   { return must(lacuna.ReadFacts("examples/countries-missing.csv")) }

func trained(t *testing.T, opt lacuna.Options) []byte {
	t.Helper()
	if opt.Output == "" {
		opt.Output = filepath.Join(t.TempDir(), "model")
	}
	if _, err := lacuna.Train(t.Context(), countries(), opt); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(opt.Output))
}

func TestEveryModelLearnsUnderEveryLoss(t *testing.T) {
	for _, opt := range []lacuna.Options{{Model: "complex"}, {Model: "distmult"}, {Model: "rotate"}, {Model: "transe"}, {Model: "transe", Norm: 1}} {
		for _, way := range [][2]string{{"softmax", "adagrad"}, {"softmax", "adam"}, {"logistic", "adagrad"}, {"margin", "adagrad"}} {
			opt.Loss, opt.Optimizer, opt.Dim, opt.Epochs = way[0], way[1], 48, 40
			model := must(lacuna.Train(t.Context(), countries(), opt))
			if mrr := must(model.Evaluate(t.Context(), leftOut())).MRR; mrr < 0.3 { // chance is 0.03
				t.Errorf("%s, norm %d, %v: MRR %.3f", opt.Model, opt.Norm, way, mrr)
			}
		}
	}
}

func TestTheSeedAloneDecidesTheFile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, opt := range []lacuna.Options{{Samples: 50}, {Model: "transe"}, {Model: "complex", Loss: "margin"}} {
		opt.Epochs, opt.Threads = 3, 1
		one := trained(t, opt)
		if opt.Threads = 3; !bytes.Equal(one, trained(t, opt)) {
			t.Errorf("%+v: the model depends on the threads", opt)
		}
		if opt.Seed = 1; bytes.Equal(one[len(one)-100:], trained(t, opt)[len(one)-100:]) {
			t.Errorf("%+v: another seed gives the same weights", opt)
		}
	}
}

// interrupt trains until the given epoch.
func interrupt(t *testing.T, opt lacuna.Options, epoch float64) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opt.Progress = func(p lacuna.Progress) {
		if p.Stage == "training" && p.Done >= epoch {
			cancel()
		}
	}
	if _, err := lacuna.Train(ctx, countries(), opt); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run gave %v", err)
	}
}

func TestResumingGivesTheModelOfAnUnbrokenRun(t *testing.T) {
	opt := lacuna.Options{Model: "complex", Epochs: 6, Samples: 50, Optimizer: "adam"}
	want := trained(t, opt)
	opt.Output, opt.Resume = filepath.Join(t.TempDir(), "model"), true
	for _, epoch := range []float64{0.3, 2.5, 6, 7.5} { // the last is in the closing stage
		interrupt(t, opt, epoch)
		partial := must(lacuna.Open(opt.Output))
		if _, err := partial.Complete(t.Context(), lacuna.Search{Top: 3}); err != nil || partial.Info().Finished || partial.Close() != nil {
			t.Fatalf("the model saved in epoch %v: %+v, %v", epoch, partial.Info(), err)
		}
	}
	other := opt
	other.Seed = 5
	if _, err := lacuna.Train(t.Context(), countries(), other); err == nil || !strings.Contains(err.Error(), "other facts or options") {
		t.Errorf("resuming with another seed gave %v", err)
	}
	var first float64
	opt.Resume = false // the same run is taken up even so
	opt.Progress = func(p lacuna.Progress) {
		if first == 0 {
			first = p.Done
		}
	}
	if !bytes.Equal(trained(t, opt), want) || first < 7.5 {
		t.Errorf("the run that resumed at epoch %v gave another model", first)
	}
	if left := must(os.ReadDir(filepath.Dir(opt.Output))); len(left) != 1 {
		t.Errorf("files left behind: %v", left)
	}
}

func TestAFinishedModelSurvivesRunsThatDoNotFinish(t *testing.T) {
	opt := lacuna.Options{Model: "complex", Epochs: 3, Output: filepath.Join(t.TempDir(), "model")}
	before := trained(t, opt)
	opt.Seed = 1
	interrupt(t, opt, 1)
	for _, opt.Loss = range []string{"softmax", "logistic", "margin"} {
		opt.Rate = 1e30
		if _, err := lacuna.Train(t.Context(), countries(), opt); !errors.Is(err, lacuna.ErrDiverged) || !strings.Contains(err.Error(), "--rate") {
			t.Errorf("a huge rate under %s gave %v", opt.Loss, err)
		}
	}
	if !bytes.Equal(before, must(os.ReadFile(opt.Output))) {
		t.Error("the model was replaced")
	}
}

func TestValidationFactsAreNeverLearnedOrProposed(t *testing.T) {
	valid := slices.Collect(leftOut().All())
	opt := lacuna.Options{Model: "complex", Valid: leftOut(), Epochs: 1}
	model := must(lacuna.Train(t.Context(), countries(), opt))
	for _, f := range must(model.Complete(t.Context(), lacuna.Search{Top: 2000})) {
		if slices.Contains(valid, f.Fact) {
			t.Fatalf("%v was proposed", f.Fact)
		}
	}
	// After one epoch there is no best one to choose, so the scores cannot depend on the validation facts at all.
	opt.Valid = must(lacuna.NewFacts(valid[:5]))
	fewer := must(lacuna.Train(t.Context(), countries(), opt))
	opt.Valid = leftOut()
	leaked := must(lacuna.Train(t.Context(), must(lacuna.ReadFacts("examples/countries.csv", "examples/countries-missing.csv")), opt))
	for _, other := range []*lacuna.Model{fewer, leaked} {
		if !slices.EqualFunc(must(model.Score(t.Context(), leftOut())), must(other.Score(t.Context(), leftOut())),
			func(a, b lacuna.Scored) bool { return a.Score == b.Score }) {
			t.Error("the validation facts changed the scores")
		}
	}
}

func TestWithoutValidationFactsEveryFactIsLearned(t *testing.T) {
	model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "complex"}))
	if e := must(model.Evaluate(t.Context(), countries())); e.HitsAt3 < 0.999 || e.Learned != e.Facts || model.Info().HeldOutMRR > 0.95 {
		t.Errorf("on its own facts the model has %+v, after %v on those held out", e.Metrics, model.Info().HeldOutMRR)
	}
}

func TestABudgetThatLeavesFactsUnlearnedSaysSo(t *testing.T) {
	for budget, want := range map[time.Duration]bool{time.Nanosecond: true, time.Hour: false} {
		var notes string
		opt := lacuna.Options{Dim: 8, Epochs: 3, Budget: budget, Note: func(note string) { notes += note }}
		findings := must(lacuna.Complete(t.Context(), countries(), opt, lacuna.Search{}))
		if strings.Contains(notes, "before every fact was learned") != want || len(findings) != 100 {
			t.Errorf("with %v: %d facts, and the notes %q", budget, len(findings), notes)
		}
	}
}
