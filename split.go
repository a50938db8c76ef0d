package lacuna

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// Split is distinct facts divided at random. Every name in Valid and Test is also in Train.
type Split struct {
	Train, Valid, Test *Facts
	Short              int // how many fewer facts than asked Valid and Test hold, so that every name stays in Train
}

// Split sets aside the given shares of the distinct facts for validation and for testing.
func (f *Facts) Split(valid, test float64, seed uint64) (Split, error) {
	if !(valid >= 0 && test >= 0 && valid+test < 1) {
		return Split{}, optionErrorf("the shares for validation and test are %v and %v; they must be 0 or more and add up to less than 1", valid, test)
	}
	all := f.Distinct().list
	wanted := int(math.Round((valid + test) * float64(len(all.Facts))))
	kept, held := graph.HoldOut(slices.Clone(all.Facts), all.Entities.Len(), all.Relations.Len(), wanted, seed)
	cut := 0
	if len(held) > 0 {
		cut = int(math.Round(float64(len(held)) * valid / (valid + test)))
	}
	return Split{f.subset(kept), f.subset(held[:cut]), f.subset(held[cut:]), wanted - len(held)}, nil
}

// subset is some of the facts, with only their own names.
func (f *Facts) subset(some []graph.Fact) *Facts {
	return &Facts{list: f.list.Subset(some), labels: f.labels}
}
