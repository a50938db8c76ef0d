package blend

import (
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Habits is how a graph uses each link, which tells where answers are likely to be missing before any is scored.
// Its arrays go into a model file as they are.
type Habits struct {
	Loops []byte    // for each link, 1 if it ever leads from an entity to itself
	Sizes []float32 // for each link, how many queries have 1, 2, ... answers; the last counts the rest

	Peers      Peers       // among the links of one entity
	Companions *Companions // nil in older files
}

const (
	sizeClasses = 8
	leastShare  = 1e-4 // taken for a link that no similar entity has
)

// LearnLoops finds Loops alone, which is all that a trained universal schema needs.
func LearnLoops(g *graph.Graph, relations int) *Habits {
	h := &Habits{Loops: make([]byte, 2*relations)}
	for entity := range int32(g.Entities()) {
		links, targets := g.Edges(entity)
		for i, target := range targets {
			if target == entity {
				h.Loops[links[i]] = 1
			}
		}
	}
	return h
}

// LearnHabits counts them in a graph.
func LearnHabits(g *graph.Graph, relations int) *Habits {
	links := 2 * relations
	h := &Habits{Loops: LearnLoops(g, relations).Loops, Sizes: make([]float32, links*sizeClasses), Companions: learnCompanions(g, links)}
	sizes, queries := make([]int, len(h.Sizes)), 0 // a float32 would stop counting at 17 million
	for q, answers := range g.Queries() {
		sizes[int(q.Link)*sizeClasses+min(len(answers), sizeClasses)-1]++
		queries++
	}
	for i, size := range sizes {
		h.Sizes[i] = float32(size)
	}
	entities := newGroups(links, g.Entities(), queries)
	for entity := range int32(g.Entities()) {
		for q := range g.QueriesOf(entity) {
			entities.add(q.Link)
		}
		entities.end()
	}
	h.Peers = entities.peers(func(link graph.Link) float32 { return h.holders(link) + 1 })
	return h
}

func (h *Habits) links() int { return len(h.Loops) }

// holders is how many entities have a link.
func (h *Habits) holders(link graph.Link) float32 {
	return kernel.Sum(h.Sizes[int(link)*sizeClasses:][:sizeClasses])
}

// Fits sets, for each link, the share of its holders that have the wanted link too.
func (h *Habits) Fits(dst []float32, wanted graph.Link) {
	clear(dst)
	peers, shares := h.Peers.of(wanted)
	for i, peer := range peers {
		dst[peer] = shares[i] * (h.holders(wanted) + 1) / (h.holders(peer) + 1)
	}
}

// After is the links that most often lead on from where one ends, other than straight back.
func (h *Habits) After(link graph.Link) []graph.Link {
	peers, _ := h.Peers.of(graph.Inverse(link))
	return peers
}

// Room is how many more answers a query should have, up to a factor common to all queries. It is the
// Good-Turing estimate: a query with n answers lacks one as often as queries with n+1 answers outnumber its kind.
// For a query with none, its kind is the entities that resemble this one, of which the given share have the link.
func (h *Habits) Room(link graph.Link, answers int, share float32) float64 {
	sizes := h.Sizes[int(link)*sizeClasses:][:sizeClasses]
	switch {
	case answers == 0:
		share = max(share, leastShare)
		return float64(share / (1 - share + leastShare) * (sizes[0] + 1) / (h.holders(link) + 1))
	case answers+1 < sizeClasses:
		return float64(answers+1) * float64(sizes[answers]+0.25) / float64(sizes[answers-1]+0.5)
	}
	return float64(answers + 1)
}

// RoomOf is the room of one query, if it had so many answers.
func (h *Habits) RoomOf(g *graph.Graph, q graph.Query, answers int) float64 {
	if g.Degree(q.Entity) == 0 {
		return h.roomOfStranger(g, q.Link)
	}
	share := float32(0)
	if answers == 0 {
		for has := range g.QueriesOf(q.Entity) {
			share = max(share, h.Peers.share(has.Link, q.Link))
		}
	}
	return h.Room(q.Link, answers, share)
}

// roomOfStranger is for an entity that only a text has. It lacks all its facts, where others lack about a tenth.
func (h *Habits) roomOfStranger(g *graph.Graph, link graph.Link) float64 {
	return 10 * float64(max(h.holders(link)/float32(g.Entities()), leastShare))
}

// eachOpening visits, with its room, every query that has answers or that a similar entity has answers to.
func (h *Habits) eachOpening(g *graph.Graph, visit func(q graph.Query, room float64)) {
	const answered = 2 // above any share
	best, touched := make([]float32, h.links()), []graph.Link(nil)
	raise := func(link graph.Link, share float32) {
		if best[link] == 0 {
			touched = append(touched, link)
		}
		best[link] = max(best[link], share)
	}
	for entity := range int32(g.Entities()) {
		for q, answers := range g.QueriesOf(entity) {
			visit(q, h.Room(q.Link, len(answers), 0))
			raise(q.Link, answered)
			peers, shares := h.Peers.of(q.Link)
			for i, peer := range peers {
				raise(peer, shares[i])
			}
		}
		for _, link := range touched {
			if best[link] != answered {
				visit(graph.Query{Entity: entity, Link: link}, h.Room(link, 0, best[link]))
			}
			best[link] = 0
		}
		touched = touched[:0]
	}
}
