package kernel

// An LSTM's gates are four vectors end to end, each as long as the cell: input, forget, output and candidate.

// LSTMCell takes one step from the previous cell: it squashes the gates in place, and sets cell and hidden.
func LSTMCell(hidden, cell, gates, previous []float32) {
	n := len(cell)
	active.lstmCell(hidden[:n], cell, gates[:4*n], previous[:n])
}

// LSTMCellGradient takes that step back. It replaces the squashed gates with the gradient by the unsquashed ones,
// and byCell, the gradient by the cell through later steps, with the gradient by the previous cell.
func LSTMCellGradient(gates, byCell, byHidden, cell, previous []float32) {
	n := len(cell)
	active.lstmCellGradient(gates[:4*n], byCell[:n], byHidden[:n], cell, previous[:n])
}

func portableLSTMCell(hidden, cell, gates, previous []float32) {
	n := len(cell)
	for k := range cell {
		i, f, o, g := logistic(gates[k]), logistic(gates[n+k]), logistic(gates[2*n+k]), tanh(gates[3*n+k])
		gates[k], gates[n+k], gates[2*n+k], gates[3*n+k] = i, f, o, g
		cell[k] = f*previous[k] + i*g
		hidden[k] = o * tanh(cell[k])
	}
}

func portableLSTMCellGradient(gates, byCell, byHidden, cell, previous []float32) {
	n := len(cell)
	for k := range cell {
		i, f, o, g := gates[k], gates[n+k], gates[2*n+k], gates[3*n+k]
		squashed := tanh(cell[k])
		byC := byCell[k] + byHidden[k]*o*(1-squashed*squashed)
		gates[k] = byC * g * i * (1 - i)
		gates[n+k] = byC * previous[k] * f * (1 - f)
		gates[2*n+k] = byHidden[k] * squashed * o * (1 - o)
		gates[3*n+k] = byC * i * (1 - g*g)
		byCell[k] = byC * f
	}
}
