package mine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/team"
)

func graphOf(l *graph.List) *graph.Graph { return graph.New(l.Entities.Len(), l.Facts) }

func mineList(t *testing.T, l *graph.List, threads int, opt Options) Result {
	t.Helper()
	pool := kernel.NewPool(threads)
	defer pool.Close()
	result, err := Graph(t.Context(), pool, graphOf(l), l.Relations.Len(), opt)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// texts is the rules without their weights.
func texts(l *graph.List, mined []Mined) (lines []string) {
	for _, m := range mined {
		_, text, _ := strings.Cut(m.Text(rules.Names{Entities: &l.Entities, Relations: &l.Relations}), ": ")
		lines = append(lines, text)
	}
	return lines
}

func people() *graph.List {
	l, random := &graph.List{}, rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		person, town := fmt.Sprint("person", i), random.IntN(30)
		l.Add(person, "born_in", fmt.Sprint("town", town))
		l.Add(person, "nationality", fmt.Sprint("land", town%6))
		l.Add(person, "avoids", fmt.Sprint("land", (town+1+random.IntN(5))%6))
		l.Add(person, "parent", fmt.Sprint("person", i+1))
		l.Add(fmt.Sprint("person", i+1), "child", person)
		switch i % 10 {
		case 0:
			l.Add(person, "plays", "cello")
			l.Add(person, "job", "musician")
		case 1:
			l.Add(person, "plays", "chess")
		}
	}
	for town := range 30 {
		l.Add(fmt.Sprint("town", town), "located_in", fmt.Sprint("land", town%6))
	}
	return l
}

func randomList(seed uint64, entities, facts int) *graph.List {
	l, random := &graph.List{}, rand.New(rand.NewPCG(seed, 0))
	for range facts {
		l.Add(fmt.Sprint("e", random.IntN(entities)), fmt.Sprint("r", random.IntN(3)), fmt.Sprint("e", random.IntN(entities)))
	}
	return l
}

func TestFindsEachKindOfRule(t *testing.T) {
	l := people()
	found := texts(l, mineList(t, l, 1, Options{}).Rules)
	for _, want := range []string{
		"child(Y, X) => parent(X, Y)",
		"born_in(X, A) & located_in(A, Y) => nationality(X, Y)",
		"plays(X, cello) => job(X, musician)",
		"nationality(X, Y) => !avoids(X, Y)",
		"parent(X, Y) => !parent(Y, X)",
	} {
		if !slices.Contains(found, want) {
			t.Errorf("%s is not among\n%s", want, strings.Join(found, "\n"))
		}
	}
	for _, unwanted := range []string{
		"born_in(X, Y) => !job(X, Y)",                // no surprise
		"born_in(X, town0) => nationality(X, land0)", // the chain says it better
	} {
		if slices.Contains(found, unwanted) {
			t.Errorf("found %s", unwanted)
		}
	}
}

func TestNoRuleHoldsByEqualVariables(t *testing.T) {
	l := &graph.List{}
	for i := range 50 {
		l.Add(fmt.Sprint("person", i), "passport", fmt.Sprint("number", i))
		l.Add(fmt.Sprint("person", i), "owns", fmt.Sprint("house", i))
	}
	if found := texts(l, mineList(t, l, 1, Options{MaxLength: 5}).Rules); len(found) > 0 {
		t.Errorf("found %q", found)
	}
}

// chainConfidence is the weight of a chain that draws the given conclusions.
func chainConfidence(holds map[graph.Fact]bool) float64 {
	fromHead, fromTail := map[int32]float64{}, map[int32]float64{}
	for f := range holds {
		fromHead[f.Head]++
		fromTail[f.Tail]++
	}
	var support, groundings float64
	for f, held := range holds {
		say := (min(1, maxSay/fromHead[f.Head]) + min(1, maxSay/fromTail[f.Tail])) / 2
		if groundings += say; held {
			support += say
		}
	}
	return smoothed(support, groundings)
}

func TestEvidenceAgreesWithMatch(t *testing.T) {
	lists := []*graph.List{people()}
	for seed := range uint64(10) {
		lists = append(lists, randomList(seed, 14, 50))
	}
	for i, l := range lists {
		w := rules.World{True: graphOf(l), False: graph.New(l.Entities.Len(), nil)}
		mined := mineList(t, l, 1, Options{MinSupport: 2 - i%2, MinConfidence: 0.01, MaxLength: 1 + (i+2)%5}).Rules
		if len(mined) == 0 || !slices.IsSortedFunc(mined, func(a, b Mined) int { return int(1e6 * (b.Weight - a.Weight)) }) {
			t.Errorf("graph %d: no rules, or not the best first", i)
		}
		for j, m := range mined {
			clause := m.Clauses()[0]
			holds, exampleHolds := map[graph.Fact]bool{}, false
			w.Match(&m.Rule, &clause, m.NewBinding(), func(b rules.Binding) bool {
				f := clause.Head.Ground(b)
				holds[f] = w.True.Has(f.Edge()) != clause.Head.Negated
				exampleHolds = exampleHolds || holds[f] && slices.Equal(b, m.Example)
				return true
			})
			support := 0
			for _, held := range holds {
				if held {
					support++
				}
			}
			weight := smoothed(float64(support), float64(len(holds)))
			if slices.Contains(m.Variables, "Y") && !clause.Head.Negated {
				weight = chainConfidence(holds)
			}
			if m.Support != support || m.Groundings != len(holds) || math.Abs(m.Weight-weight) > 0.001 || !exampleHolds {
				t.Fatalf("graph %d: %s: got %v, %d of %d, example %v (%v); want %v, %d of %d",
					i, texts(l, mined)[j], m.Weight, m.Support, m.Groundings, m.Example, exampleHolds, weight, support, len(holds))
			}
		}
	}
}

func TestSampledCountsAreNearTheFullOnes(t *testing.T) {
	l := randomList(1, 300, 9000)
	pool := kernel.NewPool(1)
	defer pool.Close()
	m := newMiner(t.Context(), pool, graphOf(l), l.Relations.Len(), Options{MinSupport: 2})
	counted := func(work int) chain {
		surveys := []survey{{chains: []chain{{path: path{[5]graph.Link{0, 3}, 2}, relation: 2}}}}
		m.effort.stage = work
		m.measure(surveys)
		return surveys[0].chains[0]
	}
	full, sampled := counted(math.MaxInt), counted(50_000)
	if !full.exact || sampled.exact {
		t.Fatalf("counted %+v, sampled %+v", full.tally, sampled.tally)
	}
	for _, ratio := range []float64{
		float64(sampled.weight / full.weight),
		float64(sampled.support) / float64(full.support),
		float64(sampled.groundings) / float64(full.groundings),
	} {
		if math.Abs(ratio-1) > 0.2 {
			t.Errorf("sampled %+v, counted %+v", sampled.tally, full.tally)
		}
	}
}

func TestThreadsChangeNoRule(t *testing.T) {
	l := people()
	if !reflect.DeepEqual(mineList(t, l, 1, Options{}), mineList(t, l, 8, Options{})) {
		t.Error("1 thread and 8 mine different rules")
	}
}

// onRanks gives each rank's result. A rank may change its context and its options.
func onRanks(t *testing.T, l *graph.List, ranks int, vary func(ctx context.Context, opt *Options) context.Context) ([]Result, []error) {
	g, results, errs := graphOf(l), make([]Result, ranks), make([]error, ranks)
	team.Local(ranks, func(own *team.Team) {
		pool, opt := kernel.NewPool(2), Options{Team: own}
		defer pool.Close()
		ctx := vary(t.Context(), &opt)
		results[own.Rank()], errs[own.Rank()] = Graph(ctx, pool, g, l.Relations.Len(), opt)
	})
	return results, errs
}

func TestRanksChangeNoRule(t *testing.T) {
	const affordable = 3e8 // too little to count in full
	for i, l := range []*graph.List{people(), randomList(1, 60, 400)} {
		for _, confidence := range []float64{0, 0.999} {
			want := mineList(t, l, 1, Options{MinConfidence: confidence, Affordable: affordable})
			for _, ranks := range []int{2, 3, 11} {
				results, errs := onRanks(t, l, ranks, func(ctx context.Context, opt *Options) context.Context {
					opt.MinConfidence, opt.Affordable = confidence, affordable*float64(ranks-opt.Team.Rank())
					return ctx
				})
				for rank, got := range results {
					if errs[rank] != nil || !reflect.DeepEqual(got.Rules, want.Rules) || got.Why != want.Why {
						t.Errorf("graph %d, rank %d of %d: %d rules (%s, %v), want %d (%s)",
							i, rank, ranks, len(got.Rules), got.Why, errs[rank], len(want.Rules), want.Why)
					}
				}
			}
		}
	}
}

// countdown is a context that ends once it has been asked so often.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestAContextThatEndsOnOneRankEndsAll(t *testing.T) {
	run := func(asks int64) (left int64, errs []error) {
		ending := &countdown{Context: t.Context()}
		ending.left.Store(asks)
		_, errs = onRanks(t, people(), 3, func(ctx context.Context, opt *Options) context.Context {
			if opt.Team.Rank() == 1 {
				return ending
			}
			return ctx
		})
		return ending.left.Load(), errs
	}
	left, _ := run(math.MaxInt64)
	for early, all := int64(1), math.MaxInt64-left; early < 2*all; early *= 2 {
		_, errs := run(max(all-early, 0))
		for rank, err := range errs {
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("ending %d asks early gives rank %d the error %v", early, rank, err)
			}
		}
	}
}

func TestASampleOfALargeGraphStandsForAllOfIt(t *testing.T) {
	l, random := &graph.List{}, rand.New(rand.NewPCG(1, 1))
	const people = 20_000
	for i := range people {
		person, friend := fmt.Sprint(i), fmt.Sprint(random.IntN(people))
		if l.Add(person, "knows", friend); i%5 < 3 {
			l.Add(friend, "likes", person)
		}
	}
	pool, g := kernel.NewPool(1), graphOf(l)
	defer pool.Close()
	m := newMiner(t.Context(), pool, g, 2, Options{MaxLength: 1}.withDefaults(g))
	if m.sample = newSample(g, 2, 4000, 0); len(m.facts[0]) > 2200 || len(m.starts[0]) > 2200 {
		t.Fatalf("sampled %d facts and %d starts of a relation", len(m.facts[0]), len(m.starts[0]))
	}
	chains, _ := m.mineChains()
	mined := append(chains, m.exclusions()...)
	for text, want := range map[string]Mined{
		"knows(Y, X) => likes(X, Y)":  {Weight: 0.6, Support: 0.6 * people, Groundings: people},
		"knows(X, Y) => !knows(Y, X)": {Weight: 1, Support: people, Groundings: people},
	} {
		i := slices.Index(texts(l, mined), text)
		if i < 0 {
			t.Fatalf("%s is not among %q", text, texts(l, mined))
		}
		got := mined[i]
		for _, ratio := range []float64{got.Weight / want.Weight, float64(got.Support) / float64(want.Support), float64(got.Groundings) / float64(want.Groundings)} {
			if math.Abs(ratio-1) > 0.07 {
				t.Errorf("%s: %v, %d of %d", text, got.Weight, got.Support, got.Groundings)
			}
		}
	}
}

func TestOnlyAStrongChainMayPassThroughAHub(t *testing.T) {
	l := &graph.List{}
	for i := range 3000 {
		person, town := fmt.Sprint("person", i), i%300
		land := fmt.Sprint("land", max(town-290, 0))
		l.Add(person, "born_in", fmt.Sprint("town", town))
		l.Add(person, "nationality", land)
		l.Add(fmt.Sprint("town", town), "located_in", land)
		if i%10 == 0 {
			l.Add(person, "knows", fmt.Sprint("person", (i+7)%3000))
		}
	}
	pool, g := kernel.NewPool(1), graphOf(l)
	defer pool.Close()
	const strong, weak = "born_in(X, A) & located_in(A, Y) => nationality(X, Y)", "nationality(X, A) & nationality(Y, A) => knows(X, Y)"
	for limit, wantsWeak := range map[int]bool{1 << 20: true, 1000: false} {
		m := newMiner(t.Context(), pool, g, l.Relations.Len(), Options{MaxLength: 2, MinConfidence: 1e-6}.withDefaults(g))
		m.effort = effort{stage: 1e7, start: limit}
		mined, _ := m.mineChains()
		found := texts(l, mined)
		if i := slices.Index(found, strong); i < 0 || mined[i].Weight < 0.99 || mined[i].Support != 3000 || slices.Contains(found, weak) != wantsWeak {
			t.Errorf("with %d work for a start, found %q", limit, found)
		}
	}
}

func TestAChainMayEndInAHugeHub(t *testing.T) {
	l := &graph.List{}
	for i := range 2 * maxHalves {
		l.Add(fmt.Sprint("town", i), "located_in", "land")
		if i%200 == 0 {
			l.Add(fmt.Sprint("person", i), "born_in", fmt.Sprint("town", i))
			l.Add(fmt.Sprint("person", i), "nationality", "land")
		}
	}
	pool, g := kernel.NewPool(1), graphOf(l)
	defer pool.Close()
	m := newMiner(t.Context(), pool, g, l.Relations.Len(), Options{MaxLength: 3}.withDefaults(g))
	m.effort.stage = 1e7
	if mined, _ := m.mineChains(); !slices.Contains(texts(l, mined), "born_in(X, A) & located_in(A, Y) => nationality(X, Y)") {
		t.Errorf("found %q", texts(l, mined))
	}
}

func TestFewerPropertiesKeepTheBestSupportedRules(t *testing.T) {
	l, pool := people(), kernel.NewPool(1)
	defer pool.Close()
	g := graphOf(l)
	constants := func(support, most int) []Mined {
		m := newMiner(t.Context(), pool, g, l.Relations.Len(), Options{MinSupport: support}.withDefaults(g))
		return m.constants(nil, most)
	}
	const most = 15 // the six lands by two relations, and cello, chess and musician
	least := leastAnswers(g, 3, most)
	if got := len(newProperties(g, nil, least).queries); got != most {
		t.Fatalf("%d properties have %d holders or more", got, least)
	}
	few := constants(3, most)
	if len(few) == 0 || len(few) >= len(constants(3, math.MaxInt)) || !reflect.DeepEqual(few, constants(least, math.MaxInt)) {
		t.Errorf("these are not the rules with a support of %d: %q", least, texts(l, few))
	}
}

func TestNothingMinedNamesTheThreshold(t *testing.T) {
	one := &graph.List{}
	one.Add("a", "r", "b")
	for _, c := range []struct {
		list *graph.List
		opt  Options
		want string
	}{
		{people(), Options{MinSupport: 1000}, "--min-support"},
		{people(), Options{MinConfidence: 0.999}, "--min-confidence"},
		{one, Options{MinSupport: 1}, "--min-support"},
		{&graph.List{}, Options{}, "--min-support"},
	} {
		if result := mineList(t, c.list, 1, c.opt); len(result.Rules) > 0 || !strings.Contains(result.Why, c.want) {
			t.Errorf("%+v: %d rules, because %q; want none, because of %s", c.opt, len(result.Rules), result.Why, c.want)
		}
	}
}

func TestStopsOnBadOptionsAndWhenCancelled(t *testing.T) {
	l, pool := people(), kernel.NewPool(1)
	defer pool.Close()
	for flag, opt := range map[string]Options{"--min-support": {MinSupport: -1}, "--min-confidence": {MinConfidence: math.NaN()}, "--max-length": {MaxLength: 6}} {
		if _, err := Graph(t.Context(), pool, graphOf(l), l.Relations.Len(), opt); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%+v gives the error %v", opt, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Graph(ctx, pool, graphOf(l), l.Relations.Len(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}
