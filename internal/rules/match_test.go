package rules

import (
	"slices"
	"testing"
	"time"
)

func TestMatchAgreesWithTryingEveryBinding(t *testing.T) {
	matches := 0
	for seed := range 3000 {
		rng := seeded(seed)
		r, w := randomRule(rng), randomWorld(rng)
		for _, c := range r.Clauses() {
			start := r.NewBinding()
			for number := range start {
				if binds(c.Body, Variable(number)) && rng.IntN(4) == 0 {
					start[number] = rng.Int32N(testEntities)
				}
			}
			var got, want []Binding
			for b := range naiveMatches(r, c.Body, c.Differ, w.Knows) {
				if slices.EqualFunc(start, b, func(given, e int32) bool { return given == Unbound || given == e }) {
					want = append(want, b)
				}
			}
			b, visits := slices.Clone(start), 0
			w.Match(&r, &c, b, func(b Binding) bool { got = append(got, slices.Clone(b)); return true })
			if sortedBindings(got) != sortedBindings(want) {
				t.Fatalf("seed %d, %s from %v: got %v, want %v", seed, spellClause(r, c), start, got, want)
			}
			w.Match(&r, &c, b, func(Binding) bool { visits++; return false })
			if visits != min(1, len(want)) || !slices.Equal(b, start) {
				t.Fatalf("seed %d: stopping gave %d visits, and left %v of %v", seed, visits, b, start)
			}
			matches += len(want)
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were compared", matches)
	}
}

func TestMatchScansARelationOnce(t *testing.T) {
	const entities = 200_000 // a scan for each fact would take minutes
	r := mustParse(t, "a(X, Y) & b(V, W) => c(X, W)")[0]
	c, start := r.Clauses()[0], time.Now()
	w := chainOf(entities).With([]Derivation{{Fact: fact(7, relationB, 9)}})
	matches := 0
	w.Match(&r, &c, r.NewBinding(), func(Binding) bool { matches++; return true })
	if matches != entities-1 || time.Since(start) > 20*time.Second {
		t.Errorf("%d matches in %v", matches, time.Since(start))
	}
}

func TestMatchDoesNotAllocate(t *testing.T) {
	r, w := mustParse(t, "0.5: a(X, Y) & a(Y, Z) => b(X, e0)")[0], chainOf(9)
	c, b := r.Clauses()[0], Binding{3, Unbound, Unbound}
	allocations := testing.AllocsPerRun(10, func() {
		matches := 0
		if w.Match(&r, &c, b, func(Binding) bool { matches++; return true }); matches != 1 {
			t.Fatalf("%d matches", matches)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
