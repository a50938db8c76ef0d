package rank

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// asker makes the vector that each query compares with the entities.
type asker interface {
	Ask(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query)
}

// ShardedTable is a [Sharded] scorer whose rows need not be held.
type ShardedTable interface {
	Sharded
	asker
	// Table has the rows that stand for entities.
	Table() *embed.Model
}

// sweep counts the rivals of some queries as their scores pass through the cache, and so holds no row. The ranks are
// those of whole rows. Where a team has a shard each, all call it alike.
func (e *exam) sweep(ctx context.Context, r *Ranker, asker asker, table *embed.Model, shards *team.Team, first, end int) error {
	s, shard := &r.outlines, shards.Shard()
	for ; first < end; first += sweepBlock {
		if err := shards.Stopped(ctx); err != nil {
			return err
		}
		count := min(sweepBlock, end-first)
		s.vectors.Resize(count, table.Entities.Cols)
		asker.Ask(r.Pool, s.vectors, e.queries[first:][:count])
		r.Pool.For(count, func(worker, lo, hi int) {
			for i := lo; i < hi; i++ {
				s.aside[i].Reset(e.noRivals(first+i, shard))
				e.scoreOwn(r.Pool.Worker(worker), first+i, s.vectors.Slice(i, i+1), table, shard)
			}
		})
		starts := e.starts[first:][:count+1]
		own, ahead := e.own[starts[0]:starts[count]], e.ahead[starts[0]:starts[count]]
		shards.Sum(own)
		halves := make([][]int, r.Pool.Threads()) // of a rival, which is what a tie counts for
		for worker := range halves {
			halves[worker] = make([]int, len(own))
		}
		err := table.Sweep(r.Pool, s.vectors, s.aside[:count], func(worker, _ int, scores kernel.Matrix) {
			for i := range count {
				for j := starts[i] - starts[0]; j < starts[i+1]-starts[0]; j++ {
					above, equal := kernel.CountFrom(scores.Row(i), own[j])
					halves[worker][j] += 2*above + equal
				}
			}
		})
		if err != nil {
			return err
		}
		for j, score := range own {
			for _, counted := range halves {
				ahead[j] += float64(counted[j]) / 2
			}
			if !(score > Excluded) {
				ahead[j] = float64(r.Scorer.Candidates() - 1)
			}
		}
	}
	return nil
}

// noRivals is the rows, in order, of a query's answers and of those that the filters have.
func (e *exam) noRivals(query int, shard team.Shard) (rows []int32) {
	for _, ranked := range e.ranks[e.starts[query]:e.starts[query+1]] {
		rows = append(rows, shard.Row(ranked.Answer))
	}
	for _, filter := range e.filters {
		for _, answer := range filter.Answers(e.queries[query]) {
			rows = append(rows, shard.Row(answer))
		}
	}
	rows = slices.DeleteFunc(rows, func(row int32) bool { return row == team.Elsewhere })
	slices.Sort(rows)
	return slices.Compact(rows)
}

// scoreOwn scores a query's answers by the same product as their rivals.
func (e *exam) scoreOwn(w *kernel.Worker, query int, vector kernel.Matrix, table *embed.Model, shard team.Shard) {
	for j := e.starts[query]; j < e.starts[query+1]; j++ {
		if row := int(shard.Row(e.ranks[j].Answer)); row != team.Elsewhere {
			w.Compare(kernel.MatrixOf(e.own[j:j+1], 1), vector, table.Entities.Slice(row, row+1), table.Metric, kernel.Exact)
		}
	}
}
