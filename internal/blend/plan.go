package blend

import (
	"context"
	"slices"
	"time"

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

// hunches lists at most so many queries for facts that seem to be missing. Room tells little among millions of
// openings that have about the same. A fact is asked for from the end with fewer answers, where it stands out more.
func (h *hunt) hunches(ctx context.Context, most int) (queries []graph.Query, err error) {
	if h.Hunches == nil {
		return nil, nil
	}
	listed, seen := map[graph.Query]bool{}, 0
	for f := range h.Hunches {
		const betweenLooks = 1 << 16
		if seen++; len(queries) == most || seen%betweenLooks == 0 && (ctx.Err() != nil || h.halfTime()) {
			break
		}
		e := f.Edge()
		if h.Known.Has(e) {
			continue
		}
		if len(h.Known.Answers(e.Reverse().Query)) < len(h.Known.Answers(e.Query)) {
			e = e.Reverse()
		}
		if !listed[e.Query] {
			queries, listed[e.Query] = append(queries, e.Query), true
		}
	}
	return queries, ctx.Err()
}

// halfTime reports that planning has taken as long as is left.
func (h *hunt) halfTime() bool {
	return !h.Deadline.IsZero() && time.Until(h.Deadline) < time.Since(h.looked)
}

// interleave takes three hunches for each opening, and each query once.
func interleave(hunches, openings []graph.Query) (queries []graph.Query) {
	listed := map[graph.Query]bool{}
	take := func(from *[]graph.Query, count int) {
		count = min(count, len(*from))
		for _, q := range (*from)[:count] {
			if !listed[q] {
				queries, listed[q] = append(queries, q), true
			}
		}
		*from = (*from)[count:]
	}
	for len(hunches)+len(openings) > 0 {
		take(&hunches, 3)
		take(&openings, 1)
	}
	return queries
}
