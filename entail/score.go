package entail

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/problems"
)

var answers = []string{Yes, No, Unknown}

// Score counts results by their gold answer and then their own, each in the order yes, no, unknown.
type Score [3][3]int

// Add passes over a result with no gold answer.
func (s *Score) Add(r Result) {
	if r.Gold == problems.NotYes {
		if r.Gold = Unknown; r.Answer == No {
			r.Gold = No
		}
	}
	if gold := slices.Index(answers, r.Gold); gold >= 0 {
		s[gold][slices.Index(answers, r.Answer)]++
	}
}

func (s *Score) sum(golds, given int) (total int) {
	for _, row := range s[:golds] {
		for _, n := range row[:given] {
			total += n
		}
	}
	return total
}

// Total is the number of results that were counted.
func (s *Score) Total() int { return s.sum(3, 3) }

// Right is the number of right answers.
func (s *Score) Right() int { return s[0][0] + s[1][1] + s[2][2] }

// Accuracy is the share of all answers that are right.
func (s *Score) Accuracy() float64 { return share(s.Right(), s.Total()) }

// Precision is the share of the answers yes and no that are right.
func (s *Score) Precision() float64 { return share(s[0][0]+s[1][1], s.sum(3, 2)) }

// Recall is the share of the gold answers yes and no that were given.
func (s *Score) Recall() float64 { return share(s[0][0]+s[1][1], s.sum(2, 3)) }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// String is the three figures and the confusion table.
func (s *Score) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "accuracy %.2f%% (%d of %d), precision %.2f%%, recall %.2f%%\n", 100*s.Accuracy(), s.Right(), s.Total(), 100*s.Precision(), 100*s.Recall())
	fmt.Fprintf(&text, "%-13s %8s %8s %8s", `gold \ answer`, Yes, No, Unknown)
	for gold, row := range s {
		fmt.Fprintf(&text, "\n%-13s %8d %8d %8d", answers[gold], row[0], row[1], row[2])
	}
	return text.String()
}
