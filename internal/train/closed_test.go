package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

func (s *stepper) slowSkipGram() (total float64) {
	if s.skipGram == nil {
		return 0
	}
	t := s.skipGram.term
	for _, c := range t.cases {
		score := func(word int32) float64 {
			return float64(kernel.Dot.Score(s.entities.weights.Row(int(c.left)), t.candidates.weights.Row(int(word))))
		}
		sum := 0.0
		for word := range int32(t.candidates.weights.Rows) {
			sum += math.Exp(score(word))
		}
		for _, word := range t.own[c.start:c.end] {
			total += s.skipGram.Weight * (math.Log(sum) - score(word))
		}
	}
	return total
}

func TestGradientsOfAClosedWorldWithSkipGram(t *testing.T) {
	s, rng := newStepper(Settings{Model: "complex", Loss: Logistic, Samples: 5, Dim: 5, Batch: 24, N3: 0.05}, Hardware{Pool: newPool(t)}, 12, 2), rand.New(rand.NewPCG(2, 2))
	s.closed = &closedWorld{Usage: []int{40, 1, 1, 9, 1, 1, 1, 3, 1, 1, 1, 1}}
	s.learnProse(Prose{Words: []int32{0, 1, 2, 3, Break, 4, 5, 1, Break, 7}, Weight: 0.7})
	kernel.Fill(s.skipGram.kept, 1)
	for _, table := range append(s.tables(), s.skipGram.term.candidates) {
		for i := range table.weights.Data {
			table.weights.Data[i] = float32(rng.IntN(129)-64) / 64
		}
	}
	s.learn(randomGraph(12, 2, 20))
	s.relationTerm = &term{}
	s.pose(s.batch(0, 0), rng)
	if !slices.ContainsFunc(s.entityTerm.cases, func(c question) bool { return c.answers == 0 }) || len(s.skipGram.term.cases) == 0 {
		t.Fatal("the batch lacks a query without answers, or a place in the corpus")
	}
	for _, c := range s.skipGram.term.cases {
		if c.left == 4 && !slices.Equal(s.skipGram.term.own[c.start:c.end], []int32{5, 1}) {
			t.Errorf("the context of 4 is %v, which is not the rest of its sentence", s.skipGram.term.own[c.start:c.end])
		}
	}
	checkGradients(t, s)
}

// With so small a sample, it takes the rivals to keep every false fact down.
func TestAClosedWorldSeparatesFactsFromAllElse(t *testing.T) {
	const entities, relations = 200, 2
	g, pool := randomGraph(entities, relations, 300), newPool(t)
	s := Settings{Model: "complex", Loss: Logistic, Samples: 8, Dim: 16, Batch: 50, Optimizer: Adagrad, Rate: 0.3, Epochs: 150}
	trainer := New(s, Data{Relations: relations, Learn: g, Known: g, Check: graph.New(entities, nil), Closed: &Closed{slices.Repeat([]int{1}, entities)}}, Hardware{Pool: pool})
	if err := trainer.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	model, _ := trainer.Models()
	scores, wrong := kernel.NewMatrix(1, entities), 0
	for _, group := range trainer.appendEveryQuery(nil) {
		model.Score(pool, scores, []graph.Query{group.Query})
		for answer, score := range scores.Row(0) {
			if score+trainer.LogisticOffset() > 0 != g.Has(graph.Edge{Query: group.Query, Answer: int32(answer)}) {
				wrong++
			}
		}
	}
	if wrong > g.Len()/50 {
		t.Errorf("%d of %d cells are on the wrong side of one half", wrong, entities*entities*relations)
	}
}
