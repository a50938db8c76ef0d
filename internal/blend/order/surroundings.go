package order

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// reach is the paths of two links to one entity: their number, and how likely a random walk is to take one.
type reach struct{ paths, chance float32 }

// Of an entity with more edges, only so many are followed. A hub joins nearly everything, which says little.
const (
	mostFirstSteps = 256
	mostNextSteps  = 512
	mostLastSteps  = 64
)

func (c *clerk) describeGraph(d *dossier) {
	g, back := c.Facts, graph.Inverse(d.Link)
	answers := len(g.Answers(d.Query))
	d.set(queryAnswers, squash(answers))
	d.set(queryUnanswered, flag(answers == 0))
	d.set(queryDegree, squash(g.Degree(d.Entity)))
	d.set(queryRoom, logRoom(c.Habits.RoomOf(g, d.Query, answers)))

	_, neighbours := g.Edges(d.Entity)
	for _, neighbour := range neighbours {
		if place := *c.places.of(neighbour); place > 0 {
			d.row(int(place - 1))[linked] += 0.5 + flag(d.row(int(place - 1))[linked] == 0)
		}
	}
	c.spread(neighbours)
	c.Habits.Fits(c.fits, back)
	room := make([]int32, mostLastSteps)
	for i, candidate := range d.candidates {
		row, two := d.row(i), c.twoAway.of(candidate)
		row[itself], row[pathsOfTwo], row[narrowPathsOfTwo] = 2*flag(candidate == d.Entity), squash(two.paths), faint(two.chance/10)

		links, targets := g.Edges(candidate)
		sample, three := some(targets, mostLastSteps, room), float32(0)
		for _, last := range sample {
			three += c.twoAway.of(last).chance / float32(len(sample))
		}
		row[pathsOfThree], row[degree] = faint(three), squash(len(targets))

		askers := len(g.Answers(graph.Query{Entity: candidate, Link: back}))
		row[answersBack], row[unansweredBack] = squash(askers), flag(askers == 0)
		best, mean, least := c.fit(links, back)
		row[bestFit], row[meanFit], row[leastFit] = faint(best), faint(mean), faint(least)
		row[roomBack] = logRoom(c.Habits.Room(back, askers, best))
	}
}

func logRoom(room float64) float32 { return float32(math.Log(room)) / 4 }

// spread counts the paths of two links that begin with some neighbours.
func (c *clerk) spread(neighbours []int32) {
	c.twoAway.reset()
	for _, middle := range some(neighbours, mostFirstSteps, nil) {
		if _, ends := c.Facts.Edges(middle); len(ends) <= mostNextSteps {
			chance := 1 / float32(len(ends))
			for _, end := range ends {
				r := c.twoAway.touch(end)
				r.paths, r.chance = r.paths+1, r.chance+chance
			}
		}
	}
}

// fit says how usual it is to have a link, among entities with each of some others. That tells what kind of thing
// a relation takes without any types being given.
func (c *clerk) fit(links []graph.Link, wanted graph.Link) (best, mean, least float32) {
	count := float32(0)
	for least = 1; len(links) > 0; {
		if fit := c.fits[links[0]]; links[0] != wanted {
			best, mean, least, count = max(best, fit), mean+fit, min(least, fit), count+1
		}
		run, _ := slices.BinarySearch(links, links[0]+1)
		links = links[run:]
	}
	return best, mean / max(count, 1), min(least, best)
}
