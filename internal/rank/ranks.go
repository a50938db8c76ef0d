package rank

import (
	"cmp"
	"context"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// Ranked is where a true answer came among the wrong ones.
type Ranked struct {
	graph.Edge
	Rank float64
}

// Ranks ranks both ends of every fact of test. Other answers in test or in a filter are no rivals, and
// candidates that tie share the mean of their ranks.
func (r *Ranker) Ranks(ctx context.Context, test *graph.Graph, filters ...*graph.Graph) ([]Ranked, error) {
	return r.RanksBy(ctx, nil, test, filters...)
}

// Sharded is a scorer of one rank's entities, by their rows. All ranks score the same queries at once.
type Sharded interface{ Shard() team.Shard }

// RanksBy is Ranks as the work of a team, which divides the candidates if the scorer is [Sharded], and else the queries.
func (r *Ranker) RanksBy(ctx context.Context, t *team.Team, test *graph.Graph, filters ...*graph.Graph) ([]Ranked, error) {
	e := newExam(test, filters)
	var err error
	if scorer, ok := r.Scorer.(ShardedTable); ok && scorer.Table().Sweeps() && r.large(r.Scorer.Candidates()*t.Size()) {
		err = e.sweep(ctx, r, scorer, scorer.Table(), t, 0, len(e.queries))
	} else if scorer, ok := r.Scorer.(Sharded); ok {
		err = e.byCandidates(ctx, r, t, scorer.Shard())
	} else {
		err = e.byQueries(ctx, r, t)
	}
	if err != nil {
		return nil, err
	}
	for _, ahead := range team.Gather(t, e.ahead) {
		for j, count := range ahead {
			e.ranks[j].Rank += count
		}
	}
	return e.ranks, nil
}

// exam is the queries of some facts, and how their answers fare.
type exam struct {
	filters []*graph.Graph
	queries []graph.Query
	starts  []int // of each query's answers
	ranks   []Ranked
	own     []float32 // each answer's score
	ahead   []float64 // how many rivals this rank has found for it
}

func newExam(test *graph.Graph, filters []*graph.Graph) *exam {
	e := &exam{filters: filters, starts: []int{0}, own: make([]float32, 2*test.Len()), ahead: make([]float64, 2*test.Len())}
	for q, answers := range test.Queries() {
		for _, answer := range answers {
			e.ranks = append(e.ranks, Ranked{Query: q, Answer: answer, Rank: 1})
		}
		e.queries, e.starts = append(e.queries, q), append(e.starts, len(e.ranks))
	}
	return e
}

func (e *exam) byQueries(ctx context.Context, r *Ranker, t *team.Team) error {
	first, end := t.Rank()*len(e.queries)/t.Size(), (t.Rank()+1)*len(e.queries)/t.Size()
	var err error
	if model, ok := r.Scorer.(*embed.Model); ok && r.outlined() {
		err = e.sweep(ctx, r, model, model, nil, first, end)
	} else {
		err = r.Each(ctx, e.queries[first:end], func(_, i int, scores []float32) {
			e.takeOut(first+i, scores, team.Whole)
			e.count(first+i, scores)
		})
	}
	if t != nil {
		return cmp.Or(t.Stopped(ctx), err)
	}
	return err
}

func (e *exam) byCandidates(ctx context.Context, r *Ranker, t *team.Team, shard team.Shard) error {
	block := Block(r.Scorer.Candidates())
	for first := 0; first < len(e.queries); first += block {
		if err := t.Stopped(ctx); err != nil {
			return err
		}
		end := min(first+block, len(e.queries))
		r.scores.Resize(end-first, r.Scorer.Candidates())
		r.Scorer.Score(r.Pool, r.scores, e.queries[first:end])
		for i := first; i < end; i++ {
			e.takeOut(i, r.scores.Row(i-first), shard)
		}
		t.Sum(e.own[e.starts[first]:e.starts[end]])
		r.Pool.For(end-first, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				e.count(first+i, r.scores.Row(i))
			}
		})
	}
	return nil
}

// takeOut notes the scores of a query's answers, and leaves only their rivals in the row.
func (e *exam) takeOut(query int, scores []float32, shard team.Shard) {
	for j := e.starts[query]; j < e.starts[query+1]; j++ {
		if row := shard.Row(e.ranks[j].Answer); row != team.Elsewhere {
			e.own[j], scores[row] = scores[row], Excluded
		}
	}
	for _, filter := range e.filters {
		for _, answer := range filter.Answers(e.queries[query]) {
			if row := shard.Row(answer); row != team.Elsewhere {
				scores[row] = Excluded
			}
		}
	}
}

func (e *exam) count(query int, rivals []float32) {
	for j := e.starts[query]; j < e.starts[query+1]; j++ {
		e.ahead[j] = Among(rivals, e.own[j]) - 1
	}
}

// Among is the rank of a score among those of its rivals. Its own place in the row must be excluded.
func Among(rivals []float32, score float32) float64 {
	if !(score > Excluded) { // NaN too, which no rival would outscore
		return float64(len(rivals))
	}
	above, equal := kernel.CountFrom(rivals, score)
	return 1 + float64(above) + float64(equal)/2
}
