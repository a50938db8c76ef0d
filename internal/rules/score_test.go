package rules_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
)

const scoredEntities, scoredRelations = 9, 3

func scoredWorld(random *rand.Rand) rules.World {
	sample := func(count int) *graph.Graph {
		facts := make([]graph.Fact, count)
		for i := range facts {
			facts[i] = graph.Fact{Head: random.Int32N(scoredEntities), Relation: random.Int32N(scoredRelations), Tail: random.Int32N(scoredEntities)}
		}
		return graph.New(scoredEntities, facts)
	}
	return rules.World{True: sample(10 + random.IntN(60)), False: sample(0)}
}

func holding(head rules.Term, relation int32, tail rules.Term) rules.Formula {
	return rules.Formula{Atom: rules.Atom{Head: head, Relation: relation, Tail: tail}}
}

func weighted(weight float64, variables int, conclusion rules.Formula, body ...rules.Formula) rules.Rule {
	premise := body[0]
	if len(body) > 1 {
		premise = rules.Formula{Op: rules.And, Parts: body}
	}
	formula := rules.Formula{Op: rules.Implies, Parts: []rules.Formula{premise, conclusion}}
	return rules.Rule{Formula: formula, Weight: weight, Certain: weight == 1, Variables: []string{"A", "B", "C", "D", "E", "F", "G"}[:variables]}
}

func denied(f rules.Formula) rules.Formula {
	return rules.Formula{Op: rules.Not, Parts: []rules.Formula{f}}
}

// anyShapeOfRule draws chains and rules with constants, and shapes that just miss being either.
func anyShapeOfRule(random *rand.Rand) rules.Rule {
	atom := func(a, b rules.Term) rules.Formula {
		if random.IntN(2) == 0 {
			a, b = b, a
		}
		return holding(a, random.Int32N(scoredRelations), b)
	}
	constant := func() rules.Term { return rules.Term(random.IntN(scoredEntities)) }
	x, weight, length := rules.Variable(0), float64(1+random.IntN(10))/10, 1+random.IntN(6)
	var body []rules.Formula
	for i := range length {
		body = append(body, atom(rules.Variable(i), rules.Variable(i+1)))
	}
	random.Shuffle(length, func(i, j int) { body[i], body[j] = body[j], body[i] })
	switch random.IntN(10) {
	case 0, 1:
		return weighted(weight, 1, atom(x, constant()), atom(x, constant()))
	case 2:
		return weighted(weight, 2, atom(x, constant()), atom(x, rules.Variable(1)))
	case 3:
		return weighted(weight, 1, atom(x, constant()), atom(x, x))
	case 4:
		return weighted(weight, length+1, atom(x, []rules.Term{x, constant(), rules.Variable(1)}[random.IntN(3)]), body...)
	case 5:
		return weighted(weight, length+1, atom(x, rules.Variable(length)), append(body, atom(x, rules.Variable(1)))...)
	}
	return weighted(weight, length+1, atom(x, rules.Variable(length)), body...)
}

func everyScore(s *rules.Scorer, threads int) map[graph.Edge]float32 {
	var queries []graph.Query
	for e := range int32(scoredEntities) {
		for l := range graph.Link(2 * scoredRelations) {
			queries = append(queries, graph.Query{Entity: e, Link: l})
		}
	}
	pool, dst := kernel.NewPool(threads), kernel.NewMatrix(len(queries), s.Candidates())
	defer pool.Close()
	s.Score(pool, dst, queries)
	scores := map[graph.Edge]float32{}
	for i, q := range queries {
		for answer, score := range dst.Row(i) {
			scores[graph.Edge{Query: q, Answer: int32(answer)}] = score
		}
	}
	return scores
}

// derivers lists the weights of the rules that derive each fact, by the general join alone.
func derivers(all []rules.Rule, w rules.World) map[graph.Fact][]float64 {
	weights := map[graph.Fact][]float64{}
	for _, r := range all {
		derived := map[graph.Fact]bool{}
		for _, c := range r.Clauses() {
			w.Match(&r, &c, r.NewBinding(), func(b rules.Binding) bool {
				derived[c.Head.Ground(b)] = true
				return true
			})
		}
		for f := range derived {
			weights[f] = append(weights[f], r.Weight)
		}
	}
	return weights
}

func TestScorerAgreesWithMatch(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, all := scoredWorld(random), make([]rules.Rule, 1+random.IntN(12))
		for i := range all {
			all[i] = anyShapeOfRule(random)
		}
		scorer, want := rules.NewScorer(all, nil, w, scoredRelations), derivers(all, w)
		scores := everyScore(scorer, 1)
		for edge, score := range scores {
			weights := want[edge.Fact()]
			best := slices.Max(append(weights, 0))
			alone := min(float32(best), math.Nextafter32(1, 0))
			if score >= 1 || score < alone || score != scores[edge.Reverse()] || best < 1 && (len(weights) > 1) != (score > alone) {
				t.Fatalf("seed %d: %v scores %v, with rules of weights %v", seed, edge, score, weights)
			}
			d, explained := scorer.Explain(edge.Fact())
			if explained != (best > 0) || explained && (d.Fact != edge.Fact() || d.Confidence != best || all[d.Rule].Weight != best || len(d.Premises) == 0) {
				t.Fatalf("seed %d: %v is explained by %+v, with rules of weights %v", seed, edge, d, weights)
			}
			for _, premise := range d.Premises {
				if !w.True.Has(premise.Edge()) {
					t.Fatalf("seed %d: %v is explained by the unknown %v", seed, edge, premise)
				}
			}
		}
	}
}

func TestScorerLowersWhatRulesDeny(t *testing.T) {
	x, y := rules.Variable(0), rules.Variable(1)
	facts := []graph.Fact{{Head: 0, Relation: 0, Tail: 1}, {Head: 0, Relation: 0, Tail: 2}, {Head: 2, Relation: 1, Tail: 0}, {Head: 3, Relation: 1, Tail: 0}}
	w := rules.World{True: graph.New(scoredEntities, facts), False: graph.New(scoredEntities, nil)}
	scorer := rules.NewScorer([]rules.Rule{
		weighted(0.5, 2, holding(x, 2, y), holding(x, 0, y)),
		weighted(0.75, 2, denied(holding(x, 2, y)), holding(y, 1, x)),
	}, nil, w, scoredRelations)
	scores := everyScore(scorer, 1)
	for tail, want := range []float32{0, 0.5, 0.125, 0} {
		edge := graph.Fact{Head: 0, Relation: 2, Tail: int32(tail)}.Edge()
		if scores[edge] != want || scores[edge.Reverse()] != want {
			t.Errorf("tail %d scores %v and %v, want %v", tail, scores[edge], scores[edge.Reverse()], want)
		}
	}
	if d, ok := scorer.Explain(graph.Fact{Head: 0, Relation: 2, Tail: 3}); ok {
		t.Errorf("a denial explains a fact: %+v", d)
	}
}

func TestScorerServesSeveralPoolsAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	w, all := scoredWorld(random), make([]rules.Rule, 40)
	for i := range all {
		all[i] = anyShapeOfRule(random)
	}
	want, shared := everyScore(rules.NewScorer(all, nil, w, scoredRelations), 1), rules.NewScorer(all, nil, w, scoredRelations)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if !reflect.DeepEqual(everyScore(shared, 2), want) {
				t.Error("the scores differ from those of one thread")
			}
		})
	}
	group.Wait()
}

func TestScorerDeniesEveryEntityForAFreeVariable(t *testing.T) {
	x, y, z := rules.Variable(0), rules.Variable(1), rules.Variable(2)
	facts := []graph.Fact{{Head: 0, Relation: 0, Tail: 1}, {Head: 0, Relation: 0, Tail: 2}, {Head: 0, Relation: 1, Tail: 2}}
	w := rules.World{True: graph.New(scoredEntities, facts), False: graph.New(scoredEntities, nil)}
	scores := everyScore(rules.NewScorer([]rules.Rule{
		weighted(0.5, 2, holding(x, 2, y), holding(x, 0, y)),
		weighted(0.5, 3, denied(holding(x, 2, z)), holding(x, 1, y)),
	}, nil, w, scoredRelations), 1)
	for tail, want := range []float32{0, 0.25, 0.5} {
		edge := graph.Fact{Head: 0, Relation: 2, Tail: int32(tail)}.Edge()
		if scores[edge] != want || scores[edge.Reverse()] != want {
			t.Errorf("tail %d scores %v and %v, want %v", tail, scores[edge], scores[edge.Reverse()], want)
		}
	}
}
