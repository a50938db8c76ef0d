package mine

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

const (
	// surprise is how far short of chance an overlap must fall, as a factor. No overlap at all counts as half a fact.
	surprise = 40
	// enoughChances is how many pairs must fail to be reversed before a relation counts as one-way.
	enoughChances = 10
)

// overlap is how often one link joins the ends of a relation's facts.
type overlap struct {
	observed int
	chances  int     // facts whose ends both have such a link, to anything
	expected float64 // if the link's facts were rewired at random
	example  graph.Fact
}

// exclusion is the rule that where a relation holds, a link does not.
type exclusion struct {
	link    graph.Link
	weight  float32
	support int
	example graph.Fact
}

// exclusions mines the rules that a relation rules out another, or its own reverse.
func (m *miner) exclusions() (mined []Mined) {
	x, y := rules.Variable(0), rules.Variable(1)
	for relation, found := range collect(m, len(m.facts), func() func(int) []exclusion { return m.excludedBy }) {
		for _, e := range found {
			denial := rules.Formula{Op: rules.Not, Parts: []rules.Formula{linked(x, e.link, y)}}
			rule := implication(e.weight, []string{"X", "Y"}, []rules.Formula{linked(x, graph.Forward(int32(relation)), y)}, denial)
			mined = append(mined, Mined{rule, e.support, m.sizes[relation], rules.Binding{e.example.Head, e.example.Tail}})
		}
	}
	return mined
}

func (m *miner) excludedBy(relation int) (found []exclusion) {
	own, sampled := graph.Forward(int32(relation)), len(m.facts[relation])
	for i, o := range m.overlaps(relation) {
		l := graph.Link(i)
		// There is at most one of these for each relation, so it needs less evidence.
		oneWay := l == graph.Inverse(own) && o.observed == 0 && o.chances >= enoughChances
		if !oneWay && o.expected < surprise*max(float64(o.observed), 0.5) {
			continue
		}
		support := (sampled - o.observed) * m.sizes[relation] / sampled
		if weight := m.weigh(support, smoothed(float64(sampled-o.observed), float64(sampled))); weight > 0 {
			found = append(found, exclusion{l, weight, support, o.example})
		}
	}
	return found
}

// overlaps compares a relation with every link.
func (m *miner) overlaps(relation int) []overlap {
	overlaps := make([]overlap, len(m.starts))
	for _, f := range m.facts[relation] {
		// Going through the links of the end with fewer edges avoids the hubs.
		near, far, turn := f.Head, f.Tail, graph.Link(0)
		if m.graph.Degree(near) > m.graph.Degree(far) {
			near, far, turn = far, near, 1
		}
		for q, out := range m.graph.QueriesOf(near) {
			in := m.graph.Answers(graph.Query{Entity: far, Link: graph.Inverse(q.Link)})
			if len(in) == 0 {
				continue
			}
			o := &overlaps[q.Link^turn]
			o.chances++
			o.expected += min(1, float64(len(out)*len(in))/float64(m.sizes[graph.RelationOf(q.Link)]+1))
			if _, joined := slices.BinarySearch(out, far); joined {
				o.observed++
			} else {
				o.example = f
			}
		}
	}
	return overlaps
}
