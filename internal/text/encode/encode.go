// Package encode turns a phrase into the vector of an operator, as a table of relations does for a relation.
package encode

import (
	"context"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// Encoder is one way to do that. It holds no weights, since a trainer keeps several copies of them.
// One goroutine uses it at a time.
type Encoder interface {
	// NewWeights draws the tables that the other methods take.
	NewWeights(rng *rand.Rand) []kernel.Matrix

	// Read takes in phrases, in their normal form. Forward then knows each by its place in this list.
	Read(ctx context.Context, pool *kernel.Pool, phrases []string) error

	// Forward gives a vector for each of some phrases, good until the next call.
	Forward(pool *kernel.Pool, weights []kernel.Matrix, phrases []int32) kernel.Matrix

	// Backward takes the gradient by the vectors of the last Forward, and hands on that by the weights.
	Backward(pool *kernel.Pool, weights []kernel.Matrix, byVectors *kernel.Matrix, add Gradient)
}

// Gradient adds a multiple of a row of source to the gradient of a row of one table of weights.
// The source stays as it is until the next Forward.
type Gradient func(table int, row int32, source *kernel.Matrix, index int32, times float32)

// The encoders that learn from nothing. Any other name is that of a pretrained model.
const (
	Token  = "token"
	Ngrams = "ngrams"
	BiLSTM = "bilstm"
)

// IsPretrained reports that an encoder's name is none of ours.
func IsPretrained(name string) bool { return cutters[name] == nil }

// Shape is an encoder's name and sizes. Only a BiLSTM has Hidden and Layers.
type Shape struct {
	Name                   string
	Floats, Hidden, Layers int
}

// New makes one of the encoders that learn from nothing, over the result of [Vocabulary].
func New(shape Shape, vocabulary *graph.Names) Encoder {
	return over(shape, pieces{cutter: cutters[shape.Name], vocabulary: vocabulary})
}

func over(shape Shape, pieces pieces) Encoder {
	if shape.Name != BiLSTM {
		return &bag{pieces: pieces, floats: shape.Floats}
	}
	return &recurrent{
		pieces:  pieces,
		lstm:    nn.BiLSTM{In: shape.Hidden, Hidden: shape.Hidden, Layers: shape.Layers},
		project: nn.Dense{In: 2 * shape.Hidden, Out: shape.Floats},
	}
}

// Work estimates the floating-point operations that it takes to learn from one phrase.
func (s Shape) Work() float64 {
	const usualTokens, usualPieces, usualFrozen, workPerUpdate = 10, 12, 384, 64
	switch s.Name {
	case Token:
		return workPerUpdate * float64(s.Floats)
	case Ngrams:
		return usualPieces * workPerUpdate * float64(s.Floats)
	case BiLSTM:
		return 6 * float64(s.Hidden*(usualTokens*8*s.Hidden*(3*s.Layers-1)+2*s.Floats))
	}
	return 6 * usualFrozen * float64(s.Floats)
}

func uniform(rng *rand.Rand, rows, cols int, spread float32) kernel.Matrix {
	m := kernel.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = spread * (2*rng.Float32() - 1)
	}
	return m
}

// addWhole hands on the gradients of some tables, of which the first has the given number.
func addWhole(add Gradient, first int, gradients []kernel.Matrix) {
	for i := range gradients {
		for row := range int32(gradients[i].Rows) {
			add(first+i, row, &gradients[i], row, 1)
		}
	}
}

// newProjection starts small, as the vectors of relations do.
func newProjection(rng *rand.Rand, d *nn.Dense) []kernel.Matrix {
	weights := d.NewWeights(rng)
	kernel.Scale(weights[0].Data, 0.1)
	return weights
}
