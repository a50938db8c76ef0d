package lacuna

import (
	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// Type says what kind of thing an entity is.
type Type struct{ Entity, Type string }

// ReadTypes reads a file whose rows are an entity and a type. An entity may have many, or none.
func ReadTypes(path string) (types []Type, err error) {
	pairs, err := readPath(path, "types", facts.ReadPairs)
	for _, pair := range pairs {
		types = append(types, Type{pair[0], pair[1]})
	}
	return types, err
}

// typesIn learns from some facts which types each link takes. It is nil without types.
func (a annotations) typesIn(learned *graph.Graph, relations int) *blend.Types {
	if a.types == nil {
		return nil
	}
	return blend.NewTypes(a.types.starts, a.types.list, learned, relations)
}

// learnedFacts is the known facts without the validation facts.
func (c *contents) learnedFacts() *graph.Graph {
	switch {
	case c.auto != nil:
		return c.auto.learned
	case c.valid.Len() == 0:
		return c.known
	}
	return c.given().True
}
