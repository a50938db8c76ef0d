// Package nn is layers of neural networks. A layer that learns holds only its shape and scratch: the caller owns the
// weights and passes them in. A matrix that a layer returns is scratch, good until the same method is next called,
// and one goroutine uses a layer at a time. No result depends on the number of threads.
package nn

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// randomize draws the weights of a product that keeps the variance of its inputs.
func randomize(rng *rand.Rand, weights []float32, inputs int) {
	limit := float32(math.Sqrt(3 / float64(inputs)))
	for i := range weights {
		weights[i] = limit * (2*rng.Float32() - 1)
	}
}

// shapedLike gives gradients the shapes of the weights, and keeps those that have them already.
func shapedLike(gradients, weights []kernel.Matrix) []kernel.Matrix {
	if len(gradients) != len(weights) {
		gradients = make([]kernel.Matrix, len(weights))
	}
	for i, w := range weights {
		if gradients[i].Rows != w.Rows || gradients[i].Cols != w.Cols {
			gradients[i] = kernel.NewMatrix(w.Rows, w.Cols)
		}
	}
	return gradients
}

func mustHaveShape(name string, m kernel.Matrix, rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic(fmt.Sprintf("nn: %s is %dx%d, not %dx%d", name, m.Rows, m.Cols, rows, cols))
	}
}
