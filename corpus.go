package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text"
	"github.com/lacuna/lacuna/internal/text/encode"
	"github.com/lacuna/lacuna/internal/text/nearby"
	"github.com/lacuna/lacuna/internal/text/pretrained"
)

// corpus is what a model keeps of its text.
type corpus struct {
	phrases *graph.Names
	triples *graph.Graph // whose relations are phrases
	numbers []int32      // for each of its edges, the triple's among the quotes
	quotes  text.Quotes
	prior   *nearby.Prior

	pieces  *graph.Names // that the encoder has vectors for
	common  []int32      // the commonest phrases
	vectors []float32    // of those, so that listing them needs no encoder
}

// encoderHeader is what it takes to make a model's encoder again.
type encoderHeader struct {
	Widths []int  `json:"widths"`           // of its tables
	Source string `json:"source,omitempty"` // of a pretrained model
	Digest string `json:"digest,omitempty"`
}

func newCorpus(entities int, triples []graph.Fact, read *text.Corpus) *corpus {
	c := &corpus{phrases: &read.Phrases, triples: graph.New(entities, triples), quotes: read.Quotes, pieces: &graph.Names{}}
	c.numbers = c.triples.Numbers(triples)
	return c
}

func emptyCorpus() *corpus {
	return &corpus{phrases: &graph.Names{}, triples: &graph.Graph{}, prior: &nearby.Prior{Index: &nearby.Index{}}, pieces: &graph.Names{}}
}

func (c *corpus) fields() []field {
	q, p := &c.quotes, c.prior
	return slices.Concat(
		bindNames("phrases", c.phrases), bindGraph("triples", c.triples, bind("triples.numbers", &c.numbers)), bindNames("pieces", c.pieces),
		[]field{
			bind("common.phrases", &c.common), bind("common.vectors", &c.vectors),
			bind("quotes.sentences", &q.Sentences), bind("quotes.text", &q.Text), bind("quotes.ends", &q.Ends), bind("quotes.lines", &q.Lines),
			bind("quotes.origins", &q.Origins), bind("quotes.origin_text", &q.OriginText), bind("quotes.origin_ends", &q.OriginEnds),
			bind("mentions.entities", &p.Entities), bind("mentions.documents", &p.Documents), bind("mentions.lines", &p.Lines),
			bind("mentions.sentences", &p.Sentences), bind("mentions.starts", &p.Starts), bind("mentions.places", &p.Places),
			bind("nearby.weights", &p.Weights),
		})
}

// evidence is nil without text.
func (c *corpus) evidence(floats int) *order.Text {
	if c == nil {
		return nil
	}
	return order.NewText(c.triples, c.common, kernel.MatrixOf(c.vectors, floats))
}

// Quote is a sentence of the text, on one line however it was wrapped, and where it stands.
type Quote struct{ Sentence, Source string }

func (q Quote) String() string { return "“" + q.Sentence + "” (" + q.Source + ")" }

// quote is the sentence that mentions two entities closest together. It is empty if none has both, or there is no text.
func (c *corpus) quote(a, b int32) Quote {
	if places := c.between(a, b); len(places) > 0 {
		return c.quoteAt(places[0])
	}
	return Quote{}
}

// quotesOf is a sentence for each wording that joins two entities, those that have them closest together first.
func (c *corpus) quotesOf(a, b int32) (quotes []Quote) {
	seen := map[Quote]bool{}
	for _, place := range c.between(a, b) {
		if q := c.quoteAt(place); !seen[q] {
			quotes, seen[q] = append(quotes, q), true
		}
	}
	return quotes
}

// between is the places of the textual triples that join two entities, the shortest phrase first.
func (c *corpus) between(a, b int32) (places []int) {
	if c == nil {
		return nil
	}
	if c.triples.Degree(b) < c.triples.Degree(a) {
		a, b = b, a
	}
	_, targets := c.triples.Edges(a)
	for i, target := range targets {
		if target == b {
			places = append(places, int(c.triples.Starts[a])+i)
		}
	}
	length := func(place int) int { return len(c.phrases.Name(graph.RelationOf(c.triples.Links[place]))) }
	slices.SortStableFunc(places, func(x, y int) int { return cmp.Compare(length(x), length(y)) })
	return places
}

func (c *corpus) quoteAt(place int) Quote {
	sentence, source := c.quotes.Of(int(c.numbers[place]))
	return Quote{strings.Join(strings.Fields(sentence), " "), source}
}

// encode gives the operator of a phrase, which the text need not have had.
func (m *Model) encode(ctx context.Context, c *contents, pool *kernel.Pool, words string) ([]float32, error) {
	s, phrase := m.Info().Settings, text.Phrase(words)
	unknown := func(phrase string) bool { return !encode.Knows(s.Encoder, c.corpus.pieces, phrase) }
	var encoder encode.Encoder
	switch {
	case c.corpus == nil:
		return nil, fmt.Errorf("this model was trained without --text, so it knows no phrase such as %q", words)
	case unknown(phrase):
		others := slices.DeleteFunc(c.corpus.phrases.Nearest(phrase, 3), unknown)
		return nil, fmt.Errorf("the text had too little like %q for the %s encoder to read it%s", words, s.Encoder, graph.DidYouMean(others))
	case encode.IsPretrained(s.Encoder):
		model, err := pretrained.Open(ctx, m.header.Encoder.Source, nil)
		if err != nil {
			return nil, fmt.Errorf("a phrase needs the pretrained model that this one was trained with: %w", err)
		}
		defer func() { _ = model.Close() }()
		if model.Digest() != m.header.Encoder.Digest {
			return nil, fmt.Errorf("%s has changed since this model was trained with it; restore it, or train again", m.header.Encoder.Source)
		}
		encoder = encode.Project(model, s.Floats(), nil)
	default:
		encoder = encode.New(s.EncoderShape(), c.corpus.pieces)
	}
	if err := encoder.Read(ctx, pool, []string{phrase}); err != nil {
		return nil, err
	}
	vectors := encoder.Forward(pool, c.embedding.Encoder, []int32{0})
	return vectors.Row(0), nil
}
