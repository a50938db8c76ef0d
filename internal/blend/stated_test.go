package blend

import (
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/text/wording"
)

// The first three people were born in the town and the last went there. The facts have the first two.
func TestTheTextStatesOnlyAnswersThatAreMissing(t *testing.T) {
	const town = 4
	var triples []graph.Fact
	phrases := &graph.Names{}
	for person, phrase := range []string{"was born in", "was born in", "was born in", "once went to"} {
		triples = append(triples, graph.Fact{Head: int32(person), Relation: phrases.Add(phrase), Tail: town})
	}
	known := graph.New(town+1, triples[:2])
	j := &Judge{Known: known, Habits: LearnHabits(known, 1), Wording: wording.Count(graph.New(town+1, triples), phrases, known, 1)}
	look := func(person int32) view { return j.look(graph.Query{Entity: person}, make([]float32, town+1)) }

	answered, missing, visitor := look(0).evidence[stated], look(2).evidence[stated], look(3).evidence[stated]
	if answered != 0 || missing <= visitor {
		t.Errorf("got %v with the answer known, %v with it missing, and %v for a visitor", answered, missing, visitor)
	}
	if forgotten := j.forgetting(look(0), triples[0].Edge(), 0).evidence[stated]; forgotten != missing {
		t.Errorf("a known answer, taken for missing, gives %v, and one that is missing %v", forgotten, missing)
	}
}
