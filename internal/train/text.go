package train

import (
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// Text is what a corpus adds to the graph.
type Text struct {
	Triples []graph.Fact   // whose relations are phrases
	Encoder encode.Encoder // that has read those
}

// phrasing stands in for a table of phrases: a step's distinct phrases are encoded once, into rows that collect
// gradients as any others do, and those then go back through the encoder.
type phrasing struct {
	Text
	weights []kernel.Matrix
	tables  []*table // over those weights
	groups  []group  // of the universal graph, whose link is a phrase's

	batch     []int32
	places    map[int32]int32 // of each phrase in batch
	vectors   *table
	byVectors kernel.Matrix
}

// learnText adds a corpus, before learn.
func (s *stepper) learnText(text Text) {
	s.text = &phrasing{Text: text, weights: text.Encoder.NewWeights(s.random(initialStream, 1)), places: map[int32]int32{}, vectors: &table{}}
	for _, weights := range s.text.weights {
		s.text.tables = append(s.text.tables, s.smallTable(weights))
	}
}

// joinText makes the universal graph: the facts, and the triples with their phrases numbered after the relations.
func (s *stepper) joinText() {
	firstLink := graph.Link(s.links.weights.Rows)
	s.universe = s.facts.With(s.afterRelations(s.text.Triples))
	s.text.groups = slices.DeleteFunc(appendGroups(nil, s.universe, s.groupLimit()), func(g group) bool { return g.Link < firstLink })
}

// afterRelations numbers the phrases of some triples as the universal graph does.
func (s *stepper) afterRelations(triples []graph.Fact) []graph.Fact {
	triples = slices.Clone(triples)
	for i := range triples {
		triples[i].Relation += graph.RelationOf(graph.Link(s.links.weights.Rows))
	}
	return triples
}

// move gives the operator of a link of the universal graph. A phrase has one vector, mirrored for the way back.
func (s *stepper) move(link graph.Link) move {
	p, firstLink := s.text, graph.Link(s.links.weights.Rows)
	if link < firstLink {
		return move{table: s.links, row: link}
	}
	phrase := graph.RelationOf(link - firstLink)
	place, ok := p.places[phrase]
	if !ok {
		place = int32(len(p.batch))
		p.places[phrase], p.batch = place, append(p.batch, phrase)
	}
	return move{p.vectors, place, link-firstLink != graph.Forward(phrase)}
}

// poseText draws textual triples to go with so many groups of facts.
func (s *stepper) poseText(groups int, rng *rand.Rand) {
	p := s.text
	p.batch = p.batch[:0]
	clear(p.places)
	ratio := textRatio(len(p.groups), len(s.groups))
	const mostWeight = 4 // of all the text, against the facts
	weight := float32(s.TextWeight * min(mostWeight/ratio, 1))
	for range int(ratio*float64(groups) + rng.Float64()) {
		g := p.groups[rng.IntN(len(p.groups))]
		s.entityTerm.moves = append(s.entityTerm.moves, s.move(g.Link))
		s.poseAnswers(g.Entity, s.universe.Targets[g.start:][:g.count], weight)
	}
}

// textRatio is how many groups of text are drawn for each group of facts. A large corpus must not outweigh the
// facts, so it is read over several epochs.
func textRatio(text, facts int) float64 {
	const epochs, most = 8, 16
	whole := float64(text) / float64(facts)
	return min(whole, max(whole/epochs, 1), most)
}

func (p *phrasing) encode(pool *kernel.Pool) {
	p.vectors.lend(p.Encoder.Forward(pool, p.weights, p.batch))
}

// derive takes the phrases' gradients back to the encoder's tables.
func (p *phrasing) derive(pool *kernel.Pool, penalty penalty) {
	p.vectors.drain(pool, &p.byVectors, penalty)
	p.Encoder.Backward(pool, p.weights, &p.byVectors, func(table int, row int32, source *kernel.Matrix, index int32, times float32) {
		p.tables[table].add(row, part{source: source, index: index, pull: times})
	})
}
