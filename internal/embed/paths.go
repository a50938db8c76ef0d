package embed

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Compose is the one vector that acts as some do in turn.
func (o Operator) Compose(vectors ...[]float32) []float32 {
	whole, next := slices.Clone(vectors[0]), make([]float32, len(vectors[0]))
	for _, vector := range vectors[1:] {
		o.Apply(next, whole, vector)
		whole, next = next, whole
	}
	return whole
}

// Path is the vector of some links in turn.
func (m *Model) Path(links ...graph.Link) []float32 {
	vectors := make([][]float32, len(links))
	for i, link := range links {
		vectors[i] = m.Links.Row(int(link))
	}
	return m.Operator.Compose(vectors...)
}

// Over is a model of the same entities whose links are the given vectors: those of paths or phrases.
func (m *Model) Over(vectors ...[]float32) *Model {
	return &Model{Form: m.Form, Entities: m.Entities, Links: kernel.MatrixOf(slices.Concat(vectors...), m.Entities.Cols)}
}
