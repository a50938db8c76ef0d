package order

import (
	"context"
	"math"
	"math/rand/v2"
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

// Fitted is the networks, and the MRR of the held-out facts among the candidates: by the embedding, and each by the
// network that never saw it.
type Fitted struct {
	Weights     Weights // nil if they are not clearly better
	Before, MRR float64
	Facts       int // that this is measured on
}

// FewestFacts is how many held-out facts it takes to tell whether the networks help.
const FewestFacts = 20

// folds is how many networks there are. Each learns from all held-out facts but those of its own fold.
const folds = 3

// foldOf is the same for all facts between two entities, which would give each other away.
func foldOf(a, b int32) int {
	const scatter = 0x9e3779b97f4a7c15
	return int((uint64(min(a, b))<<32|uint64(max(a, b)))*scatter>>40) % folds
}

// Bytes is about what Fit takes for so many facts: it keeps the features of the candidates at both ends.
func Bytes(entities, facts int) float64 {
	return 2 * 4 * Features * float64(min(entities, byEmbedding+byRules)) * float64(facts)
}

// Fit trains the networks.
func (s *Sources) Fit(ctx context.Context, pool *kernel.Pool, f Fitting) (Fitted, error) {
	const asking = 0.6 // of the time
	start := time.Now()
	by := func(share float64) time.Time {
		if f.Deadline.IsZero() {
			return f.Deadline
		}
		return start.Add(time.Duration(share * float64(f.Deadline.Sub(start))))
	}
	facts := graph.Shuffled(f.HeldOut.Facts(), f.Seed)[:min(f.Facts, f.HeldOut.Len())]
	dossiers, err := s.ask(ctx, pool, facts, by(asking), func(share float64) { f.Observe(asking * share) })
	if err != nil {
		return Fitted{}, err
	}
	var weights Weights
	var before, after marks
	for fold := range folds {
		var learn, check []lesson
		for _, d := range dossiers {
			answers := f.HeldOut.Answers(d.Query)
			learn = appendLesson(learn, d, answers, func(answer int32) bool { return foldOf(d.Entity, answer) != fold })
			check = appendLesson(check, d, answers, func(answer int32) bool { return foldOf(d.Entity, answer) == fold })
		}
		done := asking + (1-asking)*float64(fold+1)/folds
		t := newTutor(pool, s.Embedding.Links.Rows, rand.New(rand.NewPCG(f.Seed, uint64(5+fold))))
		w, first, best := t.study(ctx, learn, check, by(done))
		weights = append(weights, w...)
		before.add(first)
		after.add(best)
		f.Observe(done)
	}
	fitted := Fitted{Before: before.reciprocals / before.answers, MRR: after.reciprocals / after.answers, Facts: int(before.answers) / 2}
	if luck := max(0.6/math.Sqrt(before.answers)-0.025, 0); fitted.MRR > fitted.Before+luck {
		fitted.Weights = weights
	}
	return fitted, ctx.Err()
}
