package train

import (
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/team"
)

// With several ranks, each has a shard of the entities and a copy of all other weights. All pose the same batch. They
// exchange the rows that its queries start from, score the queries against their own shards, and add up the results.
// Each then has the whole gradient of every query, so the copies take the same step with no more traffic.

// guests is a table of the entities that a batch starts from, fetched from their ranks.
type guests struct {
	table
	team   *team.Team
	wanted [][]int32 // rows, for each rank
	seats  map[int32]seat
	starts []int32 // of each rank's rows in the table
	counts []int
}

type seat struct{ rank, number int32 }

func newGuests(t *team.Team, home *table) *guests {
	g := &guests{team: t, wanted: make([][]int32, t.Size()), seats: map[int32]seat{}, starts: make([]int32, t.Size()), counts: make([]int, t.Size())}
	g.home = home
	return g
}

// fetch brings in the rows of some entities from the shards of a table, and replaces each entity by its row here.
func (g *guests) fetch(shard kernel.Matrix, entities []*int32) {
	clear(g.seats)
	for rank := range g.wanted {
		g.wanted[rank] = g.wanted[rank][:0]
	}
	ranks := make([]int32, len(entities))
	for i, entity := range entities {
		at, seated := g.seats[*entity]
		if !seated {
			rank, row := g.team.Shard().Place(*entity)
			at = seat{int32(rank), int32(len(g.wanted[rank]))}
			g.seats[*entity], g.wanted[rank] = at, append(g.wanted[rank], row)
		}
		ranks[i], *entity = at.rank, at.number
	}
	total := 0
	for rank, rows := range g.wanted {
		g.starts[rank], g.counts[rank], total = int32(total), len(rows)*shard.Cols, total+len(rows)
	}
	for i, entity := range entities {
		*entity += g.starts[ranks[i]]
	}

	g.weights = kernel.MatrixOf(resized(g.weights.Data, total*shard.Cols), shard.Cols)
	g.firstOwn, g.ownRows = g.starts[g.team.Rank()], g.wanted[g.team.Rank()]
	for i, row := range g.ownRows {
		if i+4 < len(g.ownRows) {
			shard.Prefetch(int(g.ownRows[i+4]))
		}
		copy(g.weights.Row(int(g.firstOwn)+i), shard.Row(int(row)))
	}
	team.Share(g.team, g.weights.Data, g.counts)
}

// localise turns the entities of the posed terms into guests where queries start from them, and into rows of this
// rank's shard where they are candidates.
func (s *stepper) localise() {
	var starts []*int32
	for _, t := range s.terms() {
		t.left = &s.guests.table
		for i := range t.cases {
			starts = append(starts, &t.cases[i].left)
		}
		for i := range t.moves {
			if m := &t.moves[i]; m.table == s.entities {
				m.table, starts = &s.guests.table, append(starts, &m.row)
			}
		}
		if t.candidates == s.entities {
			t.team = s.team
			for j, entity := range t.own {
				t.own[j] = s.shard.Row(entity)
			}
		}
	}
	s.guests.fetch(s.entities.weights, starts)
}

// alignCopies gives every rank the first one's copies, which drift apart if processors round differently.
func (s *stepper) alignCopies() {
	counts := make([]int, s.team.Size())
	for _, t := range s.tables()[1:] {
		counts[0] = len(t.weights.Data)
		team.Share(s.team, t.weights.Data, counts)
	}
}

// shardScorer scores this rank's entities.
type shardScorer struct {
	model    *embed.Model // with a shard for its entities
	guests   *guests
	entities int
	prior    kernel.Matrix
}

func (s *shardScorer) Shard() team.Shard { return s.guests.team.Shard() }

func (s *shardScorer) Candidates() int { return s.model.Entities.Rows }

var _ rank.ShardedTable = (*shardScorer)(nil)

func (s *shardScorer) Table() *embed.Model {
	held := *s.model
	held.Entities = held.Entities.Slice(0, s.Shard().Held(s.entities))
	return &held
}

func (s *shardScorer) Ask(_ *kernel.Pool, vectors kernel.Matrix, queries []graph.Query) {
	m, rows, starts := s.model, make([]int32, len(queries)), make([]*int32, len(queries))
	for i, q := range queries {
		rows[i], starts[i] = q.Entity, &rows[i]
	}
	s.guests.fetch(m.Entities, starts)
	for i, q := range queries {
		m.Operator.Apply(vectors.Row(i), s.guests.weights.Row(int(rows[i])), m.Links.Row(int(q.Link)))
	}
}

func (s *shardScorer) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	m, vectors := s.model, pool.Scratch(len(queries), s.model.Entities.Cols)
	s.Ask(pool, vectors, queries)
	pool.Compare(dst, vectors, m.Entities, m.Metric, kernel.Exact)
	held := s.Shard().Held(s.entities)
	for i := range queries {
		kernel.Fill(dst.Row(i)[held:], rank.Excluded)
		if m.Prior != nil {
			s.addPrior(pool, dst.Row(i)[:held], queries[i:i+1])
		}
	}
}

func (s *shardScorer) addPrior(pool *kernel.Pool, scores []float32, query []graph.Query) {
	s.prior.Resize(1, s.entities)
	clear(s.prior.Data)
	s.model.Prior.Add(pool, s.prior, query)
	for row := range scores {
		scores[row] += s.prior.Data[s.Shard().Entity(int32(row))]
	}
}
