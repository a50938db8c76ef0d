package train

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// noise has nothing to learn, so the held-out facts soon stop ranking better.
func noise(absorb bool) Data {
	all := randomGraph(60, 3, 900)
	kept, held := graph.HoldOut(all.Facts(), 60, 3, 90, 0)
	return Data{Relations: 3, Learn: graph.New(60, kept), Check: graph.New(60, held), Known: all, Absorb: absorb}
}

func newTrainer(t *testing.T, s Settings, data Data) *Trainer {
	s.Dim, s.N3, s.L2, s.Margin, s.RelationWeight = 24, 0.001, Unset, Unset, Unset
	return New(s.WithDefaults(data.Shape(), 0), data, Hardware{Pool: newPool(t)})
}

func mrr(t *testing.T, scorer rank.Scorer, data Data) float64 {
	ranker := rank.Ranker{Pool: newPool(t), Scorer: scorer}
	ranks, err := ranker.Ranks(t.Context(), data.Check, data.Known)
	if err != nil {
		t.Fatal(err)
	}
	return rank.TallyOf(ranks).MRR()
}

func TestEarlyStoppingKeepsTheBestWeights(t *testing.T) {
	data := noise(false)
	trainer := newTrainer(t, Settings{Epochs: 500}, data)
	if err := trainer.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	final, _ := trainer.Models()
	kept, last := mrr(t, final, data), mrr(t, trainer.average, data)
	if trainer.Epoch == 500 || kept != trainer.BestMRR || kept <= last {
		t.Errorf("after %d epochs the kept weights have MRR %v, the best %v and the last %v", trainer.Epoch, kept, trainer.BestMRR, last)
	}
}

func TestTheClosingStageLearnsTheHeldOutFacts(t *testing.T) {
	data := noise(true)
	trainer := newTrainer(t, Settings{}, data)
	if err := trainer.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	final, heldOut := trainer.Models()
	if after, before := mrr(t, final, data), mrr(t, heldOut, data); after < 0.4 || before > 0.15 {
		t.Errorf("MRR on the held-out facts goes from %v to %v", before, after)
	}
}

func TestStoppingAtEveryStepChangesNothing(t *testing.T) {
	for _, s := range []Settings{{Epochs: 4, Samples: 16}, {Epochs: 3, Loss: Margin, Optimizer: Adam, Model: "rotate"}} {
		unbroken, broken := newTrainer(t, s, noise(true)), newTrainer(t, s, noise(true))
		if err := unbroken.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		stops := int64(0)
		for err := context.Canceled; err != nil; stops++ {
			ctx, cancel := context.WithCancel(t.Context())
			broken.Observe = func(Progress) error { cancel(); return nil }
			if err = broken.Run(ctx); err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
		same := slices.EqualFunc(broken.arrays(), unbroken.arrays(), func(a, b array) bool { return slices.Equal(a.Data, b.Data) })
		if stops < broken.Steps || broken.State != unbroken.State || !same {
			t.Errorf("%+v: after %d stops the state is %+v, want %+v", s, stops, broken.State, unbroken.State)
		}
	}
}

func TestDefaultsAreValidForAnyShape(t *testing.T) {
	unset := Settings{N3: Unset, L2: Unset, Margin: Unset, RelationWeight: Unset, TextWeight: Unset, Nearby: Unset}
	for _, shape := range []Shape{{1, 2, 2, 4, 0}, {135, 46, 5216, 1560, 0}, {135, 46, 5216, 1560, 1e6}, {5e6, 800, 2e7, 2.5e7, 0}} {
		usual := unset.WithDefaults(shape, 0)
		hurried := unset.WithDefaults(shape, usual.epochWork(shape))
		if err := errors.Join(usual.Check(), hurried.Check(), unset.WithDefaults(shape, 1).Check()); err != nil {
			t.Errorf("%+v: %v", shape, err)
		}
		if hurried.epochWork(shape) >= usual.epochWork(shape) {
			t.Errorf("%+v: a budget of one epoch leaves the settings at %+v", shape, hurried)
		}
	}
}

// BenchmarkStep times steps on a random graph of 15,000 entities.
func BenchmarkStep(b *testing.B) {
	g := randomGraph(15_000, 200, 270_000)
	for name, s := range map[string]Settings{
		"sampled": {},
		"full":    {Samples: All, Batch: 512},
		"shared":  {Model: "transe", Dim: 200, Samples: 64, Batch: 1024},
		"margin":  {Model: "transe", Dim: 200, Norm: 1, Loss: Margin, Margin: 4, Batch: 1024},
	} {
		b.Run(name, func(b *testing.B) {
			st := newStepper(s.WithDefaults(ShapeOf(g, 200, 0), 0), Hardware{Pool: newPool(b)}, g.Entities(), 200)
			st.initialise()
			st.learn(g)
			for step := 0; b.Loop(); step++ {
				st.step(st.batch(0, step%st.stepsPerEpoch()), int64(step+1))
			}
			b.ReportMetric(float64(b.N*st.Batch)/b.Elapsed().Seconds(), "queries/s")
		})
	}
}
