package nn

import "github.com/lacuna/lacuna/internal/kernel"

// AdamW trains a small network, and keeps a running average of its weights in which the last fifth of the steps counts most.
type AdamW struct {
	Rate float32
	Keep float32 // the share of each weight that a step's decay leaves

	means, squares []kernel.Matrix
	steps          int64
}

// Step moves the weights against their gradients, and the average towards the weights.
func (a *AdamW) Step(weights, average, gradients []kernel.Matrix) {
	const recency = 4
	if a.steps++; a.steps == 1 {
		a.means, a.squares = Zeros(weights), Zeros(weights)
	}
	for i, gradient := range gradients {
		own, mean := weights[i].Data, average[i].Data
		kernel.Scale(own, a.Keep)
		kernel.Adam(own, a.means[i].Data, a.squares[i].Data, gradient.Data, kernel.AdamRate(a.Rate, a.steps))
		kernel.AddDifference(mean, own, mean, (recency+1)/float32(a.steps+recency))
	}
}

// Zeros makes tables of the same shapes as some others.
func Zeros(like []kernel.Matrix) (tables []kernel.Matrix) {
	for _, table := range like {
		tables = append(tables, kernel.NewMatrix(table.Rows, table.Cols))
	}
	return tables
}
