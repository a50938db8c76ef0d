package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/cuda"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
)

func needGPU(t *testing.T) *cuda.Device {
	gpu, err := cuda.Open()
	if errors.Is(err, cuda.ErrAbsent) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(gpu.Close)
	return gpu
}

var gpuSettings = map[string]Settings{
	"full softmax":    {Samples: All, RelationWeight: 0.5, Dim: 601},
	"sampled softmax": {Samples: 16, RelationWeight: 0.5, Dim: 5, L2: 0.01},
	"odd distmult":    {Model: "distmult", Samples: All, RelationWeight: 0.5, Dim: 37},
	"row-adagrad":     {Samples: 16, Optimizer: RowAdagrad, Dim: 70},
	"logistic":        {Loss: Logistic, Samples: 16, Dim: 16},
	"logistic, adam":  {Loss: Logistic, Samples: All, Optimizer: Adam, Dim: 16},
	"paths":           {Samples: 16, Paths: 4, Dim: 16},
	"rules":           {Samples: All, RuleWeight: 1, Dim: 16},
}

// twins is the same run on the processor and on the GPU.
func twins(t *testing.T, gpu *cuda.Device, s Settings) (slow, fast *Trainer) {
	data := noise(true)
	if s.RuleWeight > 0 {
		data.Rules = someRules(t)
		data.Stages[0].World = rules.World{True: data.Learn, False: graph.New(60, nil)}
		data.Stages[1].World = rules.World{True: data.Known, False: graph.New(60, nil)}
	}
	s.Epochs, s.Rate, s.N3, s.Batch = 2, 0.02, 0.05, 50
	s = s.WithDefaults(data.Shape(), 0)
	slow, fast = New(s, data, Hardware{Pool: newPool(t)}), New(s, data, Hardware{Pool: newPool(t), GPU: gpu})
	for _, table := range slices.Concat(slow.tables(), fast.tables()) {
		kernel.Scale(table.weights.Data, 200)
		kernel.Fill(table.squares.Data, 4) // a first step goes by the gradient's sign alone, which rounding can turn
	}
	return slow, fast
}

// wantNear compares the first columns of some rows on the GPU with their twin.
func wantNear(t *testing.T, what string, got []float32, stride int, want kernel.Matrix, slack float64) {
	t.Helper()
	var apart, length float64
	for i := range want.Rows {
		for k, x := range want.Row(i) {
			apart, length = apart+math.Pow(float64(x-got[i*stride+k]), 2), length+float64(x*x)
		}
	}
	if !(apart <= slack*slack*length) {
		t.Errorf("%s: off by %.2g of its length", what, math.Sqrt(apart/length))
	}
}

func TestEachOperationOnTheGPUMatchesItsTwin(t *testing.T) {
	const exact, rounded = 1e-5, 0.01 // float32, and what has passed through bfloat16
	gpu := needGPU(t)
	for name, s := range gpuSettings {
		t.Run(name, func(t *testing.T) {
			slow, fast := twins(t, gpu, s)
			for _, trainer := range []*Trainer{slow, fast} {
				rng := rand.New(rand.NewPCG(5, 5))
				for _, m := range trainer.changing() {
					for i := range m.Data {
						m.Data[i] = (rng.Float32() - 0.5) * 3 / float32(math.Pow(float64(trainer.Dim), 1.0/6))
					}
				}
				trainer.device.send(trainer.changing()...)
				trainer.begin(trainer.data.Learn, trainer.data.Stages[0])
			}
			before := slow.current.Clone()
			for _, trainer := range []*Trainer{slow, fast} {
				trainer.step(trainer.batch(0, 0), 1)
				trainer.device.average(trainer.average, trainer.current, 0.3)
			}
			if err := fast.device.fetch(fast.changing()...); err != nil {
				t.Fatal(err)
			}

			for i, want := range slow.terms() {
				on := fast.device.(*gpuDevice).terms[fast.terms()[i]]
				check := func(what string, b cuda.Buffer, stride int, want kernel.Matrix, slack float64) {
					got := make([]float32, want.Rows*stride)
					gpu.Fetch(got, b.Address)
					wantNear(t, what, got, stride, want, slack)
				}
				depth := padded(slow.Floats())
				check("queries", on.queries, depth, want.queries, exact)
				check("own pulls", on.ownScores, 1, kernel.MatrixOf(want.ownScores, 1), rounded)
				check("by the lefts", on.byLefts, depth, want.byLefts, rounded)
				check("by the moves", on.byMoves, depth, want.byMoves, rounded)
				if want.weigh == nil {
					check("losses", on.losses, 1, kernel.MatrixOf(want.losses, 1), rounded)
				}
			}
			for i, old := range before.Tables() {
				got, want := slices.Clone(fast.current.Tables()[i].Data), slices.Clone(slow.current.Tables()[i].Data)
				kernel.AddScaled(got, old.Data, -1)
				kernel.AddScaled(want, old.Data, -1)
				if kernel.Max(want) == 0 {
					t.Error("the step moved nothing")
				}
				wantNear(t, "the step", got, old.Cols, kernel.MatrixOf(want, old.Cols), rounded)
			}
			for i, a := range slow.arrays() {
				wantNear(t, a.name, fast.arrays()[i].Data, a.Cols, a.Matrix, rounded)
			}
		})
	}
}

func TestARunOnTheGPUMatchesItsTwinAndRepeatsItself(t *testing.T) {
	gpu := needGPU(t)
	for name, s := range gpuSettings {
		t.Run(name, func(t *testing.T) {
			slow, fast := twins(t, gpu, s)
			if err := errors.Join(slow.Run(t.Context()), fast.Run(t.Context())); err != nil {
				t.Fatal(err)
			}
			wantAlike(t, fast, slow, 0.005)

			_, broken := twins(t, gpu, s)
			for err := context.Canceled; err == context.Canceled; {
				ctx, cancel := context.WithCancel(t.Context())
				broken.Observe = func(Progress) error { cancel(); return nil }
				err = broken.Run(ctx)
			}
			wantAlike(t, broken, fast, 1e-30)
		})
	}
}

func TestTheGPUReportsDivergence(t *testing.T) {
	_, fast := twins(t, needGPU(t), gpuSettings["sampled softmax"])
	fast.Rate = 1e25
	if err := fast.Run(t.Context()); !errors.Is(err, ErrDiverged) {
		t.Errorf("the run ended with %v", err)
	}
}

func TestAFailedGPUGivesItsErrorAndNoCheckpoint(t *testing.T) {
	gpu := needGPU(t)
	_, fast := twins(t, gpu, gpuSettings["sampled softmax"])
	fast.Observe = func(Progress) error {
		gpu.Reserve(&cuda.Buffer{}, 1<<50)
		return nil
	}
	err := fast.Run(t.Context())
	if _, later := fast.Checkpoint(); !errors.Is(err, cuda.ErrMemory) || later == nil || fast.Steps != 1 {
		t.Errorf("after %d steps the run gave %v, and the checkpoint %v", fast.Steps, err, later)
	}
}

func TestTheGPURanksAsTheProcessorDoes(t *testing.T) {
	gpu := needGPU(t)
	slow, _ := twins(t, gpu, gpuSettings["full softmax"])
	m, queries := slow.current, []graph.Query{{Entity: 3, Link: 1}, {Entity: 59, Link: 4}}
	copy(m.Entities.Row(58), m.Entities.Row(1))
	var got, want kernel.Matrix
	got.Resize(2, 60)
	want.Resize(2, 60)
	m.Score(slow.pool, want, queries)
	vectors := slow.pool.Scratch(2, m.Entities.Cols)
	if m.Ask(slow.pool, vectors, queries); !gpu.Compare(got, vectors, m.Entities, m.Metric) || got.Row(1)[1] != got.Row(1)[58] {
		t.Errorf("equal vectors get %v and %v: %v", got.Row(1)[1], got.Row(1)[58], gpu.Err())
	}
	wantNear(t, "scores", got.Data, got.Stride, want, 1e-5)
}
