package lacuna

import (
	"cmp"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/store"
)

// deferredGraph is a graph of the file that is verified only where it is needed. A nil one is verified already.
type deferredGraph struct {
	*graph.Graph
	starts, links, targets func(lo, hi int) error
}

// deferKnown spares [Model.Predict] two graphs, if it walks a third: of the known facts it reads only the edges of the
// entities that it names, and of the validation facts nothing.
func (c *contents) deferKnown() {
	if c.auto != nil && c.auto.learned != c.known && c.logic == nil {
		c.deferredKnown, c.deferredValid = &deferredGraph{Graph: c.known}, &deferredGraph{Graph: c.valid}
	}
}

// bindDeferred is bindGraph for a graph that may be deferred.
func bindDeferred(name string, g *graph.Graph, d *deferredGraph) []field {
	if d == nil {
		return bindGraph(name, g)
	}
	return []field{
		bindUnverified(name+".starts", &g.Starts, &d.starts), bindUnverified(name+".links", &g.Links, &d.links),
		bindUnverified(name+".targets", &g.Targets, &d.targets),
	}
}

func bindUnverified[T store.Element](name string, place *[]T, verify *func(lo, hi int) error) field {
	f := bind(name, place)
	f.read = func(file *store.File) (err error) {
		*place, *verify, err = store.GetUnverified[T](file, name)
		return err
	}
	return f
}

func (d *deferredGraph) verify() error {
	if d == nil {
		return nil
	}
	return cmp.Or(d.starts(0, len(d.Starts)), d.links(0, len(d.Links)), d.targets(0, len(d.Targets)))
}

// verifyEdges verifies those of one entity.
func (d *deferredGraph) verifyEdges(entity int32) error {
	if d == nil {
		return nil
	}
	if err := d.starts(int(entity), int(entity)+2); err != nil {
		return err
	}
	lo, hi := int(d.Starts[entity]), int(d.Starts[entity+1])
	return cmp.Or(d.links(lo, hi), d.targets(lo, hi))
}
