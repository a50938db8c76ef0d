package mine

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// mineChains mines implications, inverses and longer chains. It also gives the weight of the best of them for each fact
// that it sampled.
func (m *miner) mineChains() (mined []Mined, explained map[graph.Fact]float32) {
	surveys := m.surveys()
	// Every candidate is measured roughly, which leaves the same work for the few that may be worth keeping.
	m.measure(surveys)
	m.elect(surveys, election{seats: 8, margin: 0.05}, 1)
	m.measure(surveys)
	final := election{seats: 2, margin: 0.2}
	if m.MaxLength > 3 {
		final.seats = 1 // long chains mostly restate short ones, and would count the same evidence again
	}
	explained = m.elect(surveys, final, m.quorum())
	for _, s := range surveys {
		for _, c := range s.chains {
			mined = append(mined, c.rule())
		}
	}
	return mined, explained
}

// elect keeps the chains that get enough votes.
func (m *miner) elect(surveys []survey, e election, quorum int32) (explained map[graph.Fact]float32) {
	explained = map[graph.Fact]float32{}
	for relation := range surveys {
		s := &surveys[relation]
		e.weights, e.votes = make([]float32, len(s.chains)), make([]int32, len(s.chains))
		for i, c := range s.chains {
			e.weights[i] = c.weight
		}
		for i, chains := range s.byFact() {
			explained[m.facts[relation][i]] = e.vote(chains, 0)
		}
		s.keep(func(i int) bool { return e.votes[i] >= quorum })
	}
	return explained
}

// rule is the chain from X through A, B and so on to Y. Variables are numbered along it.
func (c *chain) rule() Mined {
	length := int(c.length)
	var body []rules.Formula
	for i, l := range c.links[:length] {
		body = append(body, linked(rules.Variable(i), l, rules.Variable(i+1)))
	}
	variables := append([]string{"X", "A", "B", "C", "D"}[:length], "Y")
	conclusion := linked(rules.Variable(0), graph.Forward(c.relation), rules.Variable(length))
	return Mined{
		Rule:    implication(c.weight, variables, body, conclusion),
		Support: c.support, Groundings: c.groundings,
		Example: slices.Clone(c.example[:length+1]),
	}
}
