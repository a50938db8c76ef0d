package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lacuna/lacuna/internal/ccg/parser"
	"github.com/lacuna/lacuna/internal/facts"
)

// measureSICK parses the distinct sentences of SICK train, on one thread.
func measureSICK(t *tally, p *parser.Parser, data string) error {
	var sentences []string
	err := facts.EachLine(filepath.Join(data, "entailment", "sick", "SICK_train.txt.gz"), func(line string) error {
		if cells := strings.Split(line, "\t"); len(cells) > 2 && cells[0] != "pair_ID" {
			sentences = append(sentences, cells[1], cells[2])
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	for _, sentence := range sentences {
		measureCoverage(t, "SICK train", p, sentence)
	}
	for _, n := range []int{1, 5} {
		for _, sentence := range sentences {
			start := time.Now()
			_, _ = p.Parse(sentence, n)
			t.add(fmt.Sprintf("SICK train: ms a sentence for the best %d", n), time.Since(start).Seconds()*1000)
		}
	}
	return nil
}
