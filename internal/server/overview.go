package server

import (
	"cmp"
	"context"
	"math"
)

// Overview is an entity at a glance, however many facts it has.
type Overview struct {
	Named
	Aliases []string `json:"aliases" doc:"All the names that it was given."`
	Facts   int      `json:"facts" doc:"How many known facts have it."`
	Groups  []Group  `json:"groups"`
}

// Group is an entity's known facts with one relation, one way.
type Group struct {
	Relation Named   `json:"relation"`
	Incoming bool    `json:"incoming" doc:"The entity is their tail."`
	Offset   int     `json:"offset" doc:"Of the first, in /api/entity/facts."`
	Total    int     `json:"total"`
	Others   []Named `json:"others" doc:"The other ends of the first 12."`
}

const mostOthers = 12

type overviewQuery struct {
	Entity string `query:"entity" required:"true" doc:"An id or a name."`
}

func (s *Server) overview(_ context.Context, m *model, in *overviewQuery) (Overview, error) {
	entity, err := m.Entity(in.Entity)
	if err != nil {
		return Overview{}, err
	}
	aliases, aliasErr := m.Aliases(entity.ID)
	facts, total, err := m.FactsOf(entity.ID, 0, math.MaxInt)
	groups := []Group{}
	for i, f := range facts {
		incoming := f.Head != entity.ID
		if i == 0 || f.Relation != facts[i-1].Relation || incoming != groups[len(groups)-1].Incoming {
			groups = append(groups, Group{Relation: Named{f.Relation, m.named(f).RelationName}, Incoming: incoming, Offset: i})
		}
		group := &groups[len(groups)-1]
		if group.Total++; group.Total > mostOthers {
			continue
		}
		other := Named{f.Tail, m.named(f).TailName}
		if incoming {
			other = Named{f.Head, m.named(f).HeadName}
		}
		group.Others = append(group.Others, other)
	}
	return Overview{Named(entity), append([]string{}, aliases...), total, groups}, cmp.Or(aliasErr, err)
}
