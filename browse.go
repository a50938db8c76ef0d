package lacuna

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// Named is an entity or a relation: its id in the facts, and what people call it. Either may be given in a query.
type Named struct{ ID, Name string }

func (l *labels) named(ids *graph.Names, id int32) Named {
	return Named{ids.Name(id), l.or(ids).Name(id)}
}

// Entity finds an entity by its id or a name. An unknown one is a [NameError].
func (m *Model) Entity(name string) (named Named, err error) {
	err = m.read(func(c *contents) error {
		id, err := c.entity(name)
		if err == nil {
			named = c.entityLabels.named(c.entities, id)
		}
		return err
	})
	return named, err
}

// Relation finds a relation by its id or a name. An unknown one is a [NameError].
func (m *Model) Relation(name string) (named Named, err error) {
	err = m.read(func(c *contents) error {
		id, err := c.relation(name)
		if err == nil {
			named = c.relationLabels.named(c.relations, id)
		}
		return err
	})
	return named, err
}

// Match is something that a search for a name found.
type Match struct {
	Named
	Facts int // the known facts that have it
}

// FindNames lists the top entities and relations whose id or one of whose names fits some text: those that equal it,
// begin with it, hold it, and nearly are it. Among equals the one with more facts is first. An empty text fits all.
func (m *Model) FindNames(text string, top int) (entities, relations []Match, err error) {
	if err := checkTop(top); err != nil {
		return nil, nil, err
	}
	err = m.read(func(c *contents) error {
		text, sizes := facts.Clean(text), c.known.RelationSizes(c.relations.Len())
		entities = c.entityLabels.find(c.entities, text, top, c.known.Degree)
		relations = c.relationLabels.find(c.relations, text, top, func(id int32) int { return sizes[id] })
		return nil
	})
	return entities, relations, err
}

func (l *labels) find(ids *graph.Names, text string, top int, size func(int32) int) (matches []Match) {
	type fit struct {
		id   int32
		cost int
	}
	var fits []fit
	for id, cost := range ids.Search(text) {
		fits = append(fits, fit{id, cost})
	}
	if l != nil {
		costs := maps.Collect(l.given.words.Search(text))
		for id := 0; len(costs) > 0 && id+1 < len(l.given.starts); id++ {
			for _, word := range l.given.list[l.given.starts[id]:l.given.starts[id+1]] {
				if cost, found := costs[word]; found {
					fits = append(fits, fit{int32(id), cost})
				}
			}
		}
	}
	slices.SortFunc(fits, func(a, b fit) int { return cmp.Or(a.cost-b.cost, size(b.id)-size(a.id), int(a.id-b.id)) })
	listed := map[int32]bool{}
	for _, f := range fits {
		if len(matches) < top && !listed[f.id] {
			listed[f.id], matches = true, append(matches, Match{l.named(ids, f.id), size(f.id)})
		}
	}
	return matches
}

// FactsOf gives at most count of an entity's known facts from the given place on, and how many there are in all. They
// are in order of relation, and within each those that have the entity as head are first.
func (m *Model) FactsOf(entity string, from, count int) (list []Fact, total int, err error) {
	err = m.read(func(c *contents) error {
		id, err := c.entity(entity)
		if err != nil {
			return err
		}
		links, targets := c.known.Edges(id)
		for i, link := range links {
			e := graph.Edge{Entity: id, Link: link, Answer: targets[i]}
			if e.Answer == id && e != e.Fact().Edge() { // a loop is there both ways
				continue
			}
			if total++; total > from && len(list) < count {
				list = append(list, c.spell(e.Fact()))
			}
		}
		return nil
	})
	return list, total, err
}
