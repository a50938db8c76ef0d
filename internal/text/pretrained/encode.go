package pretrained

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// batchTokens is enough to repay reading the weights, and few enough to stay in the cache.
const batchTokens = 768

// Encode gives a row for each text, which depends on that text alone. The end of a text that is too long is left out.
// progress, unless nil, is told on the calling goroutine how many texts are done; it must not use the pool.
func (m *Model) Encode(ctx context.Context, pool *kernel.Pool, texts []string, progress func(done int)) (kernel.Matrix, error) {
	if m.weights.mapping == nil {
		return kernel.Matrix{}, errors.New("the encoder is closed")
	}
	if progress == nil {
		progress = func(int) {}
	}
	sequences := make([][]int32, len(texts))
	pool.For(len(texts), func(_, lo, hi int) {
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			sequences[i] = m.tokeniser.IDs(m.recipe.prompt+texts[i], m.maxTokens)
		}
	})

	// A thread takes a batch through all the layers, so no thread waits for another until the end.
	vectors := kernel.NewMatrix(len(texts), m.Dim())
	bounds := batchBounds(sequences, pool.Threads())
	var taken, done atomic.Int64
	pool.For(pool.Threads(), func(worker, _, _ int) {
		var scratch nn.TransformerScratch
		for batch := int(taken.Add(1)); batch < len(bounds) && ctx.Err() == nil; batch = int(taken.Add(1)) {
			lo, hi := bounds[batch-1], bounds[batch]
			tokens, err := m.network.Forward(ctx, pool.Worker(worker), &scratch, sequences[lo:hi])
			if err != nil {
				return
			}
			for i, first := lo, 0; i < hi; i, first = i+1, first+len(sequences[i]) {
				m.recipe.summarise(vectors.Row(i), tokens.Slice(first, first+len(sequences[i])))
			}
			if count := int(done.Add(int64(hi - lo))); worker == 0 && count < len(texts) {
				progress(count)
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return kernel.Matrix{}, err
	}
	progress(len(texts))
	return vectors, nil
}

// batchBounds divides the sequences into runs of about equal numbers of tokens, as many for each thread. The first
// bound is 0.
func batchBounds(sequences [][]int32, threads int) []int {
	total := 0
	for _, sequence := range sequences {
		total += len(sequence)
	}
	batches := (total/(batchTokens*threads) + 1) * threads
	bounds, seen := []int{0}, 0
	for i, sequence := range sequences {
		if seen += len(sequence); seen*batches >= len(bounds)*total || i == len(sequences)-1 {
			bounds = append(bounds, i+1)
		}
	}
	return bounds
}
