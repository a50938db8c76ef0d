package lacuna

import (
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// NameError is a name that a model does not have.
type NameError struct {
	Kind    string // "entity" or "relation"
	Name    string
	Nearest []string // names that it may be a slip for
	Shared  int      // how many have this name, if the trouble is that several do
}

func (e *NameError) Error() string {
	if e.Shared > 0 {
		return fmt.Sprintf("the %s name %q fits %d ids", e.Kind, e.Name, e.Shared) + graph.DidYouMean(e.Nearest)
	}
	return fmt.Sprintf("unknown %s %q", e.Kind, e.Name) + graph.DidYouMean(e.Nearest)
}

// vocabulary translates between names and ids.
type vocabulary struct{ entities, relations *graph.Names }

func (v vocabulary) spell(f graph.Fact) Fact {
	return Fact{v.entities.Name(f.Head), v.relations.Name(f.Relation), v.entities.Name(f.Tail)}
}

func (v vocabulary) spellAll(facts []graph.Fact) (spelled []Fact) {
	for _, f := range facts {
		spelled = append(spelled, v.spell(f))
	}
	return spelled
}

func (v vocabulary) relation(name string) (int32, error) {
	return lookUp(v.relations, "relation", name)
}

// links is both links of each named relation, or of all if none is named, in order.
func (v vocabulary) links(relations []string) (links []graph.Link, err error) {
	wanted := slices.Repeat([]bool{len(relations) == 0}, v.relations.Len())
	for _, name := range relations {
		relation, err := v.relation(name)
		if err != nil {
			return nil, err
		}
		wanted[relation] = true
	}
	for link := range graph.Link(2 * len(wanted)) {
		if wanted[graph.RelationOf(link)] {
			links = append(links, link)
		}
	}
	return links, nil
}

func lookUp(names *graph.Names, kind, name string) (int32, error) {
	name = facts.Clean(name)
	if id, ok := names.ID(name); ok {
		return id, nil
	}
	if ids := withLocalName(names, name); len(ids) == 1 {
		return ids[0], nil
	} else if len(ids) > 1 {
		return 0, sharedName(names, kind, name, ids)
	}
	const few = 8 // so few names are all worth suggesting
	nearest := names.Nearest(name, 3)
	if len(nearest) == 0 && names.Len() <= few {
		for id := range int32(names.Len()) {
			nearest = append(nearest, names.Name(id))
		}
	}
	return 0, &NameError{Kind: kind, Name: name, Nearest: nearest}
}

func sharedName(shown *graph.Names, kind, name string, bearers []int32) error {
	const most = 5
	err := &NameError{Kind: kind, Name: name, Shared: len(bearers)}
	for _, id := range bearers[:min(len(bearers), most)] {
		err.Nearest = append(err.Nearest, shown.Name(id))
	}
	return err
}

// identify gives a fact's ids, or the first of its names that is unknown.
func (v vocabulary) identify(f Fact) (graph.Fact, *NameError) {
	head, hasHead := v.entities.ID(f.Head)
	relation, hasRelation := v.relations.ID(f.Relation)
	tail, hasTail := v.entities.ID(f.Tail)
	switch {
	case !hasHead:
		return graph.Fact{}, &NameError{Kind: "entity", Name: f.Head}
	case !hasRelation:
		return graph.Fact{}, &NameError{Kind: "relation", Name: f.Relation}
	case !hasTail:
		return graph.Fact{}, &NameError{Kind: "entity", Name: f.Tail}
	}
	return graph.Fact{Head: head, Relation: relation, Tail: tail}, nil
}

// index makes a graph of the facts whose names are all known, and lists the distinct others.
func (v vocabulary) index(list *Facts) (known *graph.Graph, others []Fact) {
	var ids []graph.Fact
	for f := range list.Distinct().All() {
		if id, unknown := v.identify(f); unknown == nil {
			ids = append(ids, id)
		} else {
			others = append(others, f)
		}
	}
	return graph.New(v.entities.Len(), ids), others
}

// Names lists the model's entities and relations.
func (m *Model) Names() (entities, relations []string, err error) {
	err = m.use(func(c *contents, _ *blend.Judge) error {
		entities, relations = allNames(c.entities), allNames(c.relations)
		return nil
	})
	return entities, relations, err
}

func allNames(names *graph.Names) (list []string) {
	for id := range int32(names.Len()) {
		list = append(list, names.Name(id))
	}
	return list
}
