package main

import (
	"fmt"

	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/internal/lexicon"
)

// measurePhrases sets held-out phrases against every lemma that has a vector.
func measurePhrases(set *lexicon.DataSet, l *lexicon.Lexicon) {
	const most = 300
	var lemmas []string
	for id := range int32(set.Lemmas.Len()) {
		lemmas = append(lemmas, set.Lemmas.Name(id))
	}
	kinds := map[bool][]lexicon.Example{}
	for _, e := range set.Examples() {
		if e.HeldOut {
			kinds[e.Definition] = append(kinds[e.Definition], e)
		}
	}
	markdown.Header("Held-out phrases", "Phrases", "Links", "Precision", "Recall")
	for i, name := range []string{"lemmas of several words", "short definitions"} {
		var count tally
		examples, composition := kinds[i == 1], l.Composition()
		for k := range most {
			e := examples[k*len(examples)/most]
			for _, lemma := range lemmas {
				truth := set.Truth(e, lemma)
				count.add(composition.Relate(e.Word, lexicon.Word{Lemma: lemma}), truth, truth)
			}
		}
		markdown.Row(name, fmt.Sprint(most), fmt.Sprint(count.said), count.precision(), count.recall())
	}
}
