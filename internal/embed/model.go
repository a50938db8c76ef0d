// Package embed holds the embedding models. A model applies a relation's operator to an entity's vector and
// compares the result with every candidate.
package embed

import (
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Form is a scoring formula.
type Form struct {
	Operator Operator
	Metric   kernel.Metric
	Unit     bool // a relation's complex numbers have modulus 1
}

// Names lists the models.
var Names = []string{"complex", "distmult", "rotate", "transe", UniversalSchema}

// UniversalSchema names the model that has a vector for each pair of entities.
const UniversalSchema = "universal-schema"

// FormOf gives the formula of a named model; norm matters to TransE alone.
func FormOf(name string, norm int) (form Form, ok bool) {
	switch name {
	case "complex":
		return Form{Multiply, kernel.Dot, false}, true
	case "distmult":
		return Form{Scale, kernel.Dot, false}, true
	case "rotate":
		return Form{Multiply, kernel.L2, true}, true
	case UniversalSchema:
		return Form{Keep, kernel.Dot, false}, true
	case "transe":
		if norm == 1 {
			return Form{Translate, kernel.L1, false}, true
		}
		return Form{Translate, kernel.L2, false}, true
	}
	return Form{}, false
}

// Floats is the length of a vector of dim numbers.
func (f Form) Floats(dim int) int {
	if f.Operator == Multiply {
		return 2 * dim
	}
	return dim
}

// Model is a formula and its tables. Each relation has a row for either direction.
type Model struct {
	Form
	Entities, Links kernel.Matrix
	Pairs           *Pairs // under universal schema, what the rows of Entities stand for; else nil

	Shared *kernel.SharedTable // a copy of Entities for single queries, once they no longer change; may be nil

	Stored *Stored // nil unless Entities lie in a file

	// Without text, these are nil.
	Encoder []kernel.Matrix // the weights that give phrases their operators
	Prior   Prior
}

// Prior is what is known of the candidates apart from their vectors.
type Prior interface {
	Add(pool *kernel.Pool, scores kernel.Matrix, queries []graph.Query)
}

// Candidates is the number of entities that a query scores.
func (m *Model) Candidates() int {
	if m.Pairs != nil {
		return m.Pairs.Entities()
	}
	return m.Entities.Rows
}

// Score sets dst[i][e] to the score of entity e as the answer to queries[i].
func (m *Model) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	if m.Pairs != nil {
		pool.For(len(queries), func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				m.scorePairs(dst.Row(i), queries[i])
			}
		})
		return
	}
	vectors := pool.Scratch(len(queries), m.Entities.Cols)
	m.Ask(pool, vectors, queries)
	if m.Shared != nil && len(queries) == 1 {
		m.Shared.Compare(pool, dst.Row(0), vectors.Row(0))
	} else {
		pool.Compare(dst, vectors, m.Entities, m.Metric, kernel.Exact)
	}
	if m.Prior != nil {
		m.Prior.Add(pool, dst, queries)
	}
}

// Ask sets the vector that each query compares with the entities.
func (m *Model) Ask(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	pool.For(len(queries), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			q := queries[i]
			m.Operator.Apply(dst.Row(i), m.Vector(q.Entity), m.Links.Row(int(q.Link)))
		}
	})
}

// Likeness is the cosine of two rows of a table.
func Likeness(table kernel.Matrix, a, b int32) float32 {
	return Cosine(table.Row(int(a)), table.Row(int(b)))
}

// Cosine is that of the angle between two vectors.
func Cosine(x, y []float32) float32 {
	return kernel.Dot.Score(x, y) / float32(math.Sqrt(float64(kernel.Dot.Score(x, x)*kernel.Dot.Score(y, y))+1e-30))
}
