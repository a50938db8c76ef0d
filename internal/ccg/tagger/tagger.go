package tagger

import (
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// Tagger is a model laid out for use. Goroutines may share one, each with its own Scores.
type Tagger struct {
	*Model
	levels *levels
	layers [2]*nn.FrozenBiLSTM
	packed kernel.Packed
}

// New unpacks the model's dense weights; the features' vectors stay where they are.
func New(m *Model) *Tagger {
	t := &Tagger{Model: m, levels: newLevels()}
	var worker kernel.Worker
	for k := range t.layers {
		t.layers[k] = nn.Freeze(&worker, []kernel.Matrix{m.lstms[2*k].matrix(t.levels), m.lstms[2*k+1].matrix(t.levels)})
	}
	t.packed.SetTransposed(&worker, m.output.matrix(t.levels), kernel.Exact)
	return t
}

// Scores is the log probabilities for a sentence, and the scratch to compute them. The zero value is ready to use.
type Scores struct {
	Categories, Tags, Links kernel.Matrix // a row for each word; of its links, those to earlier words are set

	worker        kernel.Worker
	lstm          nn.FrozenScratch
	input, output kernel.Matrix
	states        [2]kernel.Matrix
}

// Score fills in the scores of some tokens, which words.Normalize has seen.
func (t *Tagger) Score(s *Scores, tokens []string) {
	s.input.Resize(len(tokens), t.vectors.cols())
	for i := range tokens {
		clear(s.input.Row(i))
	}
	token := 0
	d := describer{dictionary: &t.Dictionary, emit: func(feature []byte) {
		if id, found := t.features.ID(string(feature)); found {
			t.vectors.addRow(s.input.Row(token), int(id), t.levels)
		}
	}}
	d.sentence(tokens, func() { token++ })

	t.layers[0].Forward(&s.worker, &s.lstm, &s.states[0], s.input)
	t.layers[1].Forward(&s.worker, &s.lstm, &s.states[1], s.states[0])
	addRows(s.states[1], s.states[0])
	addRows(s.states[1].Columns(0, s.input.Cols), s.input)
	s.output.Resize(len(tokens), t.outputSize())
	s.worker.MultiplyPacked(s.output, s.states[1], &t.packed)

	s.Categories = s.output.Columns(0, len(t.Categories))
	s.Tags = s.output.Columns(len(t.Categories), len(t.Categories)+len(t.Tags))
	s.Links.Resize(len(tokens), len(tokens))
	for i := range tokens {
		kernel.AddScaled(s.output.Row(i), t.biases, 1)
		t.scoreLinks(s.Links.Row(i)[:i], &s.output)
		for _, scores := range [][]float32{s.Categories.Row(i), s.Tags.Row(i), s.Links.Row(i)[:i]} {
			kernel.Shift(scores, -float32(kernel.LogSumExp(scores)))
		}
	}
}

func addRows(dst, x kernel.Matrix) {
	for i := range dst.Rows {
		kernel.AddScaled(dst.Row(i), x.Row(i), 1)
	}
}

// Tag is a word's likeliest part of speech among those that go with a category.
func (t *Tagger) Tag(s *Scores, word, category int) string {
	scores, fit := s.Tags.Row(word), t.tagFit[category*len(t.Tags):]
	best := 0
	for tag := range scores {
		if scores[tag]+fit[tag] > scores[best]+fit[best] {
			best = tag
		}
	}
	return t.Tags[best]
}

// Saw reports that training met a word, given in lower case, often enough to keep it.
func (m *Model) Saw(word string) bool {
	_, found := m.features.ID(string(wordFeature) + word)
	return found
}
