package nearby

import (
	"math"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Prior adds to the scores of the candidates that are mentioned near the entity of a query.
type Prior struct {
	*Index
	Weights   []float32 // for each link and class; 0 for apart
	Strangers int       // how many entities, the last ones, are in no fact

	scratch sync.Pool
}

// tally is, for each link and class, the answers that a graph has and those that chance would give it.
type tally struct{ found, byChance []float64 }

// Count sets the weights to strength times the log of how much likelier a candidate of some class is to be an
// answer than one that is apart. All are in the given unit: the score that stands for one nat.
func (p *Prior) Count(facts *graph.Graph, relations int, strength, unit float64) {
	t, all := p.tally(facts, 2*relations), tally{make([]float64, classes), make([]float64, classes)}
	for i := range t.found {
		all.found[i%classes] += t.found[i]
		all.byChance[i%classes] += t.byChance[i]
	}
	p.Weights = make([]float32, len(t.found))
	for link := range 2 * relations {
		var lifts [classes]float64
		for class := range lifts {
			// A link with few facts goes by all links together, and those by chance.
			const doubt = 4
			usual, i := (all.found[class]+1)/(all.byChance[class]+1), link*classes+class
			lifts[class] = (t.found[i] + doubt) / (t.byChance[i] + doubt/usual)
		}
		const leastLift = 0.02 // a corpus that happens to cover the graph may not cover what it lacks
		weights := p.Weights[link*classes:][:classes]
		for class, lift := range lifts[:apart] {
			weights[class] = float32(unit * strength * math.Log(max(lift, leastLift)/max(lifts[apart], leastLift)))
		}
		// Without facts, nothing has taught an entity which relations it does not take part in.
		weights[stranger] = float32(-2 * unit)
		// Phrases make an entity's vector like those of its surroundings, and so most of all like itself.
		if strength > 0 && t.found[link*classes+itself] == 0 {
			weights[itself] = float32(-20 * unit)
		}
	}
}

func (x *Index) tally(facts *graph.Graph, links int) tally {
	t, s := tally{make([]float64, links*classes), make([]float64, links*classes)}, &surroundings{}
	for entity := range int32(facts.Entities()) {
		if facts.Degree(entity) == 0 {
			continue
		}
		x.survey(s, entity)
		var sizes [classes]int
		for _, other := range s.others {
			sizes[s.class(other)]++
		}
		sizes[apart], sizes[itself] = facts.Entities()-1-len(s.others), 1
		for q, answers := range facts.QueriesOf(entity) {
			row := int(q.Link) * classes
			for class, size := range sizes {
				t.byChance[row+class] += float64(len(answers)*size) / float64(facts.Entities())
			}
			for _, answer := range answers {
				if answer == entity {
					t.found[row+itself]++
				} else {
					t.found[row+s.class(answer)]++
				}
			}
		}
	}
	return t
}

// Add adds to a row of scores for each query.
func (p *Prior) Add(pool *kernel.Pool, scores kernel.Matrix, queries []graph.Query) {
	pool.For(len(queries), func(_, lo, hi int) {
		s, ok := p.scratch.Get().(*surroundings)
		if !ok {
			s = &surroundings{}
		}
		defer p.scratch.Put(s)
		for i := lo; i < hi; i++ {
			q, row := queries[i], scores.Row(i)
			if i == lo || q.Entity != queries[i-1].Entity {
				p.survey(s, q.Entity)
			}
			weights := p.Weights[int(q.Link)*classes:][:classes]
			for _, other := range s.others {
				row[other] += weights[s.class(other)]
			}
			row[q.Entity] += weights[itself]
			kernel.Shift(row[len(row)-p.Strangers:], weights[stranger])
		}
	})
}
