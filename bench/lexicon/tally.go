package main

import (
	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/internal/lexicon"
)

// tally counts links at the threshold.
type tally struct{ said, right, wanted, found int }

// add takes a link as right if it is true in any sense, and as wanted if it is likely.
func (t *tally) add(said, truth, likely lexicon.Links) {
	for r := range said {
		over := said[r].Probability >= lexicon.Threshold
		if over {
			if t.said++; truth[r].Probability > 0 {
				t.right++
			}
		}
		if likely[r].Probability >= lexicon.Threshold {
			if t.wanted++; over {
				t.found++
			}
		}
	}
}

func (t *tally) precision() string { return share(t.right, t.said) }
func (t *tally) recall() string    { return share(t.found, t.wanted) }

func share(part, whole int) string { return markdown.Figure(float64(part) / float64(whole)) }
