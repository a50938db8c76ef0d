package facts

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/graph"
)

// ReadJudged is Read for a file whose rows also say whether each fact is true.
func ReadJudged(r io.Reader, name string, opt Options) (list *graph.List, truths []bool, _ error) {
	contents, err := read(r, name, opt, true)
	if err != nil {
		err.File = name
		return nil, nil, err
	}
	return &contents.List, contents.truths, nil
}

// judgements is what the rows so far say of their facts.
type judgements struct {
	truths []bool // one for each row
	first  map[graph.Fact]judgement
}

type judgement struct {
	truth bool
	line  int
}

var truthValues = map[string]bool{"1": true, "1.0": true, "true": true, "yes": true, "0": false, "0.0": false, "false": false, "no": false}

// truthWords name the true/false column, the surest first.
var truthWords = []string{"true", "istrue", "truth", "judgement", "judgment", "judged", "correct", "iscorrect", "gold", "verdict", "label"}

const truthAdvice = "give 1 or 0, true or false, or yes or no"

// cellsOfFact is how many cells a row needs.
func (l *layout) cellsOfFact() int {
	if l.judged {
		return 4
	}
	return 3
}

// setTruth finds the true/false column from the first row: by its name, as the only one left, or as the fourth.
func (l *layout) setTruth(first []string) *Error {
	var others []int
	for i, cell := range first {
		if cell != "" && !slices.Contains(l.columns[:], i) {
			others = append(others, i)
		}
	}
	if l.header != "" {
		unmarked := strings.NewReplacer(" ", "", "_", "", "-", "", "?", "")
		for _, word := range truthWords {
			for _, i := range others {
				if strings.EqualFold(unmarked.Replace(first[i]), word) {
					l.truth = i
					return nil
				}
			}
		}
	}
	switch {
	case len(others) == 1:
		l.truth = others[0]
	case slices.Contains(others, 3):
		l.truth = 3
	default:
		return &Error{
			Problem: "no column among " + excerpt(first...) + " is known to say whether a fact is true",
			Advice:  `make that the fourth column, or name it "true" in a header`,
		}
	}
	return nil
}

// judge notes what a cell says of the fact that was added last.
func (t *table) judge(cell string, line int) *Error {
	truth, ok := truthValues[strings.ToLower(cell)]
	if !ok {
		err := &Error{Problem: fmt.Sprintf("column %d has %s, which is neither true nor false", t.truth+1, excerpt(cell)), Advice: truthAdvice}
		if t.header == "" && len(t.list.Facts) == 1 {
			err.Advice += "; if this row is a header, use --header"
		}
		return err
	}
	t.list.Flush()
	j, fact := &t.judgements, t.list.Facts[len(t.list.Facts)-1]
	if j.first == nil {
		j.first = map[graph.Fact]judgement{}
	}
	if first, repeated := j.first[fact]; !repeated {
		j.first[fact] = judgement{truth, line}
	} else if first.truth != truth {
		names := namesOf(&t.list.Entities, &t.list.Relations, fact)
		return &Error{
			Problem: fmt.Sprintf("the fact (%s) is %t here and %t on line %d", excerpt(names[:]...), truth, first.truth, first.line),
			Advice:  "delete one of the two rows",
		}
	}
	j.truths = append(j.truths, truth)
	return nil
}
