package graph

import (
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

const testEntities, testRelations = 9, 3

var someFacts = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Fact {
	entity := rapid.Int32Range(0, testEntities-1)
	return Fact{entity.Draw(t, "head"), rapid.Int32Range(0, testRelations-1).Draw(t, "relation"), entity.Draw(t, "tail")}
}), 0, 40)

func TestGraphHoldsEachFactOnceFromBothEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := someFacts.Draw(t, "facts")
		var distinct []Fact
		for _, f := range facts {
			if !slices.Contains(distinct, f) {
				distinct = append(distinct, f)
			}
		}
		g := New(testEntities, facts)
		if got := Distinct(facts, testEntities); !slices.Equal(got, distinct) || g.Len() != len(distinct) || len(g.Facts()) != len(distinct) {
			t.Fatalf("distinct facts: %v and %v, want %v", got, g.Facts(), distinct)
		}
		for i := range int32(testEntities * testRelations * testEntities) {
			f := Fact{i % testEntities, i / testEntities % testRelations, i / testEntities / testRelations}
			want := slices.Contains(facts, f)
			if g.Has(f.Edge()) != want || g.Has(f.Edge().Reverse()) != want || slices.Contains(g.Facts(), f) != want || f.Edge().Reverse().Fact() != f {
				t.Fatalf("%v: want present = %v", f, want)
			}
		}
	})
}

func TestWithAndWithoutAgreeWithBuildingAnew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, others := someFacts.Draw(t, "facts"), someFacts.Draw(t, "others")
		g := New(testEntities, facts)
		if got, want := g.With(others), New(testEntities, slices.Concat(facts, others)); !reflect.DeepEqual(got, want) {
			t.Fatalf("with the others: got %v, want %v", got, want)
		}
		rest := slices.DeleteFunc(facts, func(f Fact) bool { return slices.Contains(others, f) })
		if got, want := g.Without(others), New(testEntities, rest); !reflect.DeepEqual(got, want) {
			t.Fatalf("without the others: got %v, want %v", got, want)
		}
	})
}

func TestFillerAndSubsetAgreeWithAdd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var plain, later List
		filler, random := Filler{List: &List{}}, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		count := rapid.IntRange(2, 3*block).Draw(t, "count")
		for i := range count {
			head, relation, tail := strconv.Itoa(random.IntN(200)), strconv.Itoa(random.IntN(9)), strconv.Itoa(random.IntN(200))
			plain.Add(head, relation, tail)
			if filler.Add(head, relation, tail); i >= count/2 {
				later.Add(head, relation, tail)
			}
		}
		if filler.Flush(); !reflect.DeepEqual(*filler.List, plain) {
			t.Fatalf("filled %v, want %v", filler.Facts, plain.Facts)
		}
		if subset := plain.Subset(plain.Facts[count/2:]); !reflect.DeepEqual(subset, later) {
			t.Fatalf("the subset is %v, want %v", subset.Facts, later.Facts)
		}
	})
}

// names is the set of entities and relations in use, as bits.
func names(facts []Fact) (set uint64) {
	for _, f := range facts {
		set |= 1<<f.Head | 1<<f.Tail | 1<<(32+f.Relation)
	}
	return set
}

func TestHoldOutKeepsEveryNameAndEveryFact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, count := Distinct(someFacts.Draw(t, "facts"), testEntities), rapid.IntRange(0, 40).Draw(t, "count")
		kept, held := HoldOut(slices.Clone(facts), testEntities, testRelations, count, rapid.Uint64().Draw(t, "seed"))
		both := slices.Concat(kept, held)
		if len(held) > count || len(both) != len(facts) || !slices.Equal(New(testEntities, both).Facts(), New(testEntities, facts).Facts()) {
			t.Fatalf("kept %v, held %v", kept, held)
		}
		if names(kept) != names(facts) {
			t.Fatalf("a name left the kept facts %v", kept)
		}
	})
}

func TestHoldOutTakesAllThatATreeCanSpare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tree []Fact
		for child := int32(1); child < 12; child++ {
			tree = append(tree, Fact{child, 0, rapid.Int32Range(0, child-1).Draw(t, "parent")})
		}
		fewest := len(tree)
		for subset := range uint(1 << len(tree)) {
			var kept []Fact
			for i, f := range tree {
				if subset>>i&1 == 1 {
					kept = append(kept, f)
				}
			}
			if names(kept) == names(tree) {
				fewest = min(fewest, bits.OnesCount(subset))
			}
		}
		if kept, _ := HoldOut(tree, 12, 1, len(tree), 0); len(kept) != fewest {
			t.Fatalf("kept %d facts where %d cover every name", len(kept), fewest)
		}
	})
}
