package nn

import (
	"cmp"
	"fmt"
	"slices"
)

// span is the rows that one sequence has among all the tokens.
type span struct{ first, length int }

// token is the row that a reader of the sequence has reached at a step.
func (s span) token(step int, reversed bool) int {
	if reversed {
		return s.first + s.length - 1 - step
	}
	return s.first + step
}

// schedule orders a ragged batch for a recurrence: step after step, and in a step the longest sequence first.
// The sequences that have not ended are then always the first few, so a step's rows are together without padding.
type schedule struct {
	spans  []span // longest first
	starts []int  // the first row of each step, and then the number of rows
}

func (s *schedule) plan(lengths []int) {
	s.spans = s.spans[:0]
	first := 0
	for _, length := range lengths {
		if length < 1 {
			panic(fmt.Sprintf("nn: a sequence of length %d", length))
		}
		s.spans = append(s.spans, span{first, length})
		first += length
	}
	slices.SortFunc(s.spans, func(a, b span) int { return cmp.Or(b.length-a.length, a.first-b.first) })

	s.starts = append(s.starts[:0], 0)
	for running := len(s.spans); running > 0; {
		if step := len(s.starts) - 1; s.spans[running-1].length > step {
			s.starts = append(s.starts, s.starts[step]+running)
		} else {
			running--
		}
	}
}

func (s *schedule) tokens() int { return s.starts[len(s.starts)-1] }

// row is where a step of the sequence at some place in spans lies.
func (s *schedule) row(step, sequence int) int { return s.starts[step] + sequence }

// running is the number of sequences that have the step.
func (s *schedule) running(step int) int { return s.starts[step+1] - s.starts[step] }
