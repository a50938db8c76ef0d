package rank

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// shardOf asks by the whole model, and has the rows of one shard.
type shardOf struct {
	*embed.Model
	shard team.Shard
}

func (s shardOf) Shard() team.Shard { return s.shard }

func (s shardOf) Table() *embed.Model {
	table := &embed.Model{Form: s.Form, Entities: kernel.NewMatrix(s.shard.Held(s.Entities.Rows), s.Entities.Cols)}
	for row := range table.Entities.Rows {
		copy(table.Entities.Row(row), s.Entities.Row(int(s.shard.Entity(int32(row)))))
	}
	return table
}

func TestSweptRanksAreThoseOfWholeRows(t *testing.T) {
	rng, facts := rand.New(rand.NewPCG(3, 3)), []graph.Fact{{Head: 100, Tail: 5}, {Head: 100, Tail: 7}, {Head: 9, Tail: 3000}}
	for range sweepBlock {
		facts = append(facts, graph.Fact{Head: rng.Int32N(200), Tail: rng.Int32N(outlinedEntities)})
	}
	test := graph.New(outlinedEntities, facts)
	for _, name := range []string{"complex", "rotate", "transe"} {
		model := outlinedModel(name)
		ranksBy := func(ranks *team.Team, scorer Scorer, from int) []Ranked {
			ranker := Ranker{Pool: kernel.NewPool(0), Scorer: scorer, OutlineFrom: from}
			defer ranker.Pool.Close()
			got, err := ranker.RanksBy(t.Context(), ranks, test, someKnown())
			if held := ranker.scores.Rows > 0; err != nil || held != (from == 0) {
				t.Errorf("%s held rows: %v, and gave %v", name, held, err)
			}
			return got
		}
		want := ranksBy(nil, model, 0)
		if !slices.Equal(ranksBy(nil, model, 1), want) {
			t.Errorf("%s ranks otherwise in a sweep", name)
		}
		team.Local(3, func(ranks *team.Team) {
			for _, scorer := range []Scorer{model, shardOf{model, ranks.Shard()}} {
				if !slices.Equal(ranksBy(ranks, scorer, 1), want) {
					t.Errorf("%s ranks otherwise in a team, by %T", name, scorer)
				}
			}
		})
	}
}
