package graph

import (
	"math/rand/v2"
	"slices"
)

// Shuffled is a copy of facts in an order that the seed decides.
func Shuffled(facts []Fact, seed uint64) []Fact {
	facts = append(array[Fact](len(facts))[:0], facts...)
	Shuffle(facts, seed)
	return facts
}

// Shuffle is Shuffled in place.
func Shuffle(facts []Fact, seed uint64) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
}

// HoldOut sets aside count of the distinct facts at random, or as many as it can while every entity and
// relation stays in a fact that is kept. Both results are in random order. It overwrites facts.
func HoldOut(facts []Fact, entities, relations, count int, seed uint64) (kept, held []Fact) {
	Shuffle(facts, seed)
	spare := firstSpare(facts, entities, relations, count)
	if len(spare) < count {
		reordered := matchingLast(facts, entities)
		if more := firstSpare(reordered, entities, relations, count); len(more) > len(spare) {
			facts, spare = reordered, more
		}
	}
	kept = facts[:0]
	for i, f := range facts {
		if len(held) < len(spare) && spare[len(held)] == i {
			held = append(held, f)
		} else {
			kept = append(kept, f)
		}
	}
	return kept, held
}

// firstSpare is the places of the first facts that are not the last of one of their names.
func firstSpare(facts []Fact, entities, relations, count int) (places []int) {
	entityUses, relationUses := array[int32](entities), make([]int32, relations)
	use := func(f Fact, times int32) {
		entityUses[f.Head] += times
		entityUses[f.Tail] += times
		relationUses[f.Relation] += times
	}
	for _, f := range facts {
		use(f, 1)
	}
	for i := 0; i < len(facts) && len(places) < count; i++ {
		f := facts[i]
		if use(f, -1); entityUses[f.Head] > 0 && entityUses[f.Tail] > 0 && relationUses[f.Relation] > 0 {
			places = append(places, i)
		} else {
			use(f, 1)
		}
	}
	return places
}

// matchingLast moves a large matching to the end: facts that share no entity, so that each one kept saves two.
// It pairs off entities with one choice left first (Karp and Sipser), which is optimal on forests.
func matchingLast(facts []Fact, entities int) []Fact {
	g := New(entities, facts)
	matched, choices, matching := make([]bool, entities), make([]int, entities), map[Fact]bool{}
	var forced []int32
	for e := range int32(entities) {
		if choices[e] = g.Degree(e); choices[e] == 1 {
			forced = append(forced, e)
		}
	}
	take := func(e int32) {
		matched[e] = true
		_, neighbours := g.Edges(e)
		for _, n := range neighbours {
			if choices[n]--; choices[n] == 1 {
				forced = append(forced, n)
			}
		}
	}
	match := func(e int32) {
		links, neighbours := g.Edges(e)
		i := slices.IndexFunc(neighbours, func(n int32) bool { return n != e && !matched[n] })
		if i >= 0 && !matched[e] {
			matching[Edge{Query{e, links[i]}, neighbours[i]}.Fact()] = true
			take(e)
			take(neighbours[i])
		}
	}
	for e := range int32(entities) {
		for len(forced) > 0 {
			next := forced[0]
			forced = forced[1:]
			match(next)
		}
		match(e)
	}
	others := slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return matching[f] })
	return append(others, slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return !matching[f] })...)
}
