package graph

import "slices"

// New indexes facts over the given number of entities. A repeated fact counts once. It takes next to no memory beyond
// the graph's own.
func New(entities int, facts []Fact) *Graph {
	g := &Graph{array[int64](entities + 1), array[Link](2 * len(facts)), array[int32](2 * len(facts))}
	if len(facts) == 0 {
		return g // whose pages stay untouched
	}
	for _, f := range facts {
		g.Starts[f.Head]++
		g.Starts[f.Tail]++
	}
	for e := range entities {
		g.Starts[e+1] += g.Starts[e]
	}
	// Each entity's edges are filled in from their end, which leaves its start.
	var places [2 * block]int64
	for some := range slices.Chunk(facts, block) {
		for i, f := range some {
			g.Starts[f.Head]--
			places[2*i] = g.Starts[f.Head]
			g.Starts[f.Tail]--
			places[2*i+1] = g.Starts[f.Tail]
		}
		for i, f := range some {
			out, in := places[2*i], places[2*i+1]
			g.Links[out], g.Targets[out] = Forward(f.Relation), f.Tail
			g.Links[in], g.Targets[in] = Inverse(Forward(f.Relation)), f.Head
		}
	}
	g.sortEdges()
	return g
}

// sortEdges orders each entity's edges, and closes the gaps that repeats leave.
func (g *Graph) sortEdges() {
	var keys []uint64
	size := 0
	for e := range int32(g.Entities()) {
		links, targets := g.Edges(e)
		keys, g.Starts[e] = keys[:0], int64(size)
		for i, link := range links {
			keys = append(keys, key(link, targets[i]))
		}
		slices.Sort(keys)
		for _, k := range slices.Compact(keys) {
			g.Links[size], g.Targets[size] = Link(k>>32), int32(k)
			size++
		}
	}
	g.Starts[g.Entities()], g.Links, g.Targets = int64(size), g.Links[:size], g.Targets[:size]
}

// key orders the edges of an entity.
func key(link Link, target int32) uint64 { return uint64(link)<<32 | uint64(target) }

// With is a graph of these facts and some more.
func (g *Graph) With(more []Fact) *Graph {
	if len(more) == 0 {
		return g
	}
	return g.toggled(slices.DeleteFunc(slices.Clone(more), func(f Fact) bool { return g.Has(f.Edge()) }), +1)
}

// Without is a graph of these facts but for some. It is g itself if that has none of them.
func (g *Graph) Without(some []Fact) *Graph {
	if some = slices.DeleteFunc(slices.Clone(some), func(f Fact) bool { return !g.Has(f.Edge()) }); len(some) == 0 {
		return g
	}
	return g.toggled(some, -1)
}

// toggled is a copy that gains facts which g lacks, or with a negative sign loses facts which it has.
func (g *Graph) toggled(facts []Fact, sign int) *Graph {
	change := New(g.Entities(), facts)
	size := len(g.Links) + sign*len(change.Links)
	out := &Graph{change.Starts, array[Link](size)[:0], array[int32](size)[:0]} // each start is read before it is replaced
	for e := range int32(g.Entities()) {
		links, targets := g.Edges(e)
		changedLinks, changedTargets := change.Edges(e)
		out.Starts[e] = int64(len(out.Links))
		for i, link := range changedLinks {
			before := 0
			for before < len(links) && key(links[before], targets[before]) < key(link, changedTargets[i]) {
				before++
			}
			out.Links, out.Targets = append(out.Links, links[:before]...), append(out.Targets, targets[:before]...)
			if sign > 0 {
				out.Links, out.Targets = append(out.Links, link), append(out.Targets, changedTargets[i])
			} else {
				before++
			}
			links, targets = links[before:], targets[before:]
		}
		out.Links, out.Targets = append(out.Links, links...), append(out.Targets, targets...)
	}
	out.Starts[g.Entities()] = int64(size)
	return out
}
