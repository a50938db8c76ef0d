package order

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Fitting is what the network is fitted on.
type Fitting struct {
	HeldOut  *graph.Graph // true facts that none of the sources has
	Facts    int          // how many of them to use at most
	Seed     uint64
	Deadline time.Time // zero for none
	Observe  func(share float64)
}

// Fitted is a network, as it was before it learned the fresh facts and after.
type Fitted struct {
	Trial, Final Weights      // nil if it is no better than the embedding
	Fresh        []graph.Fact // that Trial never saw
	Before, MRR  float64      // on those, among the candidates: of the embedding, and of Trial
}

// FewestFacts is how many held-out facts it takes to tell whether a network helps.
const FewestFacts = 20

// Fit trains a network on most of the held-out facts until the others stop gaining, and then a little on all.
func (s *Sources) Fit(ctx context.Context, pool *kernel.Pool, f Fitting) (fitted Fitted, err error) {
	const mostFresh = 3000
	facts := graph.Shuffled(f.HeldOut.Facts(), f.Seed)[:min(f.Facts, f.HeldOut.Len())]
	fitted.Fresh = facts[:min(len(facts)/3, mostFresh)]
	start := time.Now()
	by := func(share float64) time.Time { // when so much of the time is up
		if f.Observe(share); f.Deadline.IsZero() {
			return f.Deadline
		}
		return start.Add(time.Duration(share * float64(f.Deadline.Sub(start))))
	}
	check, err := s.lessons(ctx, pool, fitted.Fresh, f.HeldOut, by(0.15))
	if err != nil {
		return fitted, err
	}
	learn, err := s.lessons(ctx, pool, facts[len(fitted.Fresh):], f.HeldOut, by(0.65))
	if err != nil || len(check) == 0 || len(learn) == 0 {
		return fitted, err
	}

	t := newTutor(pool, s.Embedding.Links.Rows, f.Seed)
	first := t.measure(check)
	best, bestEpoch, deadline := first, 0, by(0.9)
	const mostEpochs, mostLessons, patience = 40, 300_000, 4
	for epoch := 1; epoch <= min(mostEpochs, max(mostLessons/len(learn), 1)) && epoch <= bestEpoch+patience; epoch++ {
		inTime := t.teach(ctx, learn, deadline)
		if now := t.measure(check); now.loss < best.loss {
			best, bestEpoch, fitted.Trial = now, epoch, t.average.clone()
		}
		if !inTime {
			break
		}
	}
	fitted.Before, fitted.MRR = first.reciprocals/first.answers, best.reciprocals/best.answers
	doubt := max(0.8/math.Sqrt(first.answers)-0.04, 0) // on few facts a gain may be luck
	if fitted.MRR < fitted.Before+doubt || fitted.Trial == nil {
		return Fitted{Before: fitted.Before, MRR: fitted.MRR}, ctx.Err()
	}
	t.weights, t.average, deadline = fitted.Trial.clone(), fitted.Trial.clone(), by(1)
	for range 1 + bestEpoch/3 {
		t.teach(ctx, slices.Concat(learn, check), deadline)
	}
	fitted.Final = t.average
	return fitted, ctx.Err()
}

// tutor trains a network with AdamW, and keeps a running average of its weights.
type tutor struct {
	*network
	pool                             *kernel.Pool
	rng                              *rand.Rand
	weights, average, means, squares Weights
	steps                            int64
}

func newTutor(pool *kernel.Pool, links int, seed uint64) *tutor {
	t := &tutor{network: newNetwork(), pool: pool, rng: rand.New(rand.NewPCG(seed, 5))}
	t.weights = t.newWeights(t.rng, links)
	t.average = t.weights.clone()
	for _, table := range t.weights {
		t.means, t.squares = append(t.means, kernel.NewMatrix(table.Rows, table.Cols)), append(t.squares, kernel.NewMatrix(table.Rows, table.Cols))
	}
	return t
}

// teach takes one pass over the lessons, or as much of one as there is time for.
func (t *tutor) teach(ctx context.Context, lessons []lesson, deadline time.Time) (inTime bool) {
	const batch, rate, decay, recency = 16, 0.003, 0.05, 4
	t.rng.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
	for part := range slices.Chunk(lessons, batch) {
		if ctx.Err() != nil || passed(deadline) {
			return false
		}
		t.mark(t.weights, part)
		t.steps++
		for i, gradient := range t.backward(t.pool, t.weights) {
			weights, average := t.weights[i].Data, t.average[i].Data
			kernel.Scale(weights, 1-rate*decay)
			kernel.Adam(weights, t.means[i].Data, t.squares[i].Data, gradient.Data, kernel.AdamRate(rate, t.steps))
			kernel.AddDifference(average, weights, average, (recency+1)/float32(t.steps+recency))
		}
	}
	return true
}

func (t *tutor) measure(lessons []lesson) (total marks) {
	for part := range slices.Chunk(lessons, chunk) {
		total.add(t.mark(t.average, part))
	}
	return total
}

// mark runs the network on some lessons, and leaves it ready to go backward.
func (t *tutor) mark(w Weights, lessons []lesson) (total marks) {
	dossiers, each := make([]dossier, len(lessons)), make([]marks, len(lessons))
	for i := range lessons {
		dossiers[i] = lessons[i].dossier
	}
	t.forward(t.pool, w, dossiers)
	t.bySays.Resize(t.input.Rows, 1)
	t.each(t.pool, func(i, first, _ int) {
		says := t.says(i)
		each[i] = lessons[i].mark(says)
		kernel.Scale(says, 1/float32(math.Sqrt(each[i].answers))) // or a few hubs would make most of each step
		for k, derivative := range says {
			t.bySays.Row(first + k)[0] = derivative
		}
	})
	for _, m := range each {
		total.add(m)
	}
	return total
}
