package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/lexicon"
)

// functionWords never become predicates, although WordNet has a noun or a verb that is spelled like each.
const functionWords = "a an are as at be being by have has he in is it no not on or some there who"

// sickPairs is the distinct pairs of a word of a premise and another of its hypothesis, in SICK train.
func (b *bench) sickPairs(set *lexicon.DataSet) ([][2]string, error) {
	skipped, pairs, header := strings.Fields(functionWords), map[[2]string]bool{}, true
	lemmas := func(sentence string) []string {
		return slices.DeleteFunc(set.LemmasIn(sentence), func(lemma string) bool { return slices.Contains(skipped, lemma) })
	}
	err := facts.EachLine(filepath.Join(b.Data, "entailment", "sick", "SICK_train.txt.gz"), func(line string) error {
		if cells := strings.Split(line, "\t"); len(cells) > 2 && !header {
			for _, first := range lemmas(cells[1]) {
				for _, second := range lemmas(cells[2]) {
					if first != second {
						pairs[[2]string{first, second}] = true
					}
				}
			}
		}
		header = false
		return nil
	})
	return slices.SortedFunc(maps.Keys(pairs), func(p, q [2]string) int { return slices.Compare(p[:], q[:]) }), err
}
