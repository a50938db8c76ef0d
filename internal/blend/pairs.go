package blend

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// Companions is which links join the same pairs of entities. A softmax cannot tell whether a query has an answer at
// all: it gives an entity's only partner the same share whatever joins the two. These counts can.
type Companions struct {
	Peers
	Sizes []int32 // for each link, how many pairs it joins
}

// pairDoubt is how many pairs with no other link are added to each link's, so that a rare one says little.
const pairDoubt = 5

func learnCompanions(g *graph.Graph, links int) *Companions {
	c, pairs := &Companions{Sizes: make([]int32, links)}, newGroups(links, 0, 0)
	var keys []uint64
	for entity := range int32(g.Entities()) {
		own, targets := g.Edges(entity)
		keys = keys[:0]
		for i, link := range own {
			c.Sizes[link]++
			keys = append(keys, uint64(targets[i])<<32|uint64(link))
		}
		slices.Sort(keys)
		for lo, hi := 0, 0; lo < len(keys); lo = hi {
			for hi < len(keys) && keys[hi]>>32 == keys[lo]>>32 {
				hi++
			}
			if hi-lo > 1 {
				for _, key := range keys[lo:hi] {
					pairs.add(graph.Link(uint32(key)))
				}
				pairs.end()
			}
		}
	}
	c.Peers = pairs.peers(func(link graph.Link) float32 { return float32(c.Sizes[link] + pairDoubt) })
	return c
}

// hint is what the other links between an edge's two entities say of it: the mean, over them, of the share of their
// pairs that have its link too. A known edge is taken out of those shares.
func (j *Judge) hint(e graph.Edge) float64 {
	if !j.hearsPairs() {
		return 0
	}
	if e = e.Fact().Edge(); j.Known.Degree(e.Answer) < j.Known.Degree(e.Entity) {
		e = e.Reverse()
	}
	c, known := j.Habits.Companions, j.Known.Has(e)
	sum, count := float32(0), 0
	links, targets := j.Known.Edges(e.Entity)
	for i, link := range links {
		if targets[i] != e.Answer || link == e.Link {
			continue
		}
		share := c.share(link, e.Link)
		if known {
			share = max(share-1/float32(c.Sizes[link]+pairDoubt), 0)
		}
		sum, count = sum+share, count+1
	}
	return strength(sum / float32(count+1))
}

// hearsPairs is false for a plain scorer, whose score is the only evidence, and for an older model.
func (j *Judge) hearsPairs() bool { return j.Plain == nil && j.Habits.Companions != nil }

// strength is like the log of a share, but 0 where nothing is said.
func strength(share float32) float64 { return math.Log1p(100 * float64(share)) }

// hinted lists, in order, the answers to a query that may have a hint and pass a test, which is given the most that
// the hint can be.
func (j *Judge) hinted(q graph.Query, passes func(answer int32, most float64) bool) (answers []int32) {
	if !j.hearsPairs() {
		return nil
	}
	for has, others := range j.Known.QueriesOf(q.Entity) {
		if most := strength(j.Habits.Companions.share(has.Link, q.Link)); most > 0 {
			for _, other := range others {
				if passes(other, most) {
					answers = append(answers, other)
				}
			}
		}
	}
	slices.Sort(answers)
	return slices.Compact(answers)
}
