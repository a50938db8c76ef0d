package blend

import (
	"context"
	"math/rand/v2"
)

// Bin is the candidates of about one probability.
type Bin struct {
	Stated, Observed float64 // their mean probability, and the share of them that seems true
	HeldOut          int     // facts that would be among them
}

// Reliability takes the missing facts to fall among the candidates as the held-out ones would.
// It gives the bins that hold enough to tell, in rising order.
func (j *Judge) Reliability(ctx context.Context, f Fitting) (bins []Bin, err error) {
	f.Seed++ // for other candidates than the odds were fitted on
	rng := rand.New(rand.NewPCG(f.Seed, 1))
	trues, err := j.sampleHeldOut(ctx, f, j.missing(f))
	if err != nil {
		return nil, err
	}
	others, err := j.sampleOthers(ctx, f, rng)
	if err != nil {
		return nil, err
	}
	pairs, err := j.pairUp(ctx, trues, others, f.Queries/5, rng)

	const count, fewest = 8, 5
	var sums [count]struct {
		candidates, stated, missing float64
		heldOut, sampled            int
	}
	for _, pair := range pairs {
		probability := Probability(j.Odds.both(pair.evidence))
		if !(probability >= 0) { // an end had no candidates
			continue
		}
		if s := &sums[min(int(probability*count), count-1)]; pair.heldOut {
			s.missing, s.heldOut = s.missing+pair.weight, s.heldOut+1
		} else {
			s.candidates, s.stated, s.sampled = s.candidates+pair.weight, s.stated+pair.weight*probability, s.sampled+1
		}
	}
	for _, s := range sums {
		if s.sampled >= fewest {
			bins = append(bins, Bin{s.stated / s.candidates, min(s.missing/s.candidates, 1), s.heldOut})
		}
	}
	return bins, err
}
