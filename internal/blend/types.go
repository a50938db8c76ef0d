package blend

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
)

// Types is the entities' types, and which of them each link takes. A nil Types says nothing. It is safe for concurrent use.
type Types struct {
	starts []int64 // of each entity's in list
	list   []int32
	sizes  []int32 // how many entities have each type
	facts  *graph.Graph
	tastes []func() *Taste // for each link, learned at its first use
}

// Taste is the types of the entities that have a link.
type Taste struct {
	Holders int32           // that have any type
	Of      map[int32]int32 // how many of them have each
	misfits []uint64        // a bit for each entity; nil unless the link is well attested
}

// NewTypes takes each entity's types, as a part of list, and the facts to learn from.
func NewTypes(starts []int64, list []int32, facts *graph.Graph, relations int) *Types {
	t := &Types{starts: starts, list: list, sizes: make([]int32, slices.Max(list)+1), facts: facts}
	for _, kind := range list {
		t.sizes[kind]++
	}
	for link := range graph.Link(2 * relations) {
		t.tastes = append(t.tastes, sync.OnceValue(func() *Taste { return t.learn(link) }))
	}
	return t
}

// Of is an entity's types.
func (t *Types) Of(entity int32) []int32 {
	if t == nil || int(entity)+1 >= len(t.starts) {
		return nil
	}
	return t.list[t.starts[entity]:t.starts[entity+1]]
}

// Size is how many entities have a type.
func (t *Types) Size(kind int32) int32 { return t.sizes[kind] }

// Taste is that of the entities which a link leads from.
func (t *Types) Taste(link graph.Link) *Taste { return t.tastes[link]() }

func (t *Types) learn(link graph.Link) *Taste {
	taste, entities := &Taste{Of: map[int32]int32{}}, int32(t.facts.Entities())
	for e := range entities {
		if kinds := t.Of(e); len(kinds) > 0 && len(t.facts.Answers(graph.Query{Entity: e, Link: link})) > 0 {
			taste.Holders++
			for _, kind := range kinds {
				taste.Of[kind]++
			}
		}
	}
	misfits, loners := make([]uint64, (entities+63)/64), int32(0)
	for e := range entities {
		kinds, most := t.Of(e), int32(0)
		for _, kind := range kinds {
			most = max(most, taste.Of[kind])
		}
		if most == 0 && len(kinds) > 0 {
			misfits[e/64] |= 1 << (e % 64)
		} else if most == 1 && len(t.facts.Answers(graph.Query{Entity: e, Link: link})) > 0 {
			loners++
		}
	}
	// The next holder is of a new type about as often as one so far shares no type with the others (Good and Turing).
	const fewestHolders, holdersForALoner = 5, 50
	if taste.Holders >= fewestHolders && loners*holdersForALoner <= taste.Holders {
		taste.misfits = misfits
	}
	return taste
}

// Misfit reports an entity none of whose types ever had a link that is well attested.
func (t *Types) Misfit(q graph.Query) bool {
	if t == nil {
		return false
	}
	misfits := t.Taste(q.Link).misfits
	return misfits != nil && misfits[q.Entity/64]>>(q.Entity%64)&1 == 1
}

// RulesOut reports an edge with a misfit at either end.
func (t *Types) RulesOut(e graph.Edge) bool { return t.Misfit(e.Query) || t.Misfit(e.Reverse().Query) }

// eachMisfit visits the answers that are of the wrong type for a link.
func (t *Types) eachMisfit(link graph.Link, visit func(answer int)) {
	for i, word := range t.Taste(graph.Inverse(link)).misfits {
		for ; word != 0; word &= word - 1 {
			visit(64*i + bits.TrailingZeros64(word))
		}
	}
}

func (t *Types) exclude(q graph.Query, row rank.Row) {
	if t.Misfit(q) {
		row.ExcludeAll()
	} else if t != nil {
		t.eachMisfit(q.Link, func(answer int) { row.Set(int32(answer), rank.Excluded) })
	}
}

// lowering is a scorer that ranks misfits last, in their own order.
func (t *Types) lowering(s rank.Scorer) rank.Scorer {
	if t == nil {
		return s
	}
	return lowered{s, t}
}

type lowered struct {
	rank.Scorer
	types *Types
}

func (l lowered) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	const far = 100
	l.Scorer.Score(pool, dst, queries)
	pool.For(len(queries), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			scores := dst.Row(i)
			l.types.eachMisfit(queries[i].Link, func(answer int) { scores[answer] -= far })
		}
	})
}
