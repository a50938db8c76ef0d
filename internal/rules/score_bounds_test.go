package rules_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// minedShapes draws chains and rules with a constant, half of them weak.
func minedShapes(random *rand.Rand) (all []rules.Rule) {
	x, y, z := rules.Variable(0), rules.Variable(1), rules.Variable(2)
	atom := func(a, b rules.Term) rules.Formula {
		if random.IntN(2) == 0 {
			a, b = b, a
		}
		return holding(a, random.Int32N(scoredRelations), b)
	}
	constant := func() rules.Term { return rules.Term(random.IntN(scoredEntities)) }
	for i := range 8 {
		weight := float64(1+random.IntN(9)) / float64(10+90*(i/4))
		all = append(all, []rules.Rule{
			weighted(weight, 2, atom(x, y), atom(x, y)), weighted(weight, 3, atom(x, z), atom(x, y), atom(y, z)),
			weighted(weight, 1, atom(x, constant()), atom(x, constant())), weighted(weight, 2, atom(x, constant()), atom(x, y)),
		}[i%4])
	}
	return all
}

func boundedScorer(given, mined []rules.Rule, w rules.World) *rules.Scorer {
	s := rules.NewScorer(given, rules.NewTable(mined, scoredRelations), w, scoredRelations)
	s.Bounded = true
	return s
}

func TestBroadRulesSayTheSameOfWantedAnswers(t *testing.T) {
	broad := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, all := scoredWorld(random), minedShapes(random)
		full, bounded := rules.NewScorer(nil, rules.NewTable(all, scoredRelations), w, scoredRelations), boundedScorer(nil, all, w)
		for i := range int32(scoredEntities * 2 * scoredRelations) {
			q, wanted := graph.Query{Entity: i % scoredEntities, Link: i / scoredEntities}, []int32{1, 2, 5, 8}
			votes := func(s *rules.Scorer) map[int32][]int {
				votes := map[int32][]int{}
				for hit := range s.Hits(q, wanted) {
					if hit.Broad {
						broad++
					}
					for _, answer := range hit.Answers {
						if slices.Contains(wanted, answer) {
							votes[answer] = append(votes[answer], hit.Rule)
						}
					}
				}
				return votes
			}
			if got, want := votes(bounded), votes(full); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: %v has the votes %v, want %v", seed, q, got, want)
			}
		}
	}
	if broad == 0 {
		t.Error("no rule was broad")
	}
}

func TestOnlyWeakMinedChainsStopAtAHub(t *testing.T) {
	const entities, hub = 5000, 1
	facts := []graph.Fact{{Head: 0, Relation: 0, Tail: hub}}
	for e := int32(2); e < entities; e++ {
		facts = append(facts, graph.Fact{Head: hub, Relation: 1, Tail: e})
	}
	w := rules.World{True: graph.New(entities, facts), False: graph.New(entities, nil)}
	x, y, z := rules.Variable(0), rules.Variable(1), rules.Variable(2)
	chain := func(weight float64) []rules.Rule {
		return []rules.Rule{weighted(weight, 3, holding(x, 2, z), holding(x, 0, y), holding(y, 1, z))}
	}
	derives := func(s *rules.Scorer) bool {
		_, ok := s.Explain(graph.Fact{Head: 0, Relation: 2, Tail: entities - 1})
		return ok
	}
	weak, strong, given := derives(boundedScorer(nil, chain(0.01), w)), derives(boundedScorer(nil, chain(0.5), w)), derives(boundedScorer(chain(0.01), nil, w))
	if weak || !strong || !given {
		t.Errorf("a weak chain passes: %v, a strong one: %v, a given one: %v", weak, strong, given)
	}
}

func TestConclusionsAgreeWithMatch(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, all := scoredWorld(random), minedShapes(random)
		want, last := derivers(all[:4], w), 1.0
		maps.DeleteFunc(want, func(f graph.Fact, _ []float64) bool { return f.Relation == 1 })
		seen := map[graph.Fact]bool{}
		for f := range boundedScorer(nil, all, w).Conclusions([]graph.Link{0, 1, 4, 5}) {
			if len(want[f]) == 0 || !seen[f] && slices.Max(want[f]) > last {
				t.Fatalf("seed %d: %v has rules of weights %v, after one of %v", seed, f, want[f], last)
			}
			if !seen[f] {
				seen[f], last = true, slices.Max(want[f])
			}
		}
		if len(seen) != len(want) {
			t.Fatalf("seed %d: %d conclusions, want %d", seed, len(seen), len(want))
		}
	}
}
