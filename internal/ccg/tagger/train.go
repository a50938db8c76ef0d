package tagger

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/kernel"
)

// LargestSize is the largest that a dropout mask has room for.
const LargestSize = maskLength / 8

// Settings are those of training.
type Settings struct {
	Size   int // of a word's vector, and of each LSTM
	Epochs int
	Seed   uint64
}

// Train learns a model, and reports each epoch's mean loss for a word.
func Train(pool *kernel.Pool, examples []Example, dictionary *words.Dictionary, settings Settings, report func(epoch int, loss float64)) *Model {
	const peakRate, warmUp = 0.004, 0.03
	m := &Model{Dictionary: *dictionary}
	m.chooseLabels(examples)
	sentences := m.encode(examples)
	m.fitTags(sentences)
	rng := rand.New(rand.NewPCG(settings.Seed, 0))
	net := newNetwork(m, settings.Size, pool, rng)
	for epoch := range settings.Epochs {
		var loss float64
		var tokens int
		all := batches(sentences, rng)
		for i, batch := range all {
			done := (float32(epoch) + float32(i+1)/float32(len(all)+1)) / float32(settings.Epochs)
			loss += net.gradients(batch)
			net.step(peakRate * min(done/warmUp, 1-done))
			tokens += net.input.Rows
		}
		report(epoch+1, loss/float64(tokens))
	}
	net.export()
	return m
}

// batches draws an epoch's sentences. Those of a batch are of about one length, which keeps the LSTM's products full.
func batches(sentences []sentence, rng *rand.Rand) (all [][]*sentence) {
	const batchTokens, wholeTile = 320, 6
	type drawn struct {
		*sentence
		length float64
	}
	var epoch []drawn
	for i := range sentences {
		s := &sentences[i]
		for share := s.share; share > rng.Float64(); share-- {
			epoch = append(epoch, drawn{s, float64(len(s.tokens)) * (1 + rng.Float64()/2)})
		}
	}
	slices.SortStableFunc(epoch, func(a, b drawn) int { return cmp.Compare(a.length, b.length) })
	var batch []*sentence
	tokens := 0
	for i, d := range epoch {
		batch, tokens = append(batch, d.sentence), tokens+len(d.tokens)
		if tokens >= batchTokens && len(batch)%wholeTile == 0 || i == len(epoch)-1 {
			all, batch, tokens = append(all, batch), nil, 0
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
