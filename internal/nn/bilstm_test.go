package nn

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/kernel"
)

func slowLSTM(weights, sequence table) (output table) {
	n := len(weights[0]) / 4
	hidden, cell := make([]float64, n), make([]float64, n)
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	for _, token := range sequence {
		gates := make([]float64, 4*n)
		for k, v := range slices.Concat(token, hidden, []float64{1}) {
			for j := range gates {
				gates[j] += v * weights[k][j]
			}
		}
		for j := range n {
			cell[j] = logistic(gates[n+j])*cell[j] + logistic(gates[j])*math.Tanh(gates[3*n+j])
			hidden[j] = logistic(gates[2*n+j]) * math.Tanh(cell[j])
		}
		output = append(output, slices.Clone(hidden))
	}
	return output
}

func slowBiLSTM(weights []table, x table, lengths []int) (output table) {
	backwards := func(rows table) table {
		rows = slices.Clone(rows)
		slices.Reverse(rows)
		return rows
	}
	for _, length := range lengths {
		sequence := x[:length]
		for pair := range slices.Chunk(weights, 2) {
			both := slowLSTM(pair[0], sequence)
			for i, row := range backwards(slowLSTM(pair[1], backwards(sequence))) {
				both[i] = append(both[i], row...)
			}
			sequence = both
		}
		output, x = append(output, sequence...), x[length:]
	}
	return output
}

func tokensIn(lengths []int) (tokens int) {
	for _, length := range lengths {
		tokens += length
	}
	return tokens
}

func raggedLengths(sequences, longest int) []int {
	rng, lengths := rand.New(rand.NewPCG(2, 2)), make([]int, sequences)
	for i := range lengths {
		lengths[i] = 1 + rng.IntN(longest)
	}
	return lengths
}

func bilstmTrainee(l *BiLSTM, lengths []int) trainee {
	forward := func(pool *kernel.Pool, weights []kernel.Matrix, x kernel.Matrix) kernel.Matrix {
		return l.Forward(pool, weights, x, lengths)
	}
	slow := func(weights []table, x table) table { return slowBiLSTM(weights, x, lengths) }
	return trainee{tokensIn(lengths), l.In, l.NewWeights, forward, l.Backward, slow, tokensIn(lengths) >= fastTokens}
}

// A layer serves one batch after another in these tests, so that anything left in its scratch would show.

func TestBiLSTMMatchesItsTwin(t *testing.T) {
	for _, l := range []*BiLSTM{{In: 1, Hidden: 1, Layers: 1}, {In: 5, Hidden: 19, Layers: 3}, {In: 201, Hidden: 67, Layers: 1}} {
		for _, lengths := range [][]int{raggedLengths(61, 5), {1}, {}, {4, 4, 4}, {2, 30}} {
			bilstmTrainee(l, lengths).checkOutput(t)
		}
	}
}

func TestBiLSTMGradientsMatchDifferences(t *testing.T) {
	for _, l := range []*BiLSTM{{In: 3, Hidden: 5, Layers: 1}, {In: 7, Hidden: 3, Layers: 2}} {
		for _, lengths := range [][]int{{3, 1, 6, 2, 6}, {}, {1}, {2, 4}} {
			bilstmTrainee(l, lengths).checkGradients(t, 1)
		}
	}
	bilstmTrainee(&BiLSTM{In: 5, Hidden: 9, Layers: 2}, raggedLengths(53, 4)).checkGradients(t, 29)
	bilstmTrainee(&BiLSTM{In: 201, Hidden: 67, Layers: 1}, []int{2, 3}).checkGradients(t, 997)
}

func TestBiLSTMIgnoresThreads(t *testing.T) {
	bilstmTrainee(&BiLSTM{In: 13, Hidden: 21, Layers: 2}, raggedLengths(150, 7)).checkThreads(t)
}

func TestBiLSTMRefusesMisuse(t *testing.T) {
	pool, rng := kernel.NewPool(1), rand.New(rand.NewPCG(3, 3))
	defer pool.Close()
	l := BiLSTM{In: 2, Hidden: 2, Layers: 1}
	weights, x := l.NewWeights(rng), noise(rng, 3, 2)
	for want, misuse := range map[string]func(){
		"a sequence of length 0":       func() { l.Forward(pool, weights, x, []int{3, 0}) },
		"the input is 3x2, not 4x2":    func() { l.Forward(pool, weights, x, []int{3, 1}) },
		"the gradient is 3x2, not 3x4": func() { l.Forward(pool, weights, x, []int{3}); l.Backward(pool, weights, x) },
		"without a Forward": func() {
			output := l.Forward(pool, weights, x, []int{3})
			l.Backward(pool, weights, output)
			l.Backward(pool, weights, output)
		},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, want) {
					t.Errorf("panic: %q", got)
				}
			}()
			misuse()
		})
	}
}

// trainingStep is forward and backward through one layer with as many inputs as hidden numbers.
func trainingStep(pool *kernel.Pool, size int, lengths []int) func() {
	l, rng := BiLSTM{In: size, Hidden: size, Layers: 1}, rand.New(rand.NewPCG(4, 4))
	weights, x, byOutput := l.NewWeights(rng), noise(rng, tokensIn(lengths), size), noise(rng, tokensIn(lengths), 2*size)
	return func() {
		l.Forward(pool, weights, x, lengths)
		l.Backward(pool, weights, byOutput)
	}
}

func TestBiLSTMKeepsItsBuffers(t *testing.T) {
	pool := kernel.NewPool(1)
	defer pool.Close()
	step := trainingStep(pool, 40, raggedLengths(100, 6))
	var before, after runtime.MemStats
	step()
	runtime.ReadMemStats(&before)
	step()
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 10_000 {
		t.Errorf("the second step allocated %d bytes", bytes)
	}
}

// BenchmarkBiLSTM is timed beside PyTorch by bench/bilstm.py, which has the same shapes.
func BenchmarkBiLSTM(b *testing.B) {
	pool := kernel.NewPool(0)
	defer pool.Close()
	run := func(name string, size, shortest, longest int) {
		lengths := make([]int, 256)
		for i := range lengths {
			lengths[i] = shortest + i%(longest-shortest+1)
		}
		b.Run(name, func(b *testing.B) {
			step := trainingStep(pool, size, lengths)
			step()
			for b.Loop() {
				step()
			}
			b.ReportMetric(float64(b.N*len(lengths))/b.Elapsed().Seconds(), "sequences/s")
		})
	}
	run("even", 200, 10, 10)
	run("ragged", 64, 1, 24)
}
