package blend

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// plan lists the queries to ask: the most openings by falling room, and then others until there are the least.
func (h *hunt) plan(least, most int) (queries []graph.Query) {
	if h.About != nil {
		for _, link := range h.Links {
			queries = append(queries, graph.Query{Entity: *h.About, Link: link})
		}
		return queries
	}
	places := slices.Repeat([]int{-1}, h.Habits.links())
	for place, link := range h.Links {
		places[link] = place
	}
	top := rank.NewTop[graph.Query](most, rank.Excluded)
	h.Habits.eachOpening(h.Known, func(q graph.Query, room float64) {
		if places[q.Link] >= 0 {
			top.Add(q, float32(room))
		}
	})
	for entity := range int32(h.Known.Entities()) {
		for i := 0; h.Known.Degree(entity) == 0 && i < len(h.Links); i++ {
			top.Add(graph.Query{Entity: entity, Link: h.Links[i]}, float32(h.Habits.roomOfStranger(h.Known, h.Links[i])))
		}
	}
	for _, opening := range top.Best() {
		queries = append(queries, opening.Item)
	}
	all := h.Known.Entities() * len(h.Links)
	if h.Exhaustive || all < least {
		least = all
	}
	// Queries are numbered by entity and link. Those planned so far cannot use up more numbers than their count.
	planned := make([]bool, least)
	for _, q := range queries {
		if number := int(q.Entity)*len(h.Links) + places[q.Link]; number < least {
			planned[number] = true
		}
	}
	for number := 0; len(queries) < least; number++ {
		if !planned[number] {
			queries = append(queries, graph.Query{Entity: int32(number / len(h.Links)), Link: h.Links[number%len(h.Links)]})
		}
	}
	return queries
}
