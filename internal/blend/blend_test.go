package blend

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
)

const entities, relations = 70, 30

func everyFact() (facts []graph.Fact) {
	for i := range int32(entities * relations * entities) {
		facts = append(facts, graph.Fact{Head: i % entities, Relation: i / entities % relations, Tail: i / entities / relations})
	}
	return facts
}

// randomJudge has random weights and facts. Only relation 0 has loops.
func randomJudge(t *testing.T) *Judge {
	rng := rand.New(rand.NewPCG(1, 1))
	model := &embed.Model{Operator: embed.Multiply, Entities: kernel.NewMatrix(entities, 8), Links: kernel.NewMatrix(2*relations, 8)}
	for _, table := range []kernel.Matrix{model.Entities, model.Links} {
		for i := range table.Data {
			table.Data[i] = float32(rng.NormFloat64() * 0.7)
		}
	}
	facts := slices.DeleteFunc(graph.Shuffled(everyFact(), 1)[:1500], func(f graph.Fact) bool { return f.Head == f.Tail })
	known, pool := graph.New(entities, append(facts, graph.Fact{})), kernel.NewPool(0)
	t.Cleanup(pool.Close)
	return &Judge{Ranker: &rank.Ranker{Pool: pool, Scorer: model}, Known: known, Habits: LearnHabits(known, relations), Odds: priorOdds}
}

func search(count int, queryWork float64) Search {
	s := Search{Count: count, QueryWork: queryWork, Observe: func(int, int) {}}
	for link := range graph.Link(2 * relations) {
		s.Links = append(s.Links, link)
	}
	return s
}

func TestCostlyQueriesArePrunedAndTheListKept(t *testing.T) {
	j, pruned, asked := randomJudge(t), search(20, leastWork/1000), 0
	j.Odds.Side = evidence{logShare: 1, room: 4, emptyRoom: 4} // pruning supposes that room matters, as it does in real graphs
	pruned.Observe = func(soFar, _ int) { asked = soFar }
	want, _, _ := j.Complete(t.Context(), search(20, 1))
	got, inTime, err := j.Complete(t.Context(), pruned)
	if err != nil || !inTime || asked == 2*relations*entities || len(got) != 20 || newcomers(want, got) > 0 {
		t.Errorf("after %d queries, %d of 20 facts differ: %v", asked, newcomers(want, got), err)
	}
}

func TestAPassedDeadlineStillGivesAList(t *testing.T) {
	late := search(20, 1)
	late.Deadline, late.Observe = time.Now(), func(int, int) { t.Error("the search went on") }
	if got, inTime, err := randomJudge(t).Complete(t.Context(), late); err != nil || inTime || len(got) != 20 {
		t.Errorf("%d facts, in time: %v, %v", len(got), inTime, err)
	}
}

func TestCompleteMatchesJudgingEveryFact(t *testing.T) {
	j, facts := randomJudge(t), everyFact()
	j.Odds.Both[3] = 2 // so that some facts make the list by their hint alone
	verdicts, err := j.Verdicts(t.Context(), facts)
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	for i, f := range facts {
		if !j.Known.Has(f.Edge()) && (f.Head != f.Tail || f.Relation == 0) {
			want = append(want, verdicts[i].Probability)
		}
	}
	slices.SortFunc(want, func(a, b float64) int { return cmp.Compare(b, a) })
	for _, count := range []int{1, 100, 5000, 2 * len(facts)} {
		found, _, err := j.Complete(t.Context(), search(count, 1))
		if err != nil || len(found) != min(count, len(want)) {
			t.Fatalf("top %d: %d facts, %v", count, len(found), err)
		}
		for i, f := range found {
			if got := Probability(f.LogOdds); math.Abs(got/want[i]-1) > 1e-5 {
				t.Fatalf("top %d: place %d has probability %v, want %v", count, i, got, want[i])
			}
		}
	}
}

func TestCertainConclusionsCountAsKnownAnswers(t *testing.T) {
	told, deriving := randomJudge(t), randomJudge(t)
	told.Habits.Companions, deriving.Habits.Companions = nil, nil
	q := graph.Query{Entity: 1, Link: graph.Forward(2)}
	var facts []graph.Fact
	var derivations []rules.Derivation
	for answer := range int32(entities) {
		f := graph.Edge{Query: q, Answer: answer}.Fact()
		if facts = append(facts, f); answer%10 == 0 && !told.Known.Has(f.Edge()) {
			told.Known = told.Known.With([]graph.Fact{f})
			derivations = append(derivations, rules.Derivation{Fact: f, Confidence: 1})
		}
	}
	world := rules.World{True: told.Known, False: graph.New(entities, nil)}
	deriving.Logic = &Logic{World: world, Settled: world, Constraints: rules.NewConstraints(nil), Derived: NewDerived(entities, derivations)}
	want, _ := told.Verdicts(t.Context(), facts)
	if got, err := deriving.Verdicts(t.Context(), facts); err != nil || len(derivations) == 0 || !slices.Equal(got, want) {
		t.Errorf("with %d facts derived and not given: %v, want %v; %v", len(derivations), got, want, err)
	}
}

func TestOpeningsHaveTheRoomThatAQueryIsJudgedBy(t *testing.T) {
	j, seen := randomJudge(t), map[graph.Query]bool{}
	j.Habits.eachOpening(j.Known, func(q graph.Query, room float64) {
		if want := j.Habits.RoomOf(j.Known, q, len(j.Known.Answers(q))); seen[q] || room != want {
			t.Fatalf("%v has room %v, want %v; repeated: %v", q, room, want, seen[q])
		}
		seen[q] = true
	})
	for q := range j.Known.Queries() {
		if !seen[q] {
			t.Fatalf("%v is no opening", q)
		}
	}
}

func TestRegressionSeesThroughTrueFactsThatAreNotMarked(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(2, 2)), regression{seen: 0.4, prior: []float64{0, 1}}
	for range 40000 {
		x := 2 * rng.NormFloat64()
		r.examples = append(r.examples, example{[]float64{1, x}, 1, rng.Float64() < r.seen*Probability(2*x-1)})
	}
	if got := r.fit(1); math.Abs(got[0]+1) > 0.15 || math.Abs(got[1]-2) > 0.15 {
		t.Errorf("weights %v, want -1 and 2", got)
	}
	for _, e := range r.examples {
		e.evidence[1] *= -1
	}
	if got := r.fit(1); got[1] != leastWeight {
		t.Errorf("a weight that must rise is %v", got[1])
	}
}

func TestWeightedSamplesCountEachItemOnceOnAverage(t *testing.T) {
	const draws = 20000
	scores, rng := make([]float32, 130), rand.New(rand.NewPCG(3, 3))
	for i := range scores {
		scores[i] = float32(i % 3)
	}
	byScore, thinned := make([]float64, len(scores)), make([]float64, len(scores))
	for range draws {
		for _, drawn := range rank.Whole(scores).Draw(40, rng) {
			byScore[drawn.Item] += float64(drawn.Score) / draws
		}
		items, weights := thin(40, rng, func(visit func(int, float64)) {
			for i, score := range scores {
				visit(i, 1+float64(score))
			}
		})
		for k, item := range items {
			thinned[item] += weights[k] / draws
		}
	}
	for i := range scores {
		if math.Abs(byScore[i]-1) > 0.1 || math.Abs(thinned[i]-1) > 0.1 {
			t.Errorf("item %d counts %.2f and %.2f times", i, byScore[i], thinned[i])
		}
	}
}

func TestALargeGraphsSearchFollowsHunches(t *testing.T) {
	j, large, asked := randomJudge(t), search(20, mostLargeWork/300), 0
	j.Odds.Side = evidence{logShare: 1} // so room is no guide
	want, _, _ := j.Complete(t.Context(), search(20, 1))
	large.LargeFrom, large.Observe = 1, func(soFar, _ int) { asked = max(asked, soFar) }
	blind, _, _ := j.Complete(t.Context(), large)
	hunches := j.Known.Facts()
	for _, f := range want {
		hunches = append(hunches, f.Fact)
	}
	large.Hunches = slices.Values(hunches)
	got, _, err := j.Complete(t.Context(), large)
	if missed := newcomers(want, got); err != nil || len(got) != 20 || missed > 2 || newcomers(want, blind) < 10 || asked > relations*entities {
		t.Errorf("after %d queries it misses %d of 20, and %d without hunches: %v", asked, missed, newcomers(want, blind), err)
	}
}
