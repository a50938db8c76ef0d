package order

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// tutor trains one network.
type tutor struct {
	*network
	pool             *kernel.Pool
	rng              *rand.Rand
	weights, average Weights
	optimiser        nn.AdamW
}

func newTutor(pool *kernel.Pool, links int, rng *rand.Rand) *tutor {
	const rate, decay = 0.003, 0.05
	t := &tutor{network: newNetwork(), pool: pool, rng: rng, optimiser: nn.AdamW{Rate: rate, Keep: 1 - rate*decay}}
	t.weights = t.newWeights(t.rng, links)
	t.average = t.weights.clone()
	return t
}

// study trains until the lessons to check on stop gaining. It gives the best weights, and the marks before and with them.
func (t *tutor) study(ctx context.Context, learn, check []lesson, deadline time.Time) (w Weights, first, best marks) {
	const mostEpochs, mostLessons, patience = 40, 200_000, 3
	w, first = t.average.clone(), t.measure(check)
	best = first
	for epoch, last := 1, patience; epoch <= min(last, mostEpochs, mostLessons/max(len(learn), 1)); epoch++ {
		inTime := t.teach(ctx, learn, deadline)
		if now := t.measure(check); now.loss < best.loss {
			w, best, last = t.average.clone(), now, epoch+patience
		}
		if !inTime {
			break
		}
	}
	return w, first, best
}

// teach takes one pass over the lessons, or as much of one as there is time for.
func (t *tutor) teach(ctx context.Context, lessons []lesson, deadline time.Time) (inTime bool) {
	const batch = 16
	t.rng.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
	for part := range slices.Chunk(lessons, batch) {
		if ctx.Err() != nil || passed(deadline) {
			return false
		}
		t.mark(t.weights, part)
		t.optimiser.Step(t.weights, t.average, t.backward(t.pool, t.weights))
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
