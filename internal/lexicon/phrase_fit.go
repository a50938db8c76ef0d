package lexicon

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// Example is a phrase whose meaning WordNet knows, but which has no vector: a lemma, or a short definition.
type Example struct {
	Word
	Definition bool
	HeldOut    bool // one in ten, which the composer never learns from
	senses     []byte
}

// Examples lists those that can be composed, in a fixed order.
func (set *DataSet) Examples() (examples []Example) {
	add := func(w Word, definition bool, senses []byte) {
		if _, ok := set.index.analyse(w); ok {
			examples = append(examples, Example{w, definition, bucketOf(w.Lemma, 10) == 0, senses})
		}
	}
	for _, class := range wordnet.Classes {
		for _, lemma := range slices.Sorted(maps.Keys(set.wordnet.Senses[class])) {
			if e, _ := set.index.find(lemma); e.row == noRow {
				add(Word{lemma, class}, false, e.senses)
			}
		}
	}
	for i := range set.wordnet.Synsets {
		s := &set.wordnet.Synsets[i]
		if lemma, short := shortDefinition(s, mostWords); short {
			if e, _ := set.index.find(lemma); len(e.senses) == 0 {
				add(Word{lemma, s.Class}, true, appendSenses(nil, set.draft.sensesOf(int32(i), s.Class, 0)))
			}
		}
	}
	return examples
}

// Truth is what search would say of an example and a lemma.
func (set *DataSet) Truth(e Example, lemma string) (links Links) {
	other, _ := set.index.find(lemma)
	set.index.search(&links, &entry{senses: e.senses}, &entry{senses: other.senses}, e.Class, e.Class)
	return links
}

// composerCases pairs each example with its head and some of the head's relatives. A row is features and then truths.
func (set *DataSet) composerCases(v *vectors, facts *graph.Graph, rng *rand.Rand) kernel.Matrix {
	const relatives = 12
	var cases []float32
	w := v.borrow()
	for _, e := range set.Examples() {
		p, _ := set.index.analyse(e.Word)
		rows := []int32{int32(p.head.row)}
		for _, answers := range facts.QueriesOf(int32(p.head.row)) {
			for range min(len(answers), relatives/3) {
				rows = append(rows, answers[rng.IntN(len(answers))])
			}
		}
		slices.Sort(rows)
		for _, row := range slices.Compact(rows) {
			lemma := set.Lemmas.Name(row)
			if word, _ := set.index.find(lemma); e.HeldOut || !v.describe(w, &p, &word) {
				continue
			}
			cases = append(cases, w.features[:]...)
			truth := set.Truth(e, lemma)
			for _, link := range truth[:outputs] {
				if cases = append(cases, 0); link.Probability > 0 {
					cases[len(cases)-1] = 1
				}
			}
		}
	}
	return kernel.MatrixOf(cases, features+outputs)
}

// fitComposer gives nil, so that no phrase gets a link, if there is too little to learn from.
func fitComposer(pool *kernel.Pool, cases kernel.Matrix, rng *rand.Rand) (c composer) {
	const fewestCases, batch, epochs, rate = 1000, 256, 8, 0.003
	if cases.Rows < fewestCases {
		return nil
	}
	hidden, last := nn.Dense{In: features, Out: units}, nn.Dense{In: units, Out: outputs}
	weights := append(hidden.NewWeights(rng), last.NewWeights(rng)...)
	average, optimiser := nn.Zeros(weights), nn.AdamW{Rate: rate, Keep: 1}
	var part kernel.Matrix
	rows := make([]int32, batch)
	for range max(epochs*cases.Rows/batch, fewestCases) {
		for i := range rows {
			rows[i] = rng.Int32N(int32(cases.Rows))
		}
		pool.Gather(&part, cases, rows)
		active := hidden.Forward(pool, weights[:2], part.Columns(0, features))
		for i := range rows {
			kernel.Gate(active.Row(i), active.Row(i))
		}
		misses := last.Forward(pool, weights[2:], active)
		for i := range rows {
			kernel.Sigmoid(misses.Row(i))
			kernel.AddScaled(misses.Row(i), part.Row(i)[features:], -1)
		}
		byUnits, byLast := last.Backward(pool, weights[2:], misses)
		for i := range rows {
			kernel.Gate(byUnits.Row(i), active.Row(i))
		}
		_, byHidden := hidden.Backward(pool, weights[:2], byUnits)
		optimiser.Step(weights, average, slices.Concat(byHidden, byLast))
	}
	for _, table := range average {
		c = append(c, table.Data...)
	}
	return c
}
