package encode

import (
	"math"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// bag adds up the vectors of a phrase's pieces. With the phrase as its only piece, it is a plain table.
type bag struct {
	pieces
	floats  int
	batch   []int32
	vectors kernel.Matrix
}

// share is the weight of one of count pieces. The others only vary the first, so rare phrases stay near the usual one.
func share(piece, count int) float32 {
	if piece == 0 {
		return 1
	}
	return 0.3 / float32(math.Sqrt(float64(count-1)))
}

func (b *bag) NewWeights(rng *rand.Rand) []kernel.Matrix {
	return []kernel.Matrix{uniform(rng, b.vocabulary.Len(), b.floats, 0.002)}
}

func (b *bag) Forward(pool *kernel.Pool, weights []kernel.Matrix, phrases []int32) kernel.Matrix {
	b.batch = phrases
	b.vectors.Resize(len(phrases), b.floats)
	pool.For(len(phrases), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			vector, rows := b.vectors.Row(i), b.of(phrases[i])
			clear(vector)
			for k, row := range rows {
				kernel.AddScaled(vector, weights[0].Row(int(row)), share(k, len(rows)))
			}
		}
	})
	return b.vectors
}

func (b *bag) Backward(_ *kernel.Pool, _ []kernel.Matrix, byVectors *kernel.Matrix, add Gradient) {
	for i, phrase := range b.batch {
		rows := b.of(phrase)
		for k, row := range rows {
			add(0, row, byVectors, int32(i), share(k, len(rows)))
		}
	}
}
