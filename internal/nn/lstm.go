package nn

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// lstm is one direction of one layer. Its weights are one matrix with a column for each gate, and a row for each
// input, each hidden number and the bias. A step is then one product, and so is the gradient of all the weights.
// Sequences do not meet, so threads take ranges of them through all their steps and never wait for each other.
type lstm struct {
	in, hidden int
	reversed   bool
	schedule   *schedule
	weights    kernel.Packed // as the pass under way needs them
	zeros      []float32     // the state before the first step

	joined, gates, cells kernel.Matrix // in the schedule's order; joined is the input, the last output and a 1
	byJoined, byCell     kernel.Matrix // a row for each sequence, at the step that it has reached
	byInput              kernel.Matrix // in the tokens' order
}

func newLSTMWeights(rng *rand.Rand, in, hidden int) kernel.Matrix {
	weights := kernel.NewMatrix(in+hidden+1, 4*hidden)
	randomize(rng, weights.Data[:(in+hidden)*weights.Cols], in+hidden)
	kernel.Fill(weights.Row(in + hidden)[hidden:2*hidden], 1) // a forget gate starts open, so gradients reach far back
	return weights
}

// fastTokens is the smallest batch whose products may be in bfloat16. Training batches are larger. A question to a
// stored model is one phrase, and so gets the same answer on every processor.
const fastTokens = 64

func (l *lstm) precision() kernel.Precision {
	if l.schedule.tokens() < fastTokens {
		return kernel.Exact
	}
	return kernel.Fast
}

func (l *lstm) startForward(worker *kernel.Worker, weights kernel.Matrix, s *schedule) {
	l.schedule = s
	l.weights.Set(worker, weights, l.precision())
	tokens := s.tokens()
	l.joined.Resize(tokens, l.in+l.hidden+1)
	l.gates.Resize(tokens, 4*l.hidden)
	l.cells.Resize(tokens, l.hidden)
}

// forward sets the rows of output that belong to the schedule's sequences from lo up to hi.
func (l *lstm) forward(worker *kernel.Worker, output, x kernel.Matrix, lo, hi int) {
	s := l.schedule
	for step := range s.spans[lo].length {
		end := min(hi, s.running(step))
		for i := lo; i < end; i++ {
			last := l.zeros
			if step > 0 {
				last = output.Row(s.spans[i].token(step-1, l.reversed))
			}
			joined := l.joined.Row(s.row(step, i))
			copy(joined, x.Row(s.spans[i].token(step, l.reversed)))
			copy(joined[l.in:], last)
			joined[l.in+l.hidden] = 1
		}
		top, bottom := s.row(step, lo), s.row(step, end)
		worker.MultiplyPacked(l.gates.Slice(top, bottom), l.joined.Slice(top, bottom), &l.weights)
		for i := lo; i < end; i++ {
			row, token := s.row(step, i), s.spans[i].token(step, l.reversed)
			kernel.LSTMCell(output.Row(token), l.cells.Row(row), l.gates.Row(row), l.previousCell(step, i))
		}
	}
}

func (l *lstm) previousCell(step, sequence int) []float32 {
	if step == 0 {
		return l.zeros
	}
	return l.cells.Row(l.schedule.row(step-1, sequence))
}

func (l *lstm) startBackward(worker *kernel.Worker, weights kernel.Matrix) {
	l.weights.SetTransposed(worker, weights.Slice(0, l.in+l.hidden), l.precision())
	l.byJoined.Resize(len(l.schedule.spans), l.in+l.hidden)
	l.byCell.Resize(len(l.schedule.spans), l.hidden)
	l.byInput.Resize(l.schedule.tokens(), l.in)
}

// backward sets the same sequences' rows of byInput, and turns their gates into the gradient by the gates.
func (l *lstm) backward(worker *kernel.Worker, byOutput kernel.Matrix, lo, hi int) {
	s := l.schedule
	for i := lo; i < hi; i++ {
		clear(l.byJoined.Row(i))
		clear(l.byCell.Row(i))
	}
	for step := s.spans[lo].length - 1; step >= 0; step-- {
		end := min(hi, s.running(step))
		for i := lo; i < end; i++ {
			if step > 0 {
				byOutput.Prefetch(s.spans[i].token(step-1, l.reversed)) // sequences lie too far apart for the processor to guess
			}
			row, byHidden := s.row(step, i), l.byJoined.Row(i)[l.in:]
			kernel.AddScaled(byHidden, byOutput.Row(s.spans[i].token(step, l.reversed)), 1)
			kernel.LSTMCellGradient(l.gates.Row(row), l.byCell.Row(i), byHidden, l.cells.Row(row), l.previousCell(step, i))
		}
		worker.MultiplyPacked(l.byJoined.Slice(lo, end), l.gates.Slice(s.row(step, lo), s.row(step, end)), &l.weights)
		for i := lo; i < end; i++ {
			copy(l.byInput.Row(s.spans[i].token(step, l.reversed)), l.byJoined.Row(i))
		}
	}
}

// weightGradient follows backward on all the sequences.
func (l *lstm) weightGradient(pool *kernel.Pool, dst kernel.Matrix) {
	pool.MultiplyColumns(dst, l.joined, l.gates, l.precision())
}
