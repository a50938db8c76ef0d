package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// everyWalk lists the walks of so many steps from an entity, straight back included, by scanning the facts.
func everyWalk(facts []Fact, start int32, steps int) (walks [][]Edge) {
	if steps == 0 {
		return [][]Edge{nil}
	}
	for _, f := range facts {
		for _, e := range []Edge{f.Edge(), f.Edge().Reverse()} {
			if e.Entity != start {
				continue
			}
			for _, rest := range everyWalk(facts, e.Answer, steps-1) {
				walks = append(walks, append([]Edge{e}, rest...))
			}
		}
	}
	return walks
}

func linksOf(walk []Edge) (links []Link) {
	for _, e := range walk {
		links = append(links, e.Link)
	}
	return links
}

// allowedWalks is the start, links and end of each walk that Walk may draw.
func allowedWalks(facts []Fact, entities int32, steps int) map[string]bool {
	allowed := map[string]bool{}
	for start := range entities {
		for _, walk := range everyWalk(facts, start, steps) {
			end := walk[steps-1].Answer
			ok := end != start
			for i := 1; i < steps; i++ {
				ok = ok && walk[i] != walk[i-1].Reverse()
			}
			if ok {
				allowed[fmt.Sprint(Path{start, linksOf(walk)}, end)] = true
			}
		}
	}
	return allowed
}

func TestWalkNeverTurnsBackOrEndsAtItsStart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, steps := Distinct(someFacts.Draw(t, "facts"), testEntities), rapid.IntRange(1, 3).Draw(t, "steps")
		g, allowed, rng := New(testEntities, facts), allowedWalks(facts, testEntities, steps), rand.New(rand.NewPCG(1, 2))
		for range 30 {
			if path, end, ok := g.Walk(rng, steps, nil); ok && !allowed[fmt.Sprint(path, end)] {
				t.Fatalf("walked %v to %d", path, end)
			}
		}
	})
}

func TestWalkDrawsEveryAllowedWalk(t *testing.T) {
	// A triangle with a doubled side, a loop and a tail, and an entity without facts.
	facts := []Fact{{0, 0, 1}, {1, 0, 2}, {2, 1, 0}, {0, 1, 1}, {2, 0, 2}, {3, 1, 2}}
	g, rng := New(5, facts), rand.New(rand.NewPCG(1, 2))
	for steps := 1; steps <= 3; steps++ {
		drawn := map[string]bool{}
		for range 5000 {
			if path, end, ok := g.Walk(rng, steps, nil); ok {
				drawn[fmt.Sprint(path, end)] = true
			}
		}
		if want := allowedWalks(facts, 5, steps); !maps.Equal(drawn, want) {
			t.Errorf("drew %d walks of %d steps, want %d", len(drawn), steps, len(want))
		}
	}
}

func TestFollowAndWayAgreeWithEveryWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := someFacts.Draw(t, "facts")
		p := Path{rapid.Int32Range(0, testEntities-1).Draw(t, "start"), rapid.SliceOfN(rapid.Int32Range(0, 2*testRelations-1), 1, 3).Draw(t, "links")}
		ways := map[int32][][]Fact{}
		for _, walk := range everyWalk(Distinct(facts, testEntities), p.Start, len(p.Links)) {
			if !slices.Equal(linksOf(walk), p.Links) {
				continue
			}
			var way []Fact
			for _, e := range walk {
				way = append(way, e.Fact())
			}
			end := walk[len(walk)-1].Answer
			ways[end] = append(ways[end], way)
		}
		g := New(testEntities, facts)
		trail := g.Follow(p)
		if want := slices.Sorted(maps.Keys(ways)); !slices.Equal(trail.Ends(), want) {
			t.Fatalf("ends %v, want %v", trail.Ends(), want)
		}
		for end := range int32(testEntities) {
			way := g.Way(p, trail, end)
			if (way != nil || ways[end] != nil) && !slices.ContainsFunc(ways[end], func(w []Fact) bool { return slices.Equal(w, way) }) {
				t.Fatalf("the way to %d is %v, want one of %v", end, way, ways[end])
			}
		}
	})
}
