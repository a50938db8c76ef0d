package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Prose is a corpus whose words are entities. Each learns to predict the words round it (skip-gram), jointly with
// the facts, so that words which are used alike get like vectors. A run with it cannot be resumed.
type Prose struct {
	Words  []int32 // with Break between sentences
	Weight float64
}

// Break ends a sentence.
const Break = -1

const (
	window         = 5
	contextSamples = 256
)

type skipGram struct {
	Prose
	term *term
	kept []float32 // the chance that each entity counts where it occurs; common ones say little
}

func (s *stepper) learnProse(p Prose) {
	const common = 1e-4 // word2vec's usual share
	counts, kept := make([]int, s.entities.weights.Rows), make([]float32, s.entities.weights.Rows)
	for _, word := range p.Words {
		if word != Break {
			counts[word]++
		}
	}
	for word, count := range counts {
		kept[word] = float32(math.Sqrt(common * float64(len(p.Words)) / float64(count+1)))
		counts[word] = 1 + int(float32(count)*min(kept[word], 1))
	}
	contexts := tableOver(kernel.NewMatrix(len(counts), s.Floats()), s.Optimizer, s.pool.Threads())
	s.skipGram = &skipGram{p, &term{
		left: s.entities, candidates: contexts, operator: embed.Keep, metric: kernel.Dot, loss: softmax, shared: newSample(contextSamples, counts, s.shard),
	}, kept}
}

// pose draws so many places in the corpus.
func (g *skipGram) pose(places int, rng *rand.Rand) {
	t := g.term
	t.reset()
	counts := func(word int32) bool { return word != Break && rng.Float32() < g.kept[word] }
	for range places {
		centre, start := rng.IntN(len(g.Words)), len(t.own)
		if !counts(g.Words[centre]) {
			continue
		}
		for _, way := range [...]int{-1, 1} {
			for i := centre + way; i != centre+way*(window+1) && i >= 0 && i < len(g.Words) && g.Words[i] != Break; i += way {
				if counts(g.Words[i]) && !slices.Contains(t.own[start:], g.Words[i]) {
					t.own = append(t.own, g.Words[i])
				}
			}
		}
		if len(t.own) > start {
			t.add(question{left: g.Words[centre], answers: len(t.own) - start, weight: float32(g.Weight)})
		}
	}
	t.shared.draw(rng)
}
