package nearby

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text"
)

const entities, relations = 12, 2

var anEntity = rapid.Int32Range(0, entities-1)

func someMentions(t *rapid.T) (mentions []text.Mention) {
	var m text.Mention
	for range rapid.IntRange(0, 120).Draw(t, "mentions") {
		gap := rapid.SampledFrom([]text.Mention{
			{}, {}, {}, {Sentence: 1}, {Sentence: 2}, {Sentence: 9}, {Sentence: 1, Line: 1}, {Sentence: 1, Line: 2}, {Sentence: 1, Line: 1, Document: 1},
		}).Draw(t, "gap")
		m = text.Mention{Entity: anEntity.Draw(t, "entity"), Document: m.Document + gap.Document, Line: m.Line + gap.Line, Sentence: m.Sentence + gap.Sentence}
		mentions = append(mentions, m)
	}
	return mentions
}

// slowClass compares every mention of one entity with every mention of another.
func slowClass(x *Index, mentions []text.Mention, entity, other int32) int {
	if entity == other {
		return itself
	}
	var met []int
	for j, b := range mentions {
		for i, a := range mentions[:j] {
			theirs := a.Entity == entity && b.Entity == other || a.Entity == other && b.Entity == entity
			if theirs && a.Document == b.Document && j-i <= 48 && b.Sentence-a.Sentence <= 16 {
				met = append(met, int(x.distance(i, j)))
			}
		}
	}
	if len(met) == 0 {
		return apart
	}
	return slices.Min(met)*frequencies + []int{1: 0, 2: 1, 3: 1, 4: 2}[min(len(met), 4)]
}

// Model files hold a weight for each of these numbers.
func TestDistances(t *testing.T) {
	for want, last := range []text.Mention{
		{}, {}, {Sentence: 1}, {Sentence: 2}, {Sentence: 1, Line: 1}, {Sentence: 5, Line: 5}, {Sentence: 3, Line: 2}, {Sentence: 4, Line: 2},
	} {
		mentions := append(make([]text.Mention, min(want+1, 2)), last)
		if got := NewIndex(1, mentions).distance(0, len(mentions)-1); int(got) != want {
			t.Errorf("%+v is at distance %d, want %d", last, got, want)
		}
	}
}

func TestAddAgreesWithComparingAllMentions(t *testing.T) {
	pool := kernel.NewPool(2)
	defer pool.Close()
	rapid.Check(t, func(t *rapid.T) {
		mentions := someMentions(t)
		p := &Prior{Index: NewIndex(entities, mentions), Weights: make([]float32, 2*relations*classes), Strangers: rapid.IntRange(0, 3).Draw(t, "strangers")}
		for i := range p.Weights {
			if i%classes != apart {
				p.Weights[i] = float32(i + 1)
			}
		}
		queries := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) graph.Query {
			return graph.Query{Entity: anEntity.Draw(t, "entity"), Link: rapid.Int32Range(0, 2*relations-1).Draw(t, "link")}
		}), 1, 6).Draw(t, "queries")
		scores := kernel.NewMatrix(len(queries), entities)
		p.Add(pool, scores, queries)
		for i, q := range queries {
			weights := p.Weights[int(q.Link)*classes:]
			for other, got := range scores.Row(i) {
				want := weights[slowClass(p.Index, mentions, q.Entity, int32(other))]
				if other >= entities-p.Strangers {
					want += weights[stranger]
				}
				if got != want {
					t.Fatalf("%v adds %v to entity %d, want %v", q, got, other, want)
				}
			}
		}
	})
}

func TestTallyAgreesWithVisitingEveryCandidate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mentions := someMentions(t)
		facts := graph.New(entities, rapid.SliceOfN(rapid.Custom(func(t *rapid.T) graph.Fact {
			return graph.Fact{Head: anEntity.Draw(t, "head"), Relation: rapid.Int32Range(0, relations-1).Draw(t, "relation"), Tail: anEntity.Draw(t, "tail")}
		}), 0, 8).Draw(t, "facts"))
		x := NewIndex(entities, mentions)
		found, byChance := make([]float64, 2*relations*classes), make([]float64, 2*relations*classes)
		for q, answers := range facts.Queries() {
			for other := range int32(entities) {
				i := int(q.Link)*classes + slowClass(x, mentions, q.Entity, other)
				if byChance[i] += float64(len(answers)) / entities; slices.Contains(answers, other) {
					found[i]++
				}
			}
		}
		got := x.tally(facts, 2*relations)
		if !slices.Equal(got.found, found) || !slices.EqualFunc(got.byChance, byChance, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("got %v, want %v and %v", got, found, byChance)
		}
	})
}

func TestARelationThatTheTextBearsOutGainsMost(t *testing.T) {
	const pairs = 50
	var mentions []text.Mention
	var facts []graph.Fact
	for i := range int32(pairs) {
		mentions = append(mentions, text.Mention{Entity: i, Document: i, Sentence: i}, text.Mention{Entity: pairs + i, Document: i, Sentence: i})
		facts = append(facts, graph.Fact{Head: i, Relation: 0, Tail: pairs + i}, graph.Fact{Head: i, Relation: 1, Tail: (i + 1) % pairs})
	}
	p, g := &Prior{Index: NewIndex(2*pairs, mentions)}, graph.New(2*pairs, facts)
	p.Count(g, 2, 1, 1)
	told, untold := p.Weights[sideBySide], p.Weights[int(graph.Forward(1))*classes+sideBySide]
	if told < untold+1 || told < 3 || p.Weights[apart] != 0 {
		t.Errorf("side by side weighs %v for the relation that is told and %v for the other", told, untold)
	}
	if p.Count(g, 2, 0, 1); slices.ContainsFunc(p.Weights[:stranger], func(w float32) bool { return w != 0 }) {
		t.Errorf("with no strength the weights are %v", p.Weights[:stranger])
	}
}
