package lacuna

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rdf"
	"github.com/lacuna/lacuna/internal/store"
)

// labels is what people call the entities, or the relations.
type labels struct {
	given *tags
	shown graph.Names // for each id its first name, or else the id; no two are the same
}

// newLabels gives nil if no row is about one of the ids.
func newLabels(ids *graph.Names, rows [][2]string) *labels {
	l := &labels{given: newTags(ids, rows)}
	if l.given == nil {
		return nil
	}
	firsts, uses := make([]string, ids.Len()), map[string]int{}
	for id := range int32(ids.Len()) {
		firsts[id] = append(l.given.of(id), ids.Name(id))[0]
		uses[firsts[id]]++
	}
	for id, name := range firsts {
		own := ids.Name(int32(id))
		// What is shown can be typed back, so it must not be another's name or id.
		for name != own && (uses[name] > 1 || has(ids, name) || has(&l.shown, name)) {
			name += " [" + own + "]"
		}
		l.shown.Add(name)
	}
	return l
}

func has(names *graph.Names, name string) bool {
	_, found := names.ID(name)
	return found
}

// or is the names to show for some ids.
func (l *labels) or(ids *graph.Names) *graph.Names {
	if l == nil {
		return ids
	}
	return &l.shown
}

// lookUp takes an id, or else a name that fits just one.
func (l *labels) lookUp(ids *graph.Names, kind, name string) (int32, error) {
	if name = facts.Clean(name); l == nil || has(ids, name) {
		return lookUp(ids, kind, name)
	}
	bearers := l.given.bearers(name)
	if id, shown := l.shown.ID(name); shown {
		return id, nil
	} else if len(bearers) == 1 {
		return bearers[0], nil
	}
	if len(bearers) > 0 {
		return 0, sharedName(&l.shown, kind, name, bearers)
	}
	if len(withLocalName(ids, name)) == 0 {
		if nearest := l.given.words.Nearest(name, 3); len(nearest) > 0 {
			return 0, &NameError{Kind: kind, Name: name, Nearest: nearest}
		}
	}
	return lookUp(ids, kind, name)
}

func (l *labels) fields(name string) []field {
	if l == nil {
		return nil
	}
	return append(l.given.fields(name), bindNames(name+".shown", &l.shown)...)
}

// annotations is what --names and --types say. Each part is nil if they say nothing of it.
type annotations struct {
	entityLabels, relationLabels *labels
	types                        *tags
}

// The arrays of each part start with these names.
const entityLabelArrays, relationLabelArrays, typeArrays = "entity_names", "relation_names", "types"

// annotate ties the options' names and types, and the labels of the facts, to the run's ids.
func (r *run) annotate(given *Facts) {
	var ofEntities, ofRelations, types [][2]string
	entities, relations := r.names.entities, r.names.relations
	for _, n := range slices.Concat(r.Names, given.labelsOf(entities, relations), r.Valid.labelsOf(entities, relations)) {
		row, isEntity := [2]string{n.Entity, n.Name}, has(entities, facts.Clean(n.Entity))
		if isEntity {
			ofEntities = append(ofEntities, row)
		}
		if !isEntity || rdf.IsIRI(n.Entity) { // an IRI is one thing in both roles, while an id such as 7 is two
			ofRelations = append(ofRelations, row)
		}
	}
	for _, t := range r.Types {
		types = append(types, [2]string{t.Entity, t.Type})
	}
	a := annotations{newLabels(entities, withLocalNames(entities, ofEntities)), newLabels(relations, withLocalNames(relations, ofRelations)), newTags(entities, types)}
	fits := func(n Name) bool {
		return has(entities, facts.Clean(n.Entity)) || has(relations, facts.Clean(n.Entity))
	}
	if len(r.Names) > 0 && !slices.ContainsFunc(r.Names, fits) && r.Text == nil { // linking has said so
		r.notef("%s", noIDs("name", r.Names[0].Entity))
	}
	if len(r.Types) > 0 && a.types == nil {
		r.notef("%s", noIDs("type", r.Types[0].Entity))
	}
	r.annotations = a
}

// annotationRows is the options that would annotate another run alike.
func (c *contents) annotationRows() (names []Name, types []Type) {
	addNames := func(l *labels, ids *graph.Names) {
		for id := int32(0); l != nil && int(id) < ids.Len(); id++ {
			for _, name := range l.given.of(id) {
				names = append(names, Name{Entity: ids.Name(id), Name: name})
			}
		}
	}
	addNames(c.entityLabels, c.entities)
	addNames(c.relationLabels, c.relations)
	for id := range int32(c.entities.Len()) {
		for _, word := range c.types.of(id) {
			types = append(types, Type{c.entities.Name(id), word})
		}
	}
	return names, types
}

func noIDs(what, example string) string {
	return fmt.Sprintf("no id in --%ss, such as %q, is an entity of the facts; a row has the id first and then the %[1]s", what, example)
}

// annotationsIn has an empty part for each that a file holds.
func annotationsIn(file *store.File) (a annotations) {
	if file.Has(entityLabelArrays + ".list") {
		a.entityLabels = &labels{given: &tags{}}
	}
	if file.Has(relationLabelArrays + ".list") {
		a.relationLabels = &labels{given: &tags{}}
	}
	if file.Has(typeArrays + ".list") {
		a.types = &tags{}
	}
	return a
}

func (a annotations) fields() []field {
	fields := append(a.entityLabels.fields(entityLabelArrays), a.relationLabels.fields(relationLabelArrays)...)
	if a.types != nil {
		fields = append(fields, a.types.fields(typeArrays)...)
	}
	return fields
}

// showing spells facts and rules for people.
func (a annotations) showing(ids vocabulary) vocabulary {
	return vocabulary{a.entityLabels.or(ids.entities), a.relationLabels.or(ids.relations)}
}

func (c *contents) shown() vocabulary { return c.showing(c.vocabulary) }
func (r *run) shown() vocabulary      { return r.showing(r.names) }

func (c *contents) entity(name string) (int32, error) {
	return c.entityLabels.lookUp(c.entities, "entity", name)
}

func (c *contents) relation(name string) (int32, error) {
	return c.relationLabels.lookUp(c.relations, "relation", name)
}

// link reads a relation one way. A ^ before its name turns it round, unless a relation is called just that.
func (c *contents) link(name string, back bool) (graph.Link, error) {
	relation, err := c.relation(name)
	if rest, marked := strings.CutPrefix(name, "^"); err != nil && marked {
		relation, err = c.relation(rest)
		back = !back
	}
	if back {
		return graph.Inverse(graph.Forward(relation)), err
	}
	return graph.Forward(relation), err
}
