package train

import (
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Universal schema is the same step with pairs in the table of entities: a pair's vector is the query, and a
// fact is one cell, with its own negatives from the relations that the pair is not known for. So a pair has negatives
// in proportion to its facts. Were they spread evenly, a pair with many facts would score high for every relation.

func (s *stepper) pairTerm() *term {
	return &term{left: s.entities, candidates: s.links, operator: embed.Keep, metric: kernel.Dot, loss: logistic(0), shared: &sample{}}
}

// learnPairs lists the cells by row, and groups each row's.
func (s *stepper) learnPairs() {
	s.pairFacts, s.pairGroups, s.cellRows, s.cellLinks = s.pairs.Facts(), nil, nil, nil
	links := make([][]graph.Link, s.pairs.Len())
	for _, f := range s.facts.Facts() {
		row, _ := s.pairs.Row(f)
		links[row] = append(links[row], graph.Forward(f.Relation))
	}
	for row, all := range links {
		for part := range slices.Chunk(all, s.groupLimit()) {
			s.pairGroups = append(s.pairGroups, group{graph.Query{Entity: int32(row)}, uint32(len(s.cellLinks)), uint32(len(part))})
			s.cellRows, s.cellLinks = append(s.cellRows, slices.Repeat([]int32{int32(row)}, len(part))...), append(s.cellLinks, part...)
		}
	}
	s.regroup()
	s.entityTerm = s.pairTerm()
	s.spareCells(s.facts)
}

// spareCells sets the facts that are never drawn as negatives.
func (s *stepper) spareCells(facts *graph.Graph) {
	s.spared, s.rowLinks = facts, make([]uint64, s.pairs.Len())
	for _, f := range facts.Facts() {
		if row, ok := s.pairs.Row(f); ok {
			s.rowLinks[row] |= linkBit(graph.Forward(f.Relation))
		}
	}
}

// linkBit is a link's place in a one-word Bloom filter.
func linkBit(link graph.Link) uint64 { return 1 << (graph.RelationOf(link) % 64) }

// poseCells adds a case for some of a row's facts, with other relations as negatives.
func (s *stepper) poseCells(row int32, links []graph.Link, rng *rand.Rand) {
	t := s.entityTerm
	t.own = append(t.own, links...)
	for range s.Samples * len(links) {
		if other := s.drawLink(rng); !s.knownCell(row, other) {
			t.own = append(t.own, other)
		}
	}
	t.add(question{left: row, answers: len(links), weight: 1, penalised: 1})
}

// poseFalseCells adds negatives for a relation, which without facts would be drawn too seldom.
func (s *stepper) poseFalseCells(link graph.Link, rng *rand.Rand) {
	t := s.entityTerm
	for range s.Samples {
		if row := s.drawRow(rng); !s.knownCell(row, link) {
			t.own = append(t.own, link)
			t.add(question{left: row, weight: 1})
		}
	}
}

// drawLink draws by frequency half of the time, and uniformly otherwise. By frequency alone, a rare relation would
// seem as likely as a common one that it implies.
func (s *stepper) drawLink(rng *rand.Rand) graph.Link {
	if rng.IntN(2) == 0 {
		return s.cellLinks[rng.IntN(len(s.cellLinks))]
	}
	return graph.Forward(rng.Int32N(int32(s.links.weights.Rows / 2)))
}

// drawRow draws a pair by its number of facts.
func (s *stepper) drawRow(rng *rand.Rand) int32 {
	return s.cellRows[rng.IntN(len(s.cellRows))]
}

func (s *stepper) knownCell(row int32, link graph.Link) bool {
	return s.rowLinks[row]&linkBit(link) != 0 &&
		s.spared.Has(graph.Edge{Entity: s.pairFacts[row].Head, Link: link, Answer: s.pairFacts[row].Tail})
}
