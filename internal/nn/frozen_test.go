package nn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lacuna/lacuna/internal/kernel"
)

func TestFrozenReadsAsTheLayerThatLearned(t *testing.T) {
	rng, pool := rand.New(rand.NewPCG(1, 2)), kernel.NewPool(1)
	defer pool.Close()
	layer := BiLSTM{In: 7, Hidden: 19, Layers: 1}
	weights := layer.NewWeights(rng)
	frozen := Freeze(pool.Worker(0), weights)
	var scratch FrozenScratch
	var got kernel.Matrix
	for _, length := range []int{13, 1, 4} {
		x := kernel.NewMatrix(length, layer.In)
		randomize(rng, x.Data, 1)
		want := layer.Forward(pool, weights, x, []int{length})
		frozen.Forward(pool.Worker(0), &scratch, &got, x)
		for i := range length {
			for j, value := range got.Row(i) {
				if math.Abs(float64(value-want.Row(i)[j])) > 1e-5 {
					t.Fatalf("length %d, token %d, output %d: got %v, want %v", length, i, j, value, want.Row(i)[j])
				}
			}
		}
	}
}
