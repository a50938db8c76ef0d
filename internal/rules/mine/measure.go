package mine

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// tally is how a chain fares on the whole graph.
type tally struct {
	weight              float32
	support, groundings int
	exact               bool // or estimated from a sample
}

const (
	// leastDearWeight is what a chain must weigh if it is too dear to follow from some entity, as it slows queries.
	leastDearWeight = 0.1
	// maxSay is the most groundings that those from one entity count as, in a chain's confidence. Otherwise a few hubs
	// would decide it, though most queries are about other entities.
	maxSay = 3
)

// measure weighs the chains that are not yet counted in full.
func (m *miner) measure(surveys []survey) {
	var groups [][]*chain // with one path, read either way
	ids := map[path]int{}
	for _, s := range surveys {
		for i := range s.chains {
			c := &s.chains[i]
			if c.exact {
				continue
			}
			id, known := ids[c.path]
			if !known {
				id, groups = len(groups), append(groups, nil)
				ids[c.path], ids[c.reversed()] = id, id
			}
			groups[id] = append(groups[id], c)
		}
	}
	tallies := collect(m, len(groups), func() func(int) []tally {
		g := &gauge{m, walk.New(m.graph)}
		return func(i int) []tally { return g.weighGroup(groups[i], m.effort.stage/len(groups)) }
	})
	for i, group := range groups {
		for j, t := range tallies[i] {
			group[j].tally = t
		}
	}
}

// gauge is one thread's means to measure chains.
type gauge struct {
	*miner
	walker *walk.Walker
}

// trial is what following one path from a sample of its starts showed.
type trial struct {
	reached  count                // pairs
	joined   map[graph.Link]count // those of the pairs that each link joins
	fruitful int                  // starts that led anywhere
	share    float64              // of the starts that were tried
	dear     bool                 // some start was given up
}

func (t *trial) complete() bool { return t.share == 1 && !t.dear }

// count is a number of pairs, as it is and with each start held to its maxSay.
type count struct {
	all int
	say float64
}

func (c count) plus(pairs int, say float64) count {
	return count{c.all + pairs, c.say + float64(pairs)*say}
}

// estimate scales a count up to all the starts.
func (t *trial) estimate(c count) int { return int(math.Round(float64(c.all) / t.share)) }

// weighGroup follows a path from both ends. The counts come from the better sample, and the confidence from both.
func (g *gauge) weighGroup(group []*chain, work int) (tallies []tally) {
	a, b := g.try(group[0].path, work/2), g.try(group[0].reversed(), work/2)
	for _, c := range group {
		l := graph.Forward(c.relation)
		if c.path != group[0].path {
			l = graph.Inverse(l)
		}
		inA, inB := a.joined[l], b.joined[graph.Inverse(l)]
		better, support := &a, inA
		if !a.complete() && (b.complete() || b.fruitful > a.fruitful) {
			better, support = &b, inB
		}
		t := tally{exact: a.complete() && b.complete()}
		confidence := smoothed((inA.say+inB.say)/2, (a.reached.say+b.reached.say)/2)
		if support.all >= g.leastSeen() && (confidence >= leastDearWeight || !a.dear && !b.dear) {
			t.support, t.groundings = better.estimate(support), better.estimate(better.reached)
			t.weight = g.weigh(t.support, confidence)
		}
		tallies = append(tallies, t)
	}
	return tallies
}

func (g *gauge) try(p path, work int) trial {
	t := trial{joined: map[graph.Link]count{}}
	starts, w, tried := g.starts[p.links[0]], g.walker, 0
	// Paths take different stretches of the starts, so that one odd entity does not sway every rule.
	first := int(slices.Max(p.links[:])) * 7919
	for w.Work = 0; tried < len(starts) && w.Work <= work; tried++ {
		start := starts[(first+tried)%len(starts)]
		w.Limit = w.Work + g.effort.start
		ends := g.follow(p, start)
		if w.Work > w.Limit {
			t.dear = true
			t.reached.say += maxSay // as if all its conclusions failed
			continue
		}
		if ends == 0 {
			continue
		}
		say := min(1, maxSay/float64(ends))
		t.fruitful++
		t.reached = t.reached.plus(ends, say)
		links, targets := g.graph.Edges(start)
		w.Work += len(targets)
		for i, target := range targets {
			if w.Reached(target) {
				t.joined[links[i]] = t.joined[links[i]].plus(1, say)
			}
		}
	}
	t.share = float64(tried) / float64(g.holders[p.links[0]])
	return t
}

func (g *gauge) follow(p path, start int32) (ends int) {
	last := int(p.length) - 1
	g.walker.Start(start)
	for i, l := range p.links[:last] {
		if !g.walker.Step(i, l, last-i) {
			return 0
		}
	}
	return len(g.walker.Ends(last, p.links[last]))
}
