package wording

import (
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
)

const born, works = 0, 1

// townsfolk has each person's town of birth and of work in the text, and in the facts those of all but the first two.
// The second has wordings of their own.
func townsfolk() *Rates {
	const people = 20
	var triples, facts []graph.Fact
	phrases := &graph.Names{}
	for person := range int32(people) {
		wordings := [2]string{born: "was born in", works: "has a job in"}
		if person == 1 {
			wordings = [2]string{born: ", born near", works: "took a job outside"}
		}
		for relation, phrase := range wordings {
			town := people + (person+int32(relation))%3
			triples = append(triples, graph.Fact{Head: person, Relation: phrases.Add(phrase), Tail: town})
			if person > 1 {
				facts = append(facts, graph.Fact{Head: person, Relation: int32(relation), Tail: town})
			}
		}
	}
	return Count(graph.New(people+3, triples), phrases, graph.New(people+3, facts), 2)
}

func TestWordsTellTheRelationAndItsDirection(t *testing.T) {
	rates := townsfolk()
	for person := range int32(2) {
		read := func(link graph.Link) Reading {
			return rates.Read(graph.Edge{Query: graph.Query{Entity: person, Link: link}, Answer: 20 + person})
		}
		right, other, backwards := read(graph.Forward(born)), read(graph.Forward(works)), read(graph.Inverse(graph.Forward(born)))
		// Eighteen facts come with the 20 triples that have "born", and with the 19 that have "was".
		if right.Mean <= other.Mean || right.Best < 18.0/(20+3) || right.Best > 18.0/(19+3) || backwards != (Reading{}) {
			t.Errorf("person %d: born %v, works %v, born backwards %v", person, right, other, backwards)
		}
	}
}

func TestAPairReadsTheSameHoweverItIsAsked(t *testing.T) {
	rates, pairs := townsfolk(), 0
	for entity := range int32(rates.Triples.Entities()) {
		for link := range graph.Link(4) {
			q := graph.Query{Entity: entity, Link: link}
			rates.Answers(q, func(answer int32, reading Reading) {
				pairs++
				if e := (graph.Edge{Query: q, Answer: answer}); reading != rates.Read(e) || reading != rates.Read(e.Reverse()) {
					t.Errorf("%v: %v among the answers, %v alone, %v from the other end", e, reading, rates.Read(e), rates.Read(e.Reverse()))
				}
			})
		}
	}
	if want := 4 * 2 * rates.Triples.Len(); pairs != want {
		t.Errorf("visited %d answers, want %d", pairs, want)
	}
}
