package lacuna

import (
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
)

// surroundings lists what the known facts round the two entities say.
func (q *inquiry) surroundings() {
	if q.c.embedding != nil {
		for _, f := range blend.Precedents(q.c.known, q.c.embedding, q.fact) {
			if f != q.fact {
				q.cite("similar", inFavour, math.NaN(), Reason{Similar: []Fact{q.names.spell(f)}})
			}
		}
	}
	q.links()
	for _, end := range q.ends() {
		q.answers(end)
	}
	for _, end := range q.ends() {
		q.kind(end.Query)
		q.types(end.Query)
	}
}

// list adds a row that counts some known facts and cites the first.
func (q *inquiry) list(kind, lead string, facts []graph.Fact) {
	cited := q.names.spellAll(facts[:min(len(facts), mostNamed)])
	detail := lead + few(len(facts), func(i int) string { return cited[i].String() })
	q.found = append(q.found, Evidence{kind, "", float64(len(facts)), detail, Reason{Similar: cited}})
}

func (q *inquiry) links() {
	var facts []graph.Fact
	for query := range q.c.known.QueriesOf(q.fact.Head) {
		if e := (graph.Edge{Query: query, Answer: q.fact.Tail}); q.c.known.Has(e) && e.Fact() != q.fact && !slices.Contains(facts, e.Fact()) {
			facts = append(facts, e.Fact())
		}
	}
	if len(facts) == 0 {
		q.add("linked", "", 0, "no other fact joins the two")
	} else {
		q.list("linked", "already joined by ", facts)
	}
}

func (q *inquiry) answers(e graph.Edge) {
	var facts []graph.Fact
	for _, answer := range q.c.known.Answers(e.Query) {
		if answer != e.Answer {
			facts = append(facts, graph.Edge{Query: e.Query, Answer: answer}.Fact())
		}
	}
	if len(facts) == 0 {
		q.add("answers", "", 0, "%s has no other answer", q.question(e.Query))
	} else {
		q.list("answers", "already known: ", facts)
	}
}

// role is the place in a relation of the entity that a link leads from.
func (v vocabulary) role(link graph.Link) string {
	step := v.step(link)
	if step.Back {
		return "tail of " + step.Relation
	}
	return "head of " + step.Relation
}

// kind says how usual the entity's role is among those that share another of its roles.
func (q *inquiry) kind(end graph.Query) {
	habits := q.c.habits
	if len(habits.Peers.Starts) == 0 || q.c.known.Degree(end.Entity) == 0 { // universal schema counts none
		return
	}
	fits := make([]float32, 2*q.c.relations.Len())
	habits.Fits(fits, end.Link)
	best, others := graph.Link(0), false
	for other := range q.c.known.QueriesOf(end.Entity) {
		if other.Link != end.Link && (!others || fits[other.Link] > fits[best]) {
			best, others = other.Link, true
		}
	}
	name, role := q.names.entities.Name(end.Entity), q.names.role(end.Link)
	switch {
	case !others:
		q.add("kind", "", math.NaN(), "%s is a %s and nothing else", name, role)
	case fits[best] > 0:
		q.add("kind", fitBearing(float64(fits[best])), float64(fits[best]), "%s is a %s, and about this share of those are a %s", name, q.names.role(best), role)
	default:
		q.add("kind", against, 0, "entities with the relations of %s are seldom or never a %s", name, role)
	}
}

func fitBearing(share float64) string {
	const usual = 0.2
	if share < usual {
		return ""
	}
	return inFavour
}

// types says how many in the entity's role have the commonest of its types.
func (q *inquiry) types(end graph.Query) {
	types := q.judge.Types
	kinds := types.Of(end.Entity)
	if len(kinds) == 0 || types.Taste(end.Link).Holders == 0 {
		return
	}
	taste, words := types.Taste(end.Link), q.c.types.of(end.Entity)
	best := slices.MaxFunc(kinds, func(a, b int32) int { return int(taste.Of[a] - taste.Of[b]) })
	name, role := q.names.entities.Name(end.Entity), q.names.role(end.Link)
	if share := float64(taste.Of[best]) / float64(taste.Holders); share > 0 {
		q.add("type", fitBearing(share), share, "%s has the type %s, as do %d of the %d that are a %s", name, q.c.types.words.Name(best), taste.Of[best], taste.Holders, role)
	} else {
		q.add("type", against, 0, "none of the %d that are a %s has a type of %s: %s", taste.Holders, role, name, few(len(words), func(i int) string { return words[i] }))
	}
}
