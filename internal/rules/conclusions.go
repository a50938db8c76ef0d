package rules

import (
	"cmp"
	"iter"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// Conclusions yields the facts, known or not, that the strong mined rules derive for some links. The strongest rule
// goes first, and a fact comes once for each. It ends after work in proportion to the graph.
func (s *Scorer) Conclusions(links []graph.Link) iter.Seq[graph.Fact] {
	return func(yield func(graph.Fact) bool) {
		const workPerEdge = 8
		search, mostWork := newSearch(s), workPerEdge*max(len(s.world.True.Targets), 1<<20)
		for _, number := range s.strongest(links) {
			for index, q := range s.questions(number) {
				search.found = &search.deriving
				answers := search.run(index, q).answers
				for _, answer := range answers {
					if !yield(graph.Edge{Query: q, Answer: answer}.Fact()) {
						return
					}
				}
				if search.walker.Work += len(answers); search.walker.Work > mostWork {
					return
				}
			}
		}
	}
}

// strongest numbers the strong mined rules of the relations whose forward links are given, best first.
func (s *Scorer) strongest(links []graph.Link) (numbers []int32) {
	for _, link := range links {
		relation := graph.RelationOf(link)
		for i := s.mined.Starts[relation]; link == graph.Forward(relation) && i < s.mined.Starts[relation+1]; i++ {
			if s.mined.Weights[i] >= strong {
				numbers = append(numbers, i)
			}
		}
	}
	slices.SortStableFunc(numbers, func(a, b int32) int { return cmp.Compare(s.mined.Weights[b], s.mined.Weights[a]) })
	return numbers
}

// questions yields queries whose answers are all that one mined chain or rule with a constant derives, each with an
// index of that rule alone.
func (s *Scorer) questions(number int32) iter.Seq2[*clauseIndex, graph.Query] {
	return func(yield func(*clauseIndex, graph.Query) bool) {
		rule, alone := s.mined.Rule(int(number)), &relationRules{}
		_, head, _ := rule.plainParts()
		alone.add(&rule, s.voteOf(int32(len(s.rules))+number, &rule), head.Relation)
		forward := graph.Forward(head.Relation)
		for side, link := range []graph.Link{forward, graph.Inverse(forward)} {
			index := &alone.links[side].deriving
			var entities []int32
			if constants := index.byConstant.entries; len(constants) > 0 {
				entities = []int32{constants[0].constant}
			} else if chains := index.chains.children; len(chains) > 0 && link == forward {
				entities = s.starts()[chains[0].link]
			}
			for _, e := range entities {
				if !yield(index, graph.Query{Entity: e, Link: link}) {
					return
				}
			}
		}
	}
}
