package order

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

func randomLesson(rng *rand.Rand, link graph.Link) lesson {
	l := lesson{answers: []int{1, 4}, spared: []int{2}, unplaced: 2}
	l.Link, l.candidates, l.logRest = link, make([]int32, 6), -1.5
	for range l.candidates {
		l.logShares = append(l.logShares, -3*rng.Float32())
		for range Features {
			l.features = append(l.features, float32(rng.NormFloat64()))
		}
	}
	return l
}

func TestALessonsLossIsASoftmaxForEachAnswer(t *testing.T) {
	l := randomLesson(rand.New(rand.NewPCG(1, 1)), 0)
	size := func(i int) float64 { return math.Exp(float64(l.logShares[i])) }
	rest := math.Exp(float64(l.logRest))
	rivals := size(0) + size(3) + size(5) + rest
	want := -math.Log(size(1)/(size(1)+rivals)) - math.Log(size(4)/(size(4)+rivals)) - 2*math.Log(rest/rivals)
	if got := l.mark(make([]float32, 6)); math.Abs(got.loss-want) > 1e-4 || got.answers != 4 {
		t.Errorf("got %+v, want a loss of %v", got, want)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	if kernel.HasBF16() {
		t.Skip("bfloat16 products round away a small difference; the build without assembly runs this")
	}
	pool, rng := kernel.NewPool(0), rand.New(rand.NewPCG(2, 2))
	defer pool.Close()
	tutor, lessons := newTutor(pool, 2, rng), []lesson{randomLesson(rng, 0), randomLesson(rng, 1), randomLesson(rng, 1)}
	for _, table := range tutor.weights {
		for i := range table.Data {
			table.Data[i] += float32(0.1 * rng.NormFloat64())
		}
	}
	loss := func() float64 { return tutor.mark(tutor.weights, lessons).loss / 2 } // each lesson weighs 1 / √4
	loss()
	for i, gradient := range tutor.backward(pool, tutor.weights).clone() {
		matching := 0
		for range 20 {
			const step = 1.0 / 2048
			k := rng.IntN(len(gradient.Data))
			tutor.weights[i].Data[k] += step
			above := loss()
			tutor.weights[i].Data[k] -= 2 * step
			want := (above - loss()) / (2 * step)
			tutor.weights[i].Data[k] += step
			if math.Abs(float64(gradient.Data[k])-want) < 0.004+0.01*math.Abs(want) {
				matching++
			}
		}
		if matching < 17 { // a few steps cross a ReLU's kink
			t.Errorf("table %d: only %d of 20 gradients match", i, matching)
		}
	}
}
