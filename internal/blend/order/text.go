package order

import (
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Text is the part that a corpus has in the evidence, beside its part in the embedding.
type Text struct {
	triples *graph.Graph
	rows    map[int32]int
	vectors kernel.Matrix
}

// NewText takes textual triples, whose relations are phrases, and the vectors of some of those.
func NewText(triples *graph.Graph, phrases []int32, vectors kernel.Matrix) *Text {
	t := &Text{triples, make(map[int32]int, len(phrases)), vectors}
	for row, phrase := range phrases {
		t.rows[phrase] = row
	}
	return t
}

// partners is the entities that share a sentence with one.
func (t *Text) partners(entity int32) []int32 {
	if t == nil {
		return nil
	}
	_, others := t.triples.Edges(entity)
	return slices.Compact(slices.Sorted(slices.Values(others)))
}

func (c *clerk) describeText(d *dossier) {
	if c.Text == nil {
		return
	}
	forth := c.Embedding.Links.Row(int(d.Link))
	ways := [2][]float32{forth, slices.Clone(forth)}
	c.Embedding.Operator.Mirror(ways[1])
	phrases, others := c.Text.triples.Edges(d.Entity)
	for i, other := range others {
		place := *c.places.of(other)
		if place == 0 {
			continue
		}
		row := d.row(int(place - 1))
		row[sentences]++
		if vector, known := c.Text.rows[graph.RelationOf(phrases[i])]; known {
			row[phraseLikeness] = max(row[phraseLikeness], 2*embed.Cosine(ways[phrases[i]%2], c.Text.vectors.Row(vector)))
		}
	}
	for i := range d.candidates {
		d.row(i)[sentences] = squash(4 * d.row(i)[sentences])
	}
}
