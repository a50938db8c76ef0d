package train

import (
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// term is one part of the objective: a row of left, moved by some rows in turn, should match some rows of
// candidates better than others. Predicting entities and predicting relations are both terms.
type term struct {
	left, candidates *table
	operator         embed.Operator
	metric           kernel.Metric
	loss             loss
	shared           *sample
	team             *team.Team // that has the candidates in shards; nil if all are here

	// weigh, if set, makes the term's loss a function of its cases' losses, and replaces each by the derivative.
	weigh func(losses []float32) float64

	cases []question
	moves []move  // each case's, in order
	own   []int32 // each case's answers and then its own negatives, which may be team.Elsewhere

	summed                                       []float32 // over the ranks: ownScores and logTotals
	ownScores, highests, losses                  []float32
	logTotals                                    kernel.Matrix // a column for each rank
	queries, halfway, gathered                   kernel.Matrix
	scores, rawScores                            kernel.Matrix
	byQueries, byLefts, byMoves, byShared, spare kernel.Matrix
}

// move is the argument of one application of the operator.
type move struct {
	table    *table
	row      int32
	mirrored bool
}

// question is one row of a term's batch.
type question struct {
	left        int32
	first, last int // in moves
	start, end  int // in own
	answers     int
	weight      float32
	penalised   float32 // how many times each answer regularises its rows
}

func (t *term) reset() { t.cases, t.moves, t.own = t.cases[:0], t.moves[:0], t.own[:0] }

// add makes a case of the moves and the own candidates that were appended since the last one.
func (t *term) add(c question) {
	if c.last, c.end = len(t.moves), len(t.own); len(t.cases) > 0 {
		c.first, c.start = t.cases[len(t.cases)-1].last, t.cases[len(t.cases)-1].end
	}
	t.cases = append(t.cases, c)
}

// run computes the loss of the batch and hands its gradients to the tables. It changes no weight.
func (t *term) run(pool *kernel.Pool) float64 {
	n, floats := len(t.cases), t.candidates.weights.Cols
	if n == 0 {
		return 0
	}
	for _, m := range []*kernel.Matrix{&t.queries, &t.byQueries, &t.byLefts} {
		m.Resize(n, floats)
	}
	t.halfway.Resize(len(t.moves), floats)
	t.byMoves.Resize(len(t.moves), floats)
	t.spare.Resize(pool.Threads(), 2*floats+len(t.own))
	t.scores.Resize(n, len(t.shared.rows))
	if t.metric.NeedsScores() {
		t.rawScores.Resize(n, len(t.shared.rows))
	}
	t.byShared.Resize(len(t.shared.rows), floats)
	t.losses, t.highests = resized(t.losses, n), resized(t.highests, n)
	t.summed = resized(t.summed, len(t.own)+n*t.team.Size())
	clear(t.summed)
	t.ownScores, t.logTotals = t.summed[:len(t.own)], kernel.MatrixOf(t.summed[len(t.own):], t.team.Size())
	shared := t.candidates.weights.Slice(0, len(t.shared.rows))
	if t.shared.drawn() {
		pool.Gather(&t.gathered, shared, t.shared.rows)
		shared = t.gathered
	}

	if len(t.shared.rows) == 0 && t.weigh == nil && t.team == nil {
		t.each(pool, t.ask, t.sumUp, t.judge, t.pullOwn, t.derive) // while a case's candidates are still in cache
		t.deliver()
		return float64(kernel.Sum(t.losses))
	}
	t.each(pool, t.ask)
	pool.Compare(t.scores, t.queries, shared, t.metric, kernel.Fast)
	t.across(pool, t.sumUp, t.summed, t.judge)
	loss := float64(kernel.Sum(t.losses))
	if t.weigh != nil {
		loss = t.weigh(t.losses)
		t.each(pool, t.reweigh)
	}
	if len(t.shared.rows) > 0 {
		pool.Gradients(t.byQueries, t.byShared, t.queries, shared, t.scores, t.metric, kernel.Fast)
	}
	t.across(pool, t.pullOwn, t.byQueries.Data[:n*t.byQueries.Stride], t.derive)
	t.deliver()
	return loss
}

// A stage works on one case, with scratch memory.
type stage func(i int, spare []float32)

// across runs two stages, between which the ranks add up what the first gave.
func (t *term) across(pool *kernel.Pool, first stage, parts []float32, second stage) {
	if t.team == nil {
		t.each(pool, first, second)
		return
	}
	t.each(pool, first)
	t.team.Sum(parts)
	t.each(pool, second)
}

func (t *term) each(pool *kernel.Pool, stages ...stage) {
	pool.For(len(t.cases), func(worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, stage := range stages {
				stage(i, t.spare.Row(worker))
			}
		}
	})
}

// argument is a move's row as the operator takes it.
func (t *term) argument(m move, spare []float32) []float32 {
	row := m.table.weights.Row(int(m.row))
	if m.mirrored {
		row = append(spare[:0], row...)
		t.operator.Mirror(row)
	}
	return row
}

// before is the vector that a case's move k acts on.
func (t *term) before(c *question, k int) []float32 {
	if k == c.first {
		return t.left.weights.Row(int(c.left))
	}
	return t.halfway.Row(k - 1)
}

// ask makes a case's query vector and scores its own candidates.
func (t *term) ask(i int, spare []float32) {
	c, query, table := &t.cases[i], t.queries.Row(i), &t.candidates.weights
	if i+2 < len(t.cases) {
		t.left.weights.Prefetch(int(t.cases[i+2].left))
	}
	if c.first == c.last {
		copy(query, t.before(c, c.first))
	}
	for k := c.first; k < c.last; k++ {
		after := query
		if k+1 < c.last {
			after = t.halfway.Row(k)
		}
		t.operator.Apply(after, t.before(c, k), t.argument(t.moves[k], spare))
	}
	for j := c.start; j < c.end; j++ {
		if j+4 < len(t.own) && t.own[j+4] != team.Elsewhere {
			table.Prefetch(int(t.own[j+4]))
		}
		if t.own[j] != team.Elsewhere {
			t.ownScores[j] = t.metric.Score(query, table.Row(int(t.own[j])))
		}
	}
}

// sumUp does what a case's loss needs of this rank's shared candidates.
func (t *term) sumUp(i int, _ []float32) {
	c, shared := &t.cases[i], t.scores.Row(i)
	if len(shared) > 0 {
		t.shared.exclude(shared, t.own[c.start:c.end])
	}
	if t.metric.NeedsScores() {
		copy(t.rawScores.Row(i), shared)
	}
	t.highests[i], t.logTotals.Row(i)[t.team.Rank()] = t.loss.sumUp(shared, t.shared)
}

// judge turns a case's scores into pulls.
func (t *term) judge(i int, spare []float32) {
	c := &t.cases[i]
	v := verdict{t.ownScores[c.start:c.end], t.scores.Row(i), c.answers, c.weight, t.highests[i], t.logTotals.Row(i)}
	if t.metric.NeedsScores() {
		copy(spare, v.own)
	}
	if t.losses[i] = t.loss.pull(v, t.shared); t.metric.NeedsScores() {
		t.metric.ToPulls(v.own, spare)
		t.metric.ToPulls(v.shared, t.rawScores.Row(i))
	}
}

func (t *term) reweigh(i int, _ []float32) {
	kernel.Scale(t.ownScores[t.cases[i].start:t.cases[i].end], t.losses[i])
	kernel.Scale(t.scores.Row(i), t.losses[i])
}

// pullOwn adds the own candidates to a query's gradient.
func (t *term) pullOwn(i int, _ []float32) {
	c, query, byQuery := &t.cases[i], t.queries.Row(i), t.byQueries.Row(i)
	if t.scores.Cols == 0 {
		clear(byQuery)
	}
	for j := c.start; j < c.end; j++ {
		if pull := t.ownScores[j]; pull != 0 && t.own[j] != team.Elsewhere {
			t.metric.AddGradient(byQuery, query, t.candidates.weights.Row(int(t.own[j])), pull)
		}
	}
}

// derive takes a query's gradient back through the operator.
func (t *term) derive(i int, spare []float32) {
	if t.passesThrough() {
		return
	}
	c, byQuery := &t.cases[i], t.byQueries.Row(i)
	// The gradient goes back and forth between two vectors, and ends in byLefts.
	turns := [2][]float32{t.byLefts.Row(i), spare[len(byQuery):][:len(byQuery)]}
	for k := c.last - 1; k >= c.first; k-- {
		t.operator.Derive(t.byMoves.Row(k), byQuery, t.before(c, k))
		if t.moves[k].mirrored {
			t.operator.Mirror(t.byMoves.Row(k))
		}
		byBefore := turns[(k-c.first)%2]
		t.operator.Derive(byBefore, byQuery, t.argument(t.moves[k], spare))
		byQuery = byBefore
	}
}

// passesThrough reports that the arguments' gradients are the query's own, up to sign, and need no copy.
func (t *term) passesThrough() bool {
	return t.operator == embed.Keep || t.operator == embed.Translate
}

func (t *term) deliver() {
	byLefts := &t.byLefts
	if t.passesThrough() {
		byLefts = &t.byQueries
	}
	for i, row := range t.shared.rows {
		t.candidates.add(row, part{source: &t.byShared, index: int32(i), pull: 1})
	}
	for i, c := range t.cases {
		facts := c.penalised * float32(c.answers)
		t.left.add(c.left, part{source: byLefts, index: int32(i), pull: 1, facts: facts})
		for k := c.first; k < c.last; k++ {
			m, p := t.moves[k], part{source: &t.byMoves, index: int32(k), pull: 1, facts: facts}
			if t.passesThrough() {
				if p.source, p.index = &t.byQueries, int32(i); m.mirrored {
					p.pull = -1
				}
			}
			m.table.add(m.row, p)
		}
		for j := c.start; j < c.end; j++ {
			p := part{source: &t.queries, index: int32(i), metric: t.metric, pull: t.ownScores[j]}
			if j-c.start < c.answers {
				p.facts = c.penalised
			}
			if (p.pull != 0 || p.facts != 0) && t.own[j] != team.Elsewhere {
				t.candidates.add(t.own[j], p)
			}
		}
	}
}

// resized keeps what x holds, and leaves anything after it arbitrary.
func resized[T any](x []T, n int) []T { return slices.Grow(x, max(n-len(x), 0))[:n] }
