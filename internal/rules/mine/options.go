package mine

import (
	"cmp"
	"fmt"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
	"github.com/lacuna/lacuna/internal/team"
)

// Options bounds the search. Zero means a default that follows from the graph's size and shape.
type Options struct {
	MinSupport    int     // the fewest facts that a rule must derive
	MinConfidence float64 // the lowest weight
	MaxLength     int     // the most premises in a chain
	Seed          uint64
	Affordable    float64    // the time there is, in the floating-point operations that would take as long; 0 for no limit
	Team          *team.Team // whose ranks all mine the same graph, and divide the work; nil for one process
}

func (o Options) check() error {
	switch {
	case o.MinSupport < 0:
		return fmt.Errorf("--min-support must be at least 1, not %d", o.MinSupport)
	case !(o.MinConfidence >= 0 && o.MinConfidence <= 1):
		return fmt.Errorf("--min-confidence must be between 0 and 1, not %g", o.MinConfidence)
	case o.MaxLength < 0 || o.MaxLength > walk.Longest:
		return fmt.Errorf("--max-length must be from 1 to %d, not %d", walk.Longest, o.MaxLength)
	}
	return nil
}

// huge reports a graph that outgrows the processor's caches, so that each step of a walk waits on memory.
func huge(g *graph.Graph) bool { return g.Len() > 1_000_000 }

func (o Options) withDefaults(g *graph.Graph) Options {
	entities := float64(max(g.Entities(), 1))
	degree, large := 2*float64(g.Len())/entities, entities >= 1000
	support, length := 2, 3
	switch {
	case degree > entities/4: // longer chains would join any two entities
		length = 2
	case large && degree <= 8 && !huge(g):
		length = walk.Longest
	case large: // two facts agree by chance too often
		support = 3
	}
	o.MinSupport, o.MaxLength = cmp.Or(o.MinSupport, support), cmp.Or(o.MaxLength, length)
	// A rule should do many times better than a guess among all entities.
	o.MinConfidence = cmp.Or(o.MinConfidence, rounded(min(20/entities, 0.1)))
	return o
}
