package blend

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/text/wording"
)

// stated is how many answers to a query the text seems to state beyond the known ones. A softmax cannot tell that:
// it gives an entity's only partner in the text the same share whatever the text says of the two.
func (j *Judge) stated(q graph.Query, known []int32) (count float64) {
	if j.Wording == nil {
		return 0
	}
	j.Wording.Answers(q, func(answer int32, reading wording.Reading) {
		if _, isKnown := slices.BinarySearch(known, answer); !isKnown {
			count += float64(reading.Mean)
		}
	})
	return count
}

// statedOf is what one known answer would add to that if it were missing.
func (j *Judge) statedOf(e graph.Edge) float64 {
	if j.Wording == nil {
		return 0
	}
	return float64(j.Wording.Read(e).Mean)
}

// logStated is 0 where the text says nothing.
func logStated(count float64) float64 { return math.Log1p(1000 * count) }
