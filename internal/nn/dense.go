package nn

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Dense is a product and a bias, with no activation. It never rounds to bfloat16, so that a stored network answers
// alike on every processor.
type Dense struct {
	In, Out int

	input, output, byInput kernel.Matrix
	byWeights              []kernel.Matrix
}

// NewWeights makes a matrix with a row for each output, and a row of biases.
func (d *Dense) NewWeights(rng *rand.Rand) []kernel.Matrix {
	factors := kernel.NewMatrix(d.Out, d.In)
	randomize(rng, factors.Data, d.In)
	return []kernel.Matrix{factors, kernel.NewMatrix(1, d.Out)}
}

// Forward gives a row of outputs for each row of x. Backward reads x again, so it must not change in between.
func (d *Dense) Forward(pool *kernel.Pool, weights []kernel.Matrix, x kernel.Matrix) kernel.Matrix {
	d.input = x
	d.output.Resize(x.Rows, d.Out)
	pool.Compare(d.output, x, weights[0], kernel.Dot, kernel.Exact)
	pool.For(x.Rows, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			kernel.AddScaled(d.output.Row(i), weights[1].Row(0), 1)
		}
	})
	return d.output
}

// Backward turns the gradient of a loss by the last Forward's result into those by its input and by the weights.
func (d *Dense) Backward(pool *kernel.Pool, weights []kernel.Matrix, byOutput kernel.Matrix) (byInput kernel.Matrix, byWeights []kernel.Matrix) {
	mustHaveShape("the gradient", byOutput, d.input.Rows, d.Out)
	d.byInput.Resize(d.input.Rows, d.In)
	d.byWeights = shapedLike(d.byWeights, weights)
	pool.Gradients(d.byInput, d.byWeights[0], d.input, weights[0], byOutput, kernel.Dot, kernel.Exact)
	pool.SumRows(d.byWeights[1].Row(0), byOutput)
	return d.byInput, d.byWeights
}
