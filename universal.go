package lacuna

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/text/encode"
	"github.com/lacuna/lacuna/internal/text/nearby"
	"github.com/lacuna/lacuna/internal/text/pretrained"
	"github.com/lacuna/lacuna/internal/train"
)

// joinText numbers the text's entities as the facts' are, and after them those that only the text has.
func (r *run) joinText() error {
	corpus, known := r.Text.corpus, r.names.entities.Len()
	if len(corpus.Triples) == 0 {
		return errors.New("no sentence of the text mentions two entities; give the names that it uses with --names, and see what is found with: lacuna text")
	}
	r.names.entities = r.names.entities.Clone()
	ids, shared := make([]int32, corpus.Entities.Len()), 0
	for i := range ids {
		if ids[i] = r.names.entities.Add(corpus.Entities.Name(int32(i))); int(ids[i]) < known {
			shared++
		}
	}
	if shared == 0 {
		return fmt.Errorf("the text and the facts have no entity in common: one has %q, the other %q; they must use the same ids",
			corpus.Entities.Name(0), r.names.entities.Name(0))
	}
	strangers := len(ids) - shared
	r.notef("the text mentions %d of the %d entities of the facts, and %d others", shared, known, strangers)

	r.text = &train.Text{Triples: slices.Clone(corpus.Triples)}
	for i, t := range r.text.Triples {
		r.text.Triples[i].Head, r.text.Triples[i].Tail = ids[t.Head], ids[t.Tail]
	}
	mentions := slices.Clone(corpus.Mentions)
	for i, m := range mentions {
		mentions[i].Entity = ids[m.Entity]
	}
	r.corpus = newCorpus(r.names.entities.Len(), r.text.Triples, corpus)
	r.corpus.prior = &nearby.Prior{Index: nearby.NewIndex(r.names.entities.Len(), mentions), Strangers: strangers}
	return nil
}

// fitText fits the prior and the encoder to the plan. Only the first trial of a search has to read the phrases.
func (r *run) fitText(ctx context.Context, data *train.Data) error {
	s := r.plan.Settings
	r.corpus.prior.Count(r.learn, data.Relations, s.Nearby, s.Nat())
	data.Prior = r.corpus.prior
	if r.text.Encoder == nil {
		return r.readPhrases(ctx)
	}
	r.text.Encoder = encode.Reshaped(r.text.Encoder, s.EncoderShape())
	return nil
}

// readPhrases makes the encoder that the plan calls for, and has it read the text's phrases.
func (r *run) readPhrases(ctx context.Context) error {
	s, c := r.plan.Settings, r.corpus
	phrases, triples := make([]string, c.phrases.Len()), make([]int, c.phrases.Len())
	for _, t := range r.text.Triples {
		triples[t.Relation]++
	}
	const mostCommon = 2000
	common := rank.NewTop[int32](mostCommon, 0)
	for i := range phrases {
		phrases[i] = c.phrases.Name(int32(i))
		common.Add(int32(i), float32(triples[i]))
	}
	for _, phrase := range common.Best() {
		c.common = append(c.common, phrase.Item)
	}

	if !encode.IsPretrained(s.Encoder) {
		if c.pieces = r.pieces; c.pieces == nil {
			c.pieces = encode.Vocabulary(s.Encoder, phrases, triples)
		}
		r.text.Encoder = encode.New(s.EncoderShape(), c.pieces)
		return r.text.Encoder.Read(ctx, r.pool, phrases)
	}
	model, err := pretrained.Open(ctx, s.Encoder, func(note string) { r.notef("%s", note) })
	if err != nil {
		return err
	}
	defer func() { _ = model.Close() }()
	r.encoder = encoderHeader{Source: model.Source(), Digest: model.Digest()}
	r.text.Encoder = encode.Project(model, s.Floats(), r.watchEncoding(len(phrases)))
	return r.text.Encoder.Read(ctx, r.pool, phrases)
}

// watchEncoding reports a pretrained model's progress, and says once if that outlasts the budget.
func (r *run) watchEncoding(phrases int) func(done int) {
	inTime := true
	return func(done int) {
		if inTime && overdue(r.end) {
			inTime = false
			r.notef("the budget ran out with %d of %d phrases encoded, and a pretrained encoder must read them all; "+
				"give a longer budget, or use --encoder ngrams", done, phrases)
		}
		r.progress(Progress{Stage: "encoding", Done: float64(done), Total: float64(phrases)})
	}
}

// addText gives a model what it keeps of the text.
func (r *run) addText(m *Model, c *contents) {
	c.corpus, m.header.Encoder = r.corpus, r.encoder
	m.header.Info.Phrases, m.header.Info.Triples = r.corpus.phrases.Len(), len(r.text.Triples)
	m.header.Info.TextEntities = r.corpus.prior.Strangers
	m.header.Encoder.Widths = widthsOf(c.embedding.Encoder)
	vectors := r.text.Encoder.Forward(r.pool, c.embedding.Encoder, r.corpus.common)
	r.corpus.vectors = nil // an interruption may have the model wrapped up twice
	for i := range vectors.Rows {
		r.corpus.vectors = append(r.corpus.vectors, vectors.Row(i)...)
	}
}
