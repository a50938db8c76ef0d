package order

import (
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// mostCompared of a query's known answers stand for them all.
const mostCompared = 8

// some is at most so many of a list, evenly spaced.
func some(list []int32, most int, room []int32) []int32 {
	if len(list) <= most {
		return list
	}
	room = room[:0]
	for i := range most {
		room = append(room, list[i*len(list)/most])
	}
	return room
}

// cosine is that of two entities.
func (c *clerk) cosine(a, b int32) float32 {
	x, y := c.Embedding.Vector(a), c.Embedding.Vector(b)
	return kernel.Dot.Score(x, y) / (c.length(a, x) * c.length(b, y))
}

func (c *clerk) length(entity int32, vector []float32) float32 {
	kept := &c.lengths[int(entity)&(len(c.lengths)-1)]
	if kept.entity != entity || kept.length == 0 {
		*kept = length{entity, float32(math.Sqrt(float64(kernel.Dot.Score(vector, vector)) + 1e-20))}
	}
	return kept.length
}

// length is that of an entity's vector.
type length struct {
	entity int32
	length float32
}

// likeness is the highest and the mean cosine of an entity with some others.
func (c *clerk) likeness(e int32, others []int32) (highest, mean float32) {
	for _, other := range others {
		cosine := c.cosine(e, other)
		highest, mean = max(highest, cosine), mean+cosine/float32(len(others))
	}
	return 2 * highest, 2 * mean
}

// below is how far the mean score of some answers is below the given one.
func (c *clerk) below(score float32, query []float32, answers []int32) (gap float32) {
	for _, answer := range answers {
		gap += (score - c.Embedding.Metric.Score(query, c.Embedding.Vector(answer))) / float32(len(answers))
	}
	return gap
}

func (c *clerk) describeScores(d *dossier, logTotal float32) {
	m := c.Embedding
	query := make([]float32, m.Entities.Cols)
	m.Operator.Apply(query, m.Vector(d.Entity), m.Links.Row(int(d.Link)))
	known := some(c.Facts.Answers(d.Query), mostCompared, nil)
	knownScore := -c.below(0, query, known)
	for i, candidate := range d.candidates {
		row, own := d.row(i), m.Metric.Score(query, m.Vector(candidate))
		row[logShare], row[share] = max(d.logShares[i], -20)/4+1.5, 2*float32(math.Exp(float64(d.logShares[i])/2))
		row[place], row[score], row[overKnown] = squash(i), own/6, flag(len(known) > 0)*(own-knownScore)/4
		row[likeAnswer], row[likeAnswers] = c.likeness(candidate, known)
		row[likeEntity] = 2 * c.cosine(d.Entity, candidate)
		if m.Prior != nil {
			row[nearness] = max(d.logShares[i]+logTotal-own, -4) / 2
		}
	}
	d.set(queryBestShare, max(kernel.Max(d.logShares), -20)/4)
	d.set(queryRestShare, d.logRest/4)
}

// describeWayBack asks from each candidate's end. A softmax there would take a pass over all entities for each, so
// the score is set against those of the known answers instead.
func (c *clerk) describeWayBack(d *dossier) {
	m, back := c.Embedding, graph.Inverse(d.Link)
	query, room := make([]float32, m.Entities.Cols), make([]int32, mostCompared)
	for i, candidate := range d.candidates {
		m.Operator.Apply(query, m.Vector(candidate), m.Links.Row(int(back)))
		row, own := d.row(i), m.Metric.Score(query, m.Vector(d.Entity))
		askers := some(c.Facts.Answers(graph.Query{Entity: candidate, Link: back}), mostCompared, room)
		row[scoreBack], row[overKnownBack] = own/6, c.below(own, query, askers)/4
		row[likeAsker], row[likeAskers] = c.likeness(d.Entity, askers)
	}
}
