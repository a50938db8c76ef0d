package train

import (
	"github.com/lacuna/lacuna/internal/cuda"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
)

// gpuTerm is a term's scratch memory.
type gpuTerm struct {
	cases   []cuda.Case
	moves   []cuda.Move
	columns []int32

	queries, befores, ownScores, scores, losses cuda.Buffer
	byQueries, byLefts, byMoves, byShared       cuda.Buffer
	roundQueries, roundShared, pulls            cuda.Buffer
}

// run is [term.run], stage for stage.
func (g *gpuDevice) run(t *term) float64 {
	n := len(t.cases)
	if n == 0 {
		return 0
	}
	own, on := kept(g.terms, t), g.post(t)
	depth, width := int(on.Depth), int(on.Width)
	matrix := func(at cuda.Address, rows, cols int, rounded bool) cuda.Matrix {
		return cuda.Matrix{Address: at, Rows: rows, Cols: cols, Stride: cols, Rounded: rounded}
	}
	g.roundShared(t, on)
	queries, shared, pulls := matrix(on.RoundQueries, n, depth, true), matrix(on.RoundShared, width, depth, true), matrix(on.Pulls, n, width, true)

	g.Ask(*on, n)
	g.Multiply(matrix(on.Scores, n, width, false), queries, shared.T())
	g.Judge(*on, n)
	loss := g.lossSoFar()
	if t.weigh != nil {
		t.losses = resized(t.losses, n)
		g.Fetch(t.losses, on.Losses)
		loss = t.weigh(t.losses)
		cuda.Pack(&g.parcel, &on.Factors, t.losses)
		g.Post(&g.parcel)
		g.Reweigh(*on, n)
	}
	// A gradient of the whole table is the step's largest traffic, so it is rounded and goes to the update as it is.
	whole := !t.shared.drawn()
	byShared := matrix(g.Reserve(&own.byShared, (4-2*int(cuda.Flag(whole)))*width*depth), width, depth, whole)
	g.Multiply(matrix(on.ByQueries, n, depth, false), pulls, shared)
	g.Multiply(byShared, pulls.T(), queries)
	g.Derive(*on, n)

	g.sources[&t.queries], g.sources[&t.byShared] = gpuSource{on.Queries, on.OwnScores}, gpuSource{rows: byShared.Address}
	g.sources[&t.byLefts], g.sources[&t.byMoves] = gpuSource{rows: on.ByLefts}, gpuSource{rows: on.ByMoves}
	if candidates := kept(g.tables, t.candidates); whole {
		candidates.dense = append(candidates.dense, byShared.Address)
	} else {
		t.deliverShared()
	}
	t.ownScores = resized(t.ownScores, len(t.own))
	kernel.Fill(t.ownScores, 1) // the pulls are on the GPU, and any may count
	t.deliverCases()
	return loss
}

// roundShared gives the shared candidates in bfloat16. Updates keep a whole table's copy fresh.
func (g *gpuDevice) roundShared(t *term, on *cuda.Term) {
	table, bytes := kept(g.tables, t.candidates), 2*int(on.Width)*int(on.Depth)
	if t.shared.drawn() {
		on.RoundShared = g.Reserve(&g.terms[t].roundShared, bytes)
		g.Gather(*on, int(on.Shared))
	} else if on.RoundShared = g.Reserve(&table.rounded, bytes); !table.fresh {
		g.Gather(*on, int(on.Shared))
		table.fresh = true
	}
}

// post sends the posed batch, and makes room for its results.
func (g *gpuDevice) post(t *term) *cuda.Term {
	own, floats := g.terms[t], t.candidates.weights.Cols
	n, depth, width := len(t.cases), padded(floats), padded(len(t.shared.rows))
	on := &cuda.Term{
		Candidates: g.address(t.candidates.weights),
		Queries:    g.Reserve(&own.queries, 4*n*depth), RoundQueries: g.Reserve(&own.roundQueries, 2*n*depth),
		ByQueries: g.Reserve(&own.byQueries, 4*n*depth), ByLefts: g.Reserve(&own.byLefts, 4*n*depth),
		Befores: g.Reserve(&own.befores, 4*len(t.moves)*depth), ByMoves: g.Reserve(&own.byMoves, 4*len(t.moves)*depth),
		Scores: g.Reserve(&own.scores, 4*n*width), Pulls: g.Reserve(&own.pulls, 2*n*width),
		OwnScores: g.Reserve(&own.ownScores, 4*len(t.own)), Losses: g.Reserve(&own.losses, 4*n),
		Floats: int32(floats), Depth: int32(depth), Shared: int32(len(t.shared.rows)), Width: int32(width),
		Complex: cuda.Flag(t.operator == embed.Multiply), Logistic: cuda.Flag(t.loss.name == Logistic), Offset: t.loss.offset, Mean: t.shared.mean,
	}
	own.cases, own.moves, own.columns = own.cases[:0], own.moves[:0], own.columns[:0]
	lefts := g.address(t.left.weights)
	for _, c := range t.cases {
		own.cases = append(own.cases, cuda.Case{
			Left: lefts.Plus(int(c.left) * floats), First: int32(c.first), Last: int32(c.last),
			Start: int32(c.start), End: int32(c.end), Answers: int32(c.answers), Weight: c.weight,
		})
	}
	for _, m := range t.moves {
		own.moves = append(own.moves, cuda.Move{Row: g.address(m.table.weights).Plus(int(m.row) * floats), Mirrored: int64(cuda.Flag(m.mirrored))})
	}
	for _, row := range t.own {
		column, found := t.shared.column(row)
		if !found {
			column = -1
		}
		own.columns = append(own.columns, int32(column))
	}
	cuda.Pack(&g.parcel, &on.Cases, own.cases)
	cuda.Pack(&g.parcel, &on.Moves, own.moves)
	cuda.Pack(&g.parcel, &on.Own, t.own)
	cuda.Pack(&g.parcel, &on.OwnColumns, own.columns)
	if t.shared.drawn() {
		cuda.Pack(&g.parcel, &on.SharedRows, t.shared.rows)
	}
	if t.loss.name == Softmax {
		cuda.Pack(&g.parcel, &on.LogShares, t.shared.logShares)
	}
	g.Post(&g.parcel)
	return on
}
