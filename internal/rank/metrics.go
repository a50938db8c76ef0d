package rank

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
