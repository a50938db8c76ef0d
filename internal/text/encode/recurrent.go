package encode

import (
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// recurrent runs a BiLSTM over a phrase's words, and projects the mean of its outputs.
// Its tables are the words, the projection's two, and then the BiLSTM's.
type recurrent struct {
	pieces
	lstm    nn.BiLSTM
	project nn.Dense

	words                             []int32
	lengths                           []int
	inputs, means, byOutputs, byWords kernel.Matrix
}

const projectionTable, lstmTable = 1, 3

func (r *recurrent) NewWeights(rng *rand.Rand) []kernel.Matrix {
	words := []kernel.Matrix{uniform(rng, r.vocabulary.Len(), r.lstm.In, 0.2)}
	return slices.Concat(words, newProjection(rng, &r.project), r.lstm.NewWeights(rng))
}

func (r *recurrent) Forward(pool *kernel.Pool, weights []kernel.Matrix, phrases []int32) kernel.Matrix {
	r.words, r.lengths = r.words[:0], r.lengths[:0]
	for _, phrase := range phrases {
		r.words, r.lengths = append(r.words, r.of(phrase)...), append(r.lengths, len(r.of(phrase)))
	}
	pool.Gather(&r.inputs, weights[0], r.words)
	outputs := r.lstm.Forward(pool, weights[lstmTable:], r.inputs, r.lengths)
	r.means.Resize(len(phrases), outputs.Cols)
	word := 0
	for i, length := range r.lengths {
		clear(r.means.Row(i))
		for range length {
			kernel.AddScaled(r.means.Row(i), outputs.Row(word), 1/float32(length))
			word++
		}
	}
	return r.project.Forward(pool, weights[projectionTable:lstmTable], r.means)
}

func (r *recurrent) Backward(pool *kernel.Pool, weights []kernel.Matrix, byVectors *kernel.Matrix, add Gradient) {
	byMeans, byProjection := r.project.Backward(pool, weights[projectionTable:lstmTable], *byVectors)
	r.byOutputs.Resize(len(r.words), byMeans.Cols)
	word := 0
	for i, length := range r.lengths {
		kernel.Scale(byMeans.Row(i), 1/float32(length))
		for range length {
			copy(r.byOutputs.Row(word), byMeans.Row(i))
			word++
		}
	}
	var byLSTM []kernel.Matrix
	r.byWords, byLSTM = r.lstm.Backward(pool, weights[lstmTable:], r.byOutputs)
	for i, row := range r.words {
		add(0, row, &r.byWords, int32(i), 1)
	}
	addWhole(add, projectionTable, byProjection)
	addWhole(add, lstmTable, byLSTM)
}
