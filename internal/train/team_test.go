package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// variety is runs that between them use every kind of term. Each has data of its own, as encoders hold scratch memory.
func variety(t *testing.T) map[string]func() (Settings, Data) {
	plain := func(s Settings) func() (Settings, Data) {
		return func() (Settings, Data) {
			s, data := s, noise(true)
			s.Dim, s.Epochs, s.Rate, s.N3, s.Margin, s.Batch = 8, 1, 0.05, 0.01, 1, 64
			if s.Encoder != "" {
				data.Text = new(randomText(t, s.WithDefaults(Shape{60, 3, 9, 9, 9}, 0), 60, 200))
			}
			if s.RuleWeight > 0 {
				data.Rules = someRules(t)
				data.Stages[0].World = rules.World{True: data.Learn, False: graph.New(60, nil)}
				data.Stages[1].World = rules.World{True: data.Known, False: graph.New(60, nil)}
			}
			return s.WithDefaults(data.Shape(), 0), data
		}
	}
	return map[string]func() (Settings, Data){
		"full softmax":    plain(Settings{Samples: All, RelationWeight: 0.5}),
		"sampled softmax": plain(Settings{Samples: 16, RelationWeight: 0.5, Optimizer: RowAdagrad}),
		"few samples":     plain(Settings{Samples: 2, Model: "distmult"}),
		"logistic":        plain(Settings{Loss: Logistic, Samples: 16, Optimizer: Adam}),
		"distance":        plain(Settings{Model: "rotate", Samples: 16, RelationWeight: 0.5}),
		"margin":          plain(Settings{Model: "transe", Loss: Margin, Samples: 4}),
		"text and paths":  plain(Settings{Samples: 16, Encoder: encode.Ngrams, TextWeight: 0.5, Paths: 3}),
		"rules":           plain(Settings{Samples: 16, RuleWeight: 1}),
	}
}

func someRules(t *testing.T) []rules.Rule {
	var names graph.List
	names.Add("a", "r0", "b")
	names.Add("a", "r1", "b")
	list, err := rules.Parse("0.9: r0(X, Y) => r1(Y, X)", "rules", rules.Names{Entities: &names.Entities, Relations: &names.Relations}, func(int32) bool { return true })
	if err != nil {
		t.Error(err)
	}
	return list
}

// onRanks gives the first rank's trainer, once each has done the work and finished.
func onRanks(t *testing.T, ranks int, job func() (Settings, Data), work func(*Trainer) error) (first *Trainer) {
	folder := t.TempDir()
	run := func(members *team.Team) {
		s, data := job()
		trainer := New(s, data, Hardware{Pool: kernel.NewPool(1), Team: members})
		if ranks%2 == 1 && ranks > 1 {
			trainer.ranker.OutlineFrom = 1 // as on a large graph
		}
		if err := errors.Join(work(trainer), trainer.Finish(folder)); err != nil {
			t.Error(err)
		}
		if members.Leads() {
			first = trainer
		}
	}
	if ranks == 1 {
		run(nil)
	} else {
		team.Local(ranks, run)
	}
	return first
}

// gap is the distance between two models' weights, as a share of their length.
func gap(a, b *embed.Model) float64 {
	var apart, length float64
	for i, table := range a.Tables() {
		for k, x := range table.Data {
			apart, length = apart+math.Pow(float64(x-b.Tables()[i].Data[k]), 2), length+float64(x*x)
		}
	}
	return math.Sqrt(apart / length)
}

func wantAlike(t *testing.T, got, want *Trainer, slack float64) {
	t.Helper()
	a, _ := got.Models()
	b, _ := want.Models()
	if !(gap(a, b) < slack) || math.Abs(got.BestMRR-want.BestMRR) > slack || got.Steps != want.Steps || want.BestMRR == 0 {
		t.Errorf("the weights are %g apart, with %+v against %+v", gap(a, b), got.State, want.State)
	}
}

// rounding is how far the order of sums can move the weights of a short run.
func rounding() float64 {
	if kernel.HasBF16() {
		return 0.01
	}
	return 0.001
}

func TestRanksLearnWhatOneProcessDoes(t *testing.T) {
	run := func(trainer *Trainer) error { return trainer.Run(t.Context()) }
	for name, job := range variety(t) {
		t.Run(name, func(t *testing.T) {
			alone := onRanks(t, 1, job, run)
			for _, ranks := range []int{2, 7} {
				wantAlike(t, onRanks(t, ranks, job, run), alone, rounding())
			}
		})
	}
}

func TestACheckpointResumesOnAnyNumberOfRanks(t *testing.T) {
	job := variety(t)["sampled softmax"]
	unbroken := onRanks(t, 1, job, func(trainer *Trainer) error { return trainer.Run(t.Context()) })
	for _, c := range [][2]int{{3, 3}, {3, 1}, {1, 4}, {7, 2}} {
		folder := t.TempDir()
		path := func(rank int) string { return filepath.Join(folder, fmt.Sprint(rank)) }
		stopped := onRanks(t, c[0], job, func(trainer *Trainer) error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			trainer.Observe = func(Progress) error {
				if trainer.Steps == 3 && trainer.team.Rank() == c[0]-1 { // one rank stops them all
					cancel()
				}
				return nil
			}
			if err := trainer.Run(ctx); err != context.Canceled {
				return fmt.Errorf("the run ended with %v", err)
			}
			return store.Write(path(trainer.team.Rank()), nil, trainer.Checkpoint())
		})
		var files []*store.File
		for rank := range c[0] {
			file, err := store.Open(path(rank))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = file.Close() })
			files = append(files, file)
		}
		wantAlike(t, onRanks(t, c[1], job, func(trainer *Trainer) error {
			return errors.Join(trainer.Restore(stopped.State, files), trainer.Run(t.Context()))
		}), unbroken, rounding())
	}
}
