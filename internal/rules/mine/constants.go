package mine

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// maxDegree is the most edges of an entity that counts in support of a rule with a constant. The work grows with
// the square.
const maxDegree = 10_000

// profiler finds the properties that mark out the answers to a query. It is one thread's.
type profiler struct {
	*miner
	properties *properties
	explained  map[graph.Fact]float32
	election
	support, lost, example []int32 // by property
	own, touched           []int32
}

// marker is the rule that the answers to one query, its premise, are answers to another.
type marker struct {
	premise, conclusion          graph.Query
	weight                       float32
	support, groundings, example int32
}

// constants mines the rules that relate X to a constant, or to itself, given one premise about X.
func (m *miner) constants(explained map[graph.Fact]float32, most int) (mined []Mined) {
	if m.err != nil {
		return nil
	}
	props := newProperties(m.graph, m.holders, leastAnswers(m.graph, m.MinSupport, most))
	constants := props.targets()
	markers := collect(m, len(constants)+1, func() func(int) []marker {
		n := len(props.queries)
		p := &profiler{
			miner: m, properties: props, explained: explained,
			seats: 2, margin: 0.8, weights: make([]float32, n), votes: make([]int32, n),
			support: make([]int32, n), lost: make([]int32, n), example: make([]int32, n),
		}
		return func(task int) []marker {
			if task < len(constants) {
				return p.about(constants[task])
			}
			return p.aboutLoops()
		}
	})
	for _, k := range slices.Concat(markers...) {
		mined = append(mined, k.rule(m.graph))
	}
	return mined
}

func (p *profiler) about(constant int32) (mined []marker) {
	lost := p.properties.lost(nil, constant)
	for _, id := range lost {
		p.lost[id]++
	}
	for q, answers := range p.graph.QueriesOf(constant) {
		mined = p.profile(mined, q, answers)
	}
	for _, id := range lost {
		p.lost[id] = 0
	}
	return mined
}

// aboutLoops mines the rules that conclude r(X, X).
func (p *profiler) aboutLoops() (mined []marker) {
	for relation, entities := range p.looped {
		mined = p.profile(mined, graph.Query{Entity: noEntity, Link: graph.Forward(int32(relation))}, entities)
	}
	return mined
}

// profile appends the rules that derive the answers to a query. A query from noEntity stands for a relation's loops.
func (p *profiler) profile(mined []marker, q graph.Query, answers []int32) []marker {
	if len(answers) < p.properties.least {
		return mined
	}
	p.touched = p.touched[:0]
	for _, e := range answers {
		for _, id := range p.propertiesOf(e, q) {
			if p.support[id]++; p.support[id] == 1 {
				p.touched, p.example[id] = append(p.touched, id), e
			}
		}
	}
	for _, id := range p.touched {
		p.weights[id] = 0
		if support := int(p.support[id]); support >= p.properties.least && p.properties.queries[id] != q {
			p.weights[id] = p.weigh(support, smoothed(float64(support), float64(p.groundings(id))))
		}
	}
	for _, e := range answers {
		p.vote(p.propertiesOf(e, q), p.explained[graph.Edge{Query: q, Answer: e}.Fact()])
	}
	for _, id := range p.touched {
		if p.votes[id] >= p.quorum() {
			mined = append(mined, marker{p.properties.queries[id], q, p.weights[id], p.support[id], p.groundings(id), p.example[id]})
		}
		p.support[id], p.votes[id] = 0, 0
	}
	return mined
}

func (p *profiler) propertiesOf(answer int32, q graph.Query) []int32 {
	if answer == q.Entity || p.graph.Degree(answer) > maxDegree {
		return nil
	}
	p.own = p.properties.of(p.own[:0], answer, q.Entity)
	return p.own
}

func (p *profiler) groundings(id int32) int32 { return p.properties.holders[id] - p.lost[id] }

func (k marker) rule(g *graph.Graph) Mined {
	x, holder, premise, q := rules.Variable(0), k.example, k.premise, k.conclusion
	variables, example := []string{"X"}, rules.Binding{holder}
	constant, target := rules.Term(q.Entity), rules.Term(premise.Entity)
	if q.Entity == noEntity {
		constant = x
	}
	if premise.Entity == noEntity {
		targets := g.Answers(graph.Query{Entity: holder, Link: graph.Inverse(premise.Link)})
		other := slices.IndexFunc(targets, func(e int32) bool { return e != holder && e != q.Entity })
		target, variables, example = rules.Variable(1), append(variables, "A"), append(example, targets[other])
	}
	body := []rules.Formula{linked(target, premise.Link, x)}
	return Mined{implication(k.weight, variables, body, linked(constant, q.Link, x)), int(k.support), int(k.groundings), example}
}
