package blend

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// Fitting is what the odds are fitted on.
type Fitting struct {
	HeldOut *graph.Graph // facts that the judge knows, but that none of its scorer's sources has
	Missing float64      // the share of all true facts that the judge does not know
	Queries int          // about how many to ask
	Seed    uint64
}

// priorOdds expect a query to lack answers by its room, and share them out by the softmax.
var priorOdds = Odds{
	Side: evidence{logShare: 1, share: 1, surplus: 0.5, room: 0.5, emptyRoom: 1},
	Both: [4]float64{0.5, 0.5, 0.5, leastWeight},
}

// Fit sets the odds. It is a regression over every candidate of every query, which a weighted sample stands for, and
// over the held-out facts. Each of those is judged as if it alone were missing, so it looks as a missing fact does.
func (j *Judge) Fit(ctx context.Context, f Fitting) error {
	rng := rand.New(rand.NewPCG(f.Seed, 1))
	held := float64(f.HeldOut.Len())
	missing := j.missing(f)
	j.Odds = priorOdds
	j.Odds.Side[constant] = math.Log((held + missing) / float64(j.Known.Len()))
	if j.Plain != nil {
		j.Odds = PlainOdds
	}
	if held == 0 {
		return nil
	}
	seen := held / (held + missing)

	trues, err := j.sampleHeldOut(ctx, f, held)
	if err != nil {
		return err
	}
	others, err := j.sampleOthers(ctx, f, rng)
	if err != nil {
		return err
	}
	var all []example
	for _, e := range slices.Concat(trues, others) {
		all = append(all, e.example)
	}
	rising := []int{logShare, share, emptyRoom}
	if j.Plain != nil {
		rising = []int{logit}
	}
	j.Odds.Side = evidence(regression{all, seen, j.Odds.Side[:]}.fit(rising...))

	pairs, err := j.pairUp(ctx, trues, others, f.Queries/5, rng)
	if err != nil {
		return err
	}
	j.Odds.Both = [4]float64(regression{pairs, seen, j.Odds.Both[:]}.fit(1, 2, 3))

	// A candidate that turns out not to be among the held-out facts has lost that chance of being true.
	shift := math.Log(missing) - math.Log(held+missing)
	j.Odds.fitCurve(pairs, seen, shift)
	j.Odds.Side[constant] += shift
	j.Odds.Both[0] += shift * (1 - j.Odds.Both[1] - j.Odds.Both[2])
	return nil
}

func (j *Judge) missing(f Fitting) float64 {
	return f.Missing / (1 - f.Missing) * float64(j.Known.Len())
}

// Balance moves fitted odds so that the probabilities of all candidates add up to the number of missing facts. It is
// for a scorer that has learned the held-out facts since, and so is surer of itself than the one that was fitted.
func (j *Judge) Balance(ctx context.Context, f Fitting) error {
	if len(j.Odds.Curve) == 0 || j.Plain != nil {
		return nil
	}
	rng := rand.New(rand.NewPCG(f.Seed, 1))
	f.Queries /= 2
	others, err := j.sampleOthers(ctx, f, rng)
	if err != nil {
		return err
	}
	pairs, err := j.pairUp(ctx, nil, others, f.Queries/5, rng)
	const most = 1.0 // beyond which the sample is likelier at fault than the fit
	j.Odds.Curve[0] += bisect(-most, most, func(shift float64) bool {
		total := 0.0
		for _, pair := range pairs {
			total += pair.weight * Probability(shift+j.Odds.both(pair.evidence))
		}
		return total < j.missing(f)
	})
	return err
}

// bisect finds where in a range something stops being too low.
func bisect[T float32 | float64](low, high T, tooLow func(T) bool) T {
	for range 40 {
		if middle := (low + high) / 2; tooLow(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// sampleHeldOut gives both ends of some held-out facts, which stand for so many facts in all.
func (j *Judge) sampleHeldOut(ctx context.Context, f Fitting, total float64) ([]end, error) {
	facts := graph.Shuffled(f.HeldOut.Facts(), f.Seed)[:min(f.HeldOut.Len(), f.Queries/5)]
	edges, ends := bothEnds(facts), make([]end, 2*len(facts))
	err := j.examine(ctx, edges, func(i int, _ float32, e evidence) {
		ends[i] = end{example{e[:], total / float64(len(facts)), true}, edges[i]}
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(ends, func(e end) bool {
		forward := e.edge.Fact().Edge()
		return j.unfit(forward) || j.Logic.Forbids(forward) || math.IsInf(e.evidence[logit], 0)
	}), nil
}

// end is an example of one end of a fact.
type end struct {
	example
	edge graph.Edge
}

// sampleOthers samples the candidates: queries by their room, and of each query the
// best candidates and a few of the rest. A relation that only rules conclude is left out: it has no fact to hold out,
// so all its candidates would pass for false.
func (j *Judge) sampleOthers(ctx context.Context, f Fitting, rng *rand.Rand) ([]end, error) {
	const best, rest = 12, 4
	sizes := j.Known.RelationSizes(j.Habits.links() / 2)
	queries, weights := thin(2*f.Queries/5, rng, func(visit func(graph.Query, float64)) {
		j.Habits.eachOpening(j.Known, func(q graph.Query, room float64) {
			if sizes[graph.RelationOf(q.Link)] > 0 {
				visit(q, math.Sqrt(room*math.Sqrt(room)))
			}
		})
	})
	rows := make([][]end, len(queries))
	err := j.each(ctx, queries, func(i int, row rank.Row) {
		q := queries[i]
		v := j.look(q, row)
		take := func(answer int32, weight float64) {
			e := v.of(row.At(answer))
			rows[i] = append(rows[i], end{example{e[:], weights[i] * weight, false}, graph.Edge{Query: q, Answer: answer}})
		}
		for _, top := range row.Best(best, rank.Excluded) {
			take(top.Item, 1)
			row.Set(top.Item, rank.Excluded)
		}
		rng := rand.New(rand.NewPCG(f.Seed, uint64(2+i)))
		for _, drawn := range row.Draw(rest, rng) {
			take(drawn.Item, float64(drawn.Score))
		}
	})
	return slices.Concat(rows...), err
}

// pairUp makes examples of whole facts from those of their ends.
func (j *Judge) pairUp(ctx context.Context, trues, others []end, count int, rng *rand.Rand) (pairs []example, err error) {
	logOdds := func(e end) float64 { return j.Odds.side(evidence(e.evidence)) }
	for i := 0; i < len(trues); i += 2 {
		pairs = append(pairs, example{sides(logOdds(trues[i]), logOdds(trues[i+1]), j.hint(trues[i].edge)), trues[i].weight, true})
	}
	others, weights := thin(count, rng, func(visit func(end, float64)) {
		for _, o := range others {
			visit(o, o.weight*math.Pow(Probability(logOdds(o)), 1.25))
		}
	})
	reversed, far := make([]graph.Edge, len(others)), make([]float64, len(others))
	for i, o := range others {
		reversed[i] = o.edge.Reverse()
	}
	err = j.examine(ctx, reversed, func(i int, _ float32, e evidence) { far[i] = j.Odds.side(e) })
	for i, o := range others {
		if near := logOdds(o); near >= far[i] { // a fact counts once, by the end that is likelier to be drawn
			pairs = append(pairs, example{sides(near, far[i], j.hint(o.edge)), o.weight * weights[i], false})
		}
	}
	return pairs, err
}
