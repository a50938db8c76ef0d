package nn

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// BiLSTM is layers of LSTMs that read sequences in both directions. Its shape must not change once it is in use.
type BiLSTM struct {
	In, Hidden, Layers int

	layers     []bilstmLayer
	schedule   schedule
	byWeights  []kernel.Matrix
	hasForward bool // whether the layers hold what Backward needs
}

type bilstmLayer struct {
	directions [2]lstm
	output     kernel.Matrix
}

// NewWeights makes two matrices for each layer: the one that reads from the first token, then the one from the last.
func (l *BiLSTM) NewWeights(rng *rand.Rand) []kernel.Matrix {
	weights := make([]kernel.Matrix, 2*l.Layers)
	for i := range weights {
		weights[i] = newLSTMWeights(rng, l.inputs(i/2), l.Hidden)
	}
	return weights
}

func (l *BiLSTM) inputs(layer int) int {
	if layer == 0 {
		return l.In
	}
	return 2 * l.Hidden
}

func (l *BiLSTM) makeLayers() {
	l.layers = make([]bilstmLayer, l.Layers)
	zeros := make([]float32, l.Hidden)
	for k := range l.layers {
		for side := range 2 {
			l.layers[k].directions[side] = lstm{in: l.inputs(k), hidden: l.Hidden, reversed: side == 1, zeros: zeros}
		}
	}
}

// Forward takes a row for each token, sequence after sequence, and their lengths, none of them 0. It gives a row for
// each token: Hidden numbers that have seen the sequence up to it, then Hidden that have seen it from the end back.
func (l *BiLSTM) Forward(pool *kernel.Pool, weights []kernel.Matrix, x kernel.Matrix, lengths []int) kernel.Matrix {
	if l.layers == nil {
		l.makeLayers()
	}
	l.schedule.plan(lengths)
	mustHaveShape("the input", x, l.schedule.tokens(), l.In)
	for k := range l.layers {
		layer := &l.layers[k]
		layer.output.Resize(x.Rows, 2*l.Hidden)
		eachDirection(pool, func(worker *kernel.Worker, side int) {
			layer.directions[side].startForward(worker, weights[2*k+side], &l.schedule)
		})
		l.eachGroup(pool, func(worker *kernel.Worker, side, lo, hi int) {
			layer.directions[side].forward(worker, l.half(layer.output, side), x, lo, hi)
		})
		x = layer.output
	}
	l.hasForward = true
	return x
}

// Backward turns the gradient of a loss by the last Forward's result into those by its input and by the weights.
// It uses up what Forward kept, so each Forward allows one Backward.
func (l *BiLSTM) Backward(pool *kernel.Pool, weights []kernel.Matrix, byOutput kernel.Matrix) (byInput kernel.Matrix, byWeights []kernel.Matrix) {
	if !l.hasForward {
		panic("nn: Backward without a Forward of its own")
	}
	mustHaveShape("the gradient", byOutput, l.schedule.tokens(), 2*l.Hidden)
	l.hasForward, l.byWeights = false, shapedLike(l.byWeights, weights)
	for k := len(l.layers) - 1; k >= 0; k-- {
		directions := &l.layers[k].directions
		eachDirection(pool, func(worker *kernel.Worker, side int) {
			directions[side].startBackward(worker, weights[2*k+side])
		})
		l.eachGroup(pool, func(worker *kernel.Worker, side, lo, hi int) {
			directions[side].backward(worker, l.half(byOutput, side), lo, hi)
		})
		for side := range directions {
			directions[side].weightGradient(pool, l.byWeights[2*k+side])
		}
		pool.For(byOutput.Rows, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				kernel.AddScaled(directions[0].byInput.Row(i), directions[1].byInput.Row(i), 1)
			}
		})
		byOutput = directions[0].byInput
	}
	return byOutput, l.byWeights
}

func (l *BiLSTM) half(m kernel.Matrix, side int) kernel.Matrix {
	return m.Columns(side*l.Hidden, (side+1)*l.Hidden)
}

func eachDirection(pool *kernel.Pool, body func(worker *kernel.Worker, side int)) {
	pool.For(2, func(worker, lo, hi int) {
		for side := lo; side < hi; side++ {
			body(pool.Worker(worker), side)
		}
	})
}

// eachGroup calls body for both directions on ranges that together cover the schedule's sequences. A large group
// reads the weights less often, and small ones keep many threads busy.
func (l *BiLSTM) eachGroup(pool *kernel.Pool, body func(worker *kernel.Worker, side, lo, hi int)) {
	const wholeTiles, largest = 12, 48 // every tile's rows divide 12
	sequences := len(l.schedule.spans)
	size := min(largest, (sequences/(2*pool.Threads())/wholeTiles+1)*wholeTiles)
	groups := (sequences + size - 1) / size
	pool.For(2*groups, func(worker, lo, hi int) {
		for task := lo; task < hi; task++ {
			first := task % groups * size
			body(pool.Worker(worker), task/groups, first, min(first+size, sequences))
		}
	})
}
