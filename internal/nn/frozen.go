package nn

import "github.com/lacuna/lacuna/internal/kernel"

// FrozenBiLSTM is one layer of a [BiLSTM] that no longer learns, laid out to read a single sequence quickly.
// Goroutines may share one, each with its own scratch.
type FrozenBiLSTM struct {
	in, hidden int
	inputs     [2]kernel.Packed
	weights    [2]kernel.Matrix
}

// FrozenScratch is the working memory of a [FrozenBiLSTM]. The zero value is ready to use.
type FrozenScratch struct{ gates, cells kernel.Matrix }

// Freeze takes the two matrices of a layer, which must not change afterwards.
func Freeze(worker *kernel.Worker, weights []kernel.Matrix) *FrozenBiLSTM {
	hidden := weights[0].Cols / 4
	l := &FrozenBiLSTM{in: weights[0].Rows - hidden - 1, hidden: hidden, weights: [2]kernel.Matrix(weights)}
	for side, w := range l.weights {
		l.inputs[side].Set(worker, w.Slice(0, l.in), kernel.Exact)
	}
	return l
}

// Forward resizes output and sets it as [BiLSTM.Forward] would for one sequence. The inputs' share of the gates is
// one product; the rest is added row by row, since a tile would waste most of its rows on a single sequence.
func (l *FrozenBiLSTM) Forward(worker *kernel.Worker, s *FrozenScratch, output *kernel.Matrix, x kernel.Matrix) {
	output.Resize(x.Rows, 2*l.hidden)
	s.gates.Resize(x.Rows, 4*l.hidden)
	s.cells.Resize(2, l.hidden)
	for side := range l.weights {
		weights := &l.weights[side]
		worker.MultiplyPacked(s.gates, x, &l.inputs[side])
		clear(s.cells.Row(1))
		var last []float32
		for step := range x.Rows {
			token := span{0, x.Rows}.token(step, side == 1)
			gates := s.gates.Row(token)
			kernel.AddScaled(gates, weights.Row(l.in+l.hidden), 1)
			for i, h := range last {
				kernel.AddScaled(gates, weights.Row(l.in+i), h)
			}
			last = output.Row(token)[side*l.hidden:][:l.hidden]
			kernel.LSTMCell(last, s.cells.Row(step%2), gates, s.cells.Row(1-step%2))
		}
	}
}
