// Package rank answers queries with any scorer: the best candidates, filtered ranks and their metrics.
package rank

import (
	"context"
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Scorer scores every entity as the answer to a query.
type Scorer interface {
	Candidates() int
	Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query)
}

// Ranker is a scorer and the threads and memory to run it. One goroutine uses it at a time.
type Ranker struct {
	Pool   *kernel.Pool
	Scorer Scorer

	// Known, if not nil, has the answers that visits take out of their rows. It changes only the speed.
	Known *graph.Graph

	// OutlineFrom is the fewest entities whose rows are not held whole where that can be helped; 0 means the usual.
	OutlineFrom int

	scores   kernel.Matrix
	outlines outlines
}

// Each scores the queries a block at a time and visits each row, on several threads. A visit may change its row.
func (r *Ranker) Each(ctx context.Context, queries []graph.Query, visit func(worker, query int, scores []float32)) error {
	block := Block(r.Scorer.Candidates())
	for first := 0; first < len(queries); first += block {
		if err := ctx.Err(); err != nil {
			return err
		}
		part := queries[first:min(first+block, len(queries))]
		r.scores.Resize(len(part), r.Scorer.Candidates())
		r.Scorer.Score(r.Pool, r.scores, part)
		r.Pool.For(len(part), func(worker, lo, hi int) {
			for i := lo; i < hi; i++ {
				visit(worker, first+i, r.scores.Row(i))
			}
		})
	}
	return nil
}

// Block is how many queries to score at a time. A larger block reads the table of candidates less often, but takes memory.
func Block(candidates int) int {
	const usualFloats, mostFloats, tile = 6 << 20, 120 << 20, 12
	return min(max(usualFloats/candidates/tile, 4), max(mostFloats/candidates/tile, 1), 40) * tile
}

// WholeBytes is what a ranker takes for whole rows of scores.
func WholeBytes(candidates int) float64 { return 4 * float64(candidates) * float64(Block(candidates)) }

// OutlineBytes is the same for rows in outline, which have two floats for each run.
func OutlineBytes(candidates int) float64 {
	return 8 * float64(candidates) / kernel.Run * (sweepBlock + atOnce)
}

// Excluded is the score of a candidate that is out of the running.
var Excluded = float32(math.Inf(-1))

// Exclude takes entities out of a row of scores.
func Exclude(scores []float32, entities []int32) {
	for _, e := range entities {
		scores[e] = Excluded
	}
}
