package rank

import (
	"context"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Ranked is where a true answer came among the wrong ones.
type Ranked struct {
	graph.Edge
	Rank float64
}

// Ranks ranks both ends of every fact of test. Other answers in test or in a filter are no rivals, and
// candidates that tie share the mean of their ranks.
func (r *Ranker) Ranks(ctx context.Context, test *graph.Graph, filters ...*graph.Graph) ([]Ranked, error) {
	var queries []graph.Query
	starts, ranks := []int{0}, make([]Ranked, 0, 2*test.Len())
	for q, answers := range test.Queries() {
		for _, answer := range answers {
			ranks = append(ranks, Ranked{Query: q, Answer: answer})
		}
		queries, starts = append(queries, q), append(starts, len(ranks))
	}
	own := make([]float32, len(ranks))
	return ranks, r.Each(ctx, queries, func(_, i int, scores []float32) {
		for j := starts[i]; j < starts[i+1]; j++ {
			own[j], scores[ranks[j].Answer] = scores[ranks[j].Answer], Excluded
		}
		for _, filter := range filters {
			Exclude(scores, filter.Answers(queries[i]))
		}
		for j := starts[i]; j < starts[i+1]; j++ {
			ranks[j].Rank = Among(scores, own[j])
		}
	})
}

// Among is the rank of a score among those of its rivals. Its own place in the row must be excluded.
func Among(rivals []float32, score float32) float64 {
	if !(score > Excluded) { // NaN too, which no rival would outscore
		return float64(len(rivals))
	}
	above, equal := kernel.CountFrom(rivals, score)
	return 1 + float64(above) + float64(equal)/2
}

// Tally sums ranks up.
type Tally struct {
	Count, Misses     int
	reciprocals, sums float64
	hits              [10]int // ranks up to 1, above that up to 2, and so on
}

// TallyOf counts the given ranks.
func TallyOf(ranks []Ranked) *Tally {
	t := &Tally{}
	for _, r := range ranks {
		t.Add(r.Rank)
	}
	return t
}

// Add counts one rank.
func (t *Tally) Add(rank float64) {
	t.Count++
	t.sums += rank
	t.reciprocals += 1 / rank
	if place := int(rank - 0.5); place < len(t.hits) {
		t.hits[place]++
	}
}

// Miss counts an answer that could not be ranked: no hit, and last of the given candidates.
func (t *Tally) Miss(candidates int) {
	t.Count++
	t.Misses++
	t.sums += float64(candidates)
}

// MRR is the mean reciprocal rank.
func (t *Tally) MRR() float64 { return t.reciprocals / float64(t.Count) }

// MeanRank is the mean rank.
func (t *Tally) MeanRank() float64 { return t.sums / float64(t.Count) }

// Hits is the share of ranks of k or better, for k up to 10.
func (t *Tally) Hits(k int) float64 {
	hits := 0
	for _, count := range t.hits[:k] {
		hits += count
	}
	return float64(hits) / float64(t.Count)
}
