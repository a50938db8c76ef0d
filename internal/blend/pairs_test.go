package blend

import (
	"math"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
)

// slowHint counts afresh in the graph without the fact.
func slowHint(known *graph.Graph, f graph.Fact) float64 {
	g := graph.New(entities, slices.DeleteFunc(known.Facts(), func(other graph.Fact) bool { return other == f }))
	sum, count := float32(0), float32(0)
	for link := range graph.Link(2 * relations) {
		if !g.Has(graph.Edge{Entity: f.Head, Link: link, Answer: f.Tail}) {
			continue
		}
		var pairs, both float32
		for entity := range int32(entities) {
			for _, answer := range g.Answers(graph.Query{Entity: entity, Link: link}) {
				if pairs++; g.Has(graph.Fact{Head: entity, Relation: f.Relation, Tail: answer}.Edge()) {
					both++
				}
			}
		}
		sum, count = sum+both/(pairs+pairDoubt), count+1
	}
	return strength(sum / (count + 1))
}

func TestAHintIsCountedAsIfTheFactWereMissing(t *testing.T) {
	j := randomJudge(t)
	for _, facts := range [][]graph.Fact{j.Known.Facts(), everyFact()} {
		hinted := 0
		for _, f := range graph.Shuffled(facts, 2)[:200] {
			// A fact's own reverse would have it on both sides of the count.
			if j.Known.Has(f.Edge()) && j.Known.Has(graph.Fact{Head: f.Tail, Relation: f.Relation, Tail: f.Head}.Edge()) {
				continue
			}
			got, want := j.hint(f.Edge()), slowHint(j.Known, f)
			if math.Abs(got-want) > 1e-4 || got != j.hint(f.Edge().Reverse()) {
				t.Fatalf("%v has hint %v, and %v from its tail; want %v", f, got, j.hint(f.Edge().Reverse()), want)
			}
			if got > 1e-4 {
				hinted++
			}
		}
		if hinted < 10 {
			t.Errorf("only %d facts have a hint", hinted)
		}
	}
}
