package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/internal/lexicon"
)

type shippedCommand struct{}

func (shippedCommand) Run(b *bench) error {
	start := time.Now()
	l, err := lexicon.Default()
	if err != nil {
		return err
	}
	fmt.Printf("Opening took %v.\n", time.Since(start).Round(time.Microsecond))
	set, err := dataSet(lexicon.Recipe{})
	if err != nil {
		return err
	}
	sick, err := b.sickPairs(set)
	if err != nil {
		return err
	}
	fmt.Printf("The data set has %d facts among %d lemmas. SICK train has %d word pairs.\n", len(set.Facts), set.Lemmas.Len(), len(sick))
	if err := measureRecall(set, l); err != nil {
		return err
	}

	markdown.Header("On SICK's word pairs", "Links", "Precision", "Recall", "ns a pair", "ns a random pair")
	random := randomPairs(set, len(sick))
	for i, knowledge := range []lexicon.Knowledge{l.Search(), l.Embedding(), l.Both()} {
		var count tally
		for _, p := range sick {
			count.add(relate(knowledge, p), relate(l.PlainSearch(), p), relate(l.Search(), p))
		}
		markdown.Row([]string{"search", "embedding", "both"}[i], fmt.Sprint(count.said), count.precision(), count.recall(),
			nanoseconds(knowledge, sick), nanoseconds(knowledge, random))
	}
	measurePhrases(set, l)
	return nil
}

func relate(k lexicon.Knowledge, pair [2]string) lexicon.Links {
	return k.Relate(lexicon.Word{Lemma: pair[0]}, lexicon.Word{Lemma: pair[1]})
}

// measureRecall also counts the pairs in rare senses, which the embedding was taught to refuse.
func measureRecall(set *lexicon.DataSet, l *lexicon.Lexicon) error {
	all, err := dataSet(lexicon.Recipe{AllSenses: true})
	if err != nil {
		return err
	}
	var names []string
	for r := range lexicon.Relation(lexicon.Relations) {
		names = append(names, r.String())
	}
	markdown.Header("Recall of WordNet's pairs", append(names, "All")...)
	for i, set := range []*lexicon.DataSet{set, all} {
		var wanted, found [lexicon.Relations + 1]int
		for _, f := range set.Facts {
			pair := [2]string{set.Lemmas.Name(f.Head), set.Lemmas.Name(f.Tail)}
			if relate(l.PlainSearch(), pair)[f.Relation].Probability == 0 {
				continue // a loose synonym
			}
			wanted[f.Relation], wanted[lexicon.Relations] = wanted[f.Relation]+1, wanted[lexicon.Relations]+1
			if relate(l.Embedding(), pair)[f.Relation].Probability >= lexicon.Threshold {
				found[f.Relation], found[lexicon.Relations] = found[f.Relation]+1, found[lexicon.Relations]+1
			}
		}
		var cells []string
		for r := range wanted {
			cells = append(cells, share(found[r], wanted[r]))
		}
		markdown.Row([]string{"that search puts over the threshold", "in any sense, however rare"}[i], cells...)
	}
	return nil
}

func randomPairs(set *lexicon.DataSet, count int) (pairs [][2]string) {
	rng := rand.New(rand.NewPCG(1, 1))
	lemma := func() string { return set.Lemmas.Name(rng.Int32N(int32(set.Lemmas.Len()))) }
	for range count {
		pairs = append(pairs, [2]string{lemma(), lemma()})
	}
	return pairs
}

// nanoseconds sums the best of five times for each short stretch, which leaves out the turns of other processes.
func nanoseconds(k lexicon.Knowledge, pairs [][2]string) string {
	const stretch = 500
	best, total := slices.Repeat([]time.Duration{math.MaxInt64}, (len(pairs)+stretch-1)/stretch), time.Duration(0)
	for range 5 {
		for i := range best {
			start := time.Now()
			for _, p := range pairs[i*stretch : min((i+1)*stretch, len(pairs))] {
				relate(k, p)
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	for _, took := range best {
		total += took
	}
	return fmt.Sprint(total.Nanoseconds() / int64(len(pairs)))
}
