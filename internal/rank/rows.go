package rank

import (
	"cmp"
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Reviser is a scorer that starts from an embedding's rows.
type Reviser interface {
	Base() *embed.Model
	Revise(pool *kernel.Pool, rows []Row, queries []graph.Query)
}

// LargeGraph is about how many entities it takes for whole rows to stop fitting in the cache.
const LargeGraph = 1 << 18

// EachRow is [Ranker.Each] for a visit that reads few scores. On a large graph it is much faster and takes less memory.
func (r *Ranker) EachRow(ctx context.Context, queries []graph.Query, visit func(query int, row Row)) error {
	return r.Blocks(ctx, queries, func(first int, rows []Row) {
		r.Pool.For(len(rows), func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				visit(first+i, rows[i])
			}
		})
	})
}

// Blocks visits the rows of the queries in order, several at a time and on the calling thread.
func (r *Ranker) Blocks(ctx context.Context, queries []graph.Query, visit func(first int, rows []Row)) error {
	each := r.eachWhole
	if r.outlined() {
		each = func(part []graph.Query, visit func([]Row)) error { return r.eachOutline(part, false, visit) }
	}
	return r.blocks(ctx, queries, each, visit)
}

// OneRow is [Ranker.EachRow] for a single query. Where the model has sketches it is faster, and has the same best
// scores, but its sums are close, not exact. The caller must then ask for [embed.Model.Damage].
func (r *Ranker) OneRow(ctx context.Context, q graph.Query, visit func(row Row)) error {
	if model, ok := r.base().(*embed.Model); !ok || !model.Screens() || r.OutlineFrom > model.Candidates() {
		return r.EachRow(ctx, []graph.Query{q}, func(_ int, row Row) { visit(row) })
	}
	screen := func(part []graph.Query, visit func([]Row)) error { return r.eachOutline(part, true, visit) }
	return r.blocks(ctx, []graph.Query{q}, screen, func(_ int, rows []Row) { visit(rows[0]) })
}

func (r *Ranker) blocks(ctx context.Context, queries []graph.Query, each func([]graph.Query, func([]Row)) error, visit func(first int, rows []Row)) error {
	done := 0
	for part := range slices.Chunk(queries, r.Block()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := each(part, func(rows []Row) {
			if reviser, ok := r.Scorer.(Reviser); ok {
				reviser.Revise(r.Pool, rows, queries[done:][:len(rows)])
			}
			visit(done, rows)
			done += len(rows)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Block is how many queries of [Ranker.Blocks] share a pass over the candidates.
func (r *Ranker) Block() int {
	if r.outlined() {
		return sweepBlock
	}
	return Block(r.Scorer.Candidates())
}

// base is the scorer whose rows are revised, if they are.
func (r *Ranker) base() Scorer {
	if reviser, ok := r.Scorer.(Reviser); ok {
		return reviser.Base()
	}
	return r.Scorer
}

func (r *Ranker) outlined() bool {
	model, ok := r.base().(*embed.Model)
	return ok && model.Sweeps() && r.large(model.Candidates())
}

func (r *Ranker) large(entities int) bool { return entities >= cmp.Or(r.OutlineFrom, LargeGraph) }

func (r *Ranker) eachWhole(queries []graph.Query, visit func([]Row)) error {
	if model, ok := r.base().(*embed.Model); ok {
		if err := model.Verify(); err != nil {
			return err
		}
	}
	r.scores.Resize(len(queries), r.Scorer.Candidates())
	r.base().Score(r.Pool, r.scores, queries)
	visit(RowsOf(r.scores))
	return nil
}

// RowsOf views a matrix of scores.
func RowsOf(scores kernel.Matrix) []Row {
	rows := make([]Row, scores.Rows)
	for i := range rows {
		rows[i] = Whole(scores.Row(i))
	}
	return rows
}
