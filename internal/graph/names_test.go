package graph

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func namesOf(list ...string) *Names {
	var names Names
	for _, name := range list {
		names.Add(name)
	}
	return &names
}

func TestNamesAgreeWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var names Names
		want := map[string]int32{}
		for _, name := range rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringMatching("[ab]{0,9}")), 0, 200).Draw(t, "names") {
			id, known := want[name]
			if got, ok := names.ID(name); ok != known || got != id {
				t.Fatalf("ID(%q) = %d, %v; want %d, %v", name, got, ok, id, known)
			}
			if !known {
				want[name] = int32(len(want))
			}
			if got := names.Add(name); got != want[name] {
				t.Fatalf("Add(%q) = %d, want %d", name, got, want[name])
			}
		}
		if names.Len() != len(want) {
			t.Fatalf("Len = %d, want %d", names.Len(), len(want))
		}
		for name, id := range want {
			if got := names.Name(id); got != name {
				t.Fatalf("Name(%d) = %q, want %q", id, got, name)
			}
		}
	})
}

func TestAddAllAgreesWithAdd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var got, want Names
		for range 3 {
			var text []byte
			var ends []int64
			var ids []int32
			for range rapid.IntRange(0, 3*block).Draw(t, "count") {
				name := rapid.StringMatching("[ab]{0,9}").Draw(t, "name")
				text = append(text, name...)
				ends, ids = append(ends, int64(len(text))), append(ids, want.Add(name))
			}
			if all := got.AddAll(nil, text, ends); !slices.Equal(all, ids) || !slices.Equal(got.Slots, want.Slots) {
				t.Fatalf("got %v in %v, want %v in %v", all, got.Slots, ids, want.Slots)
			}
		}
	})
}

// A failure here means that existing model files can no longer find their names.
func TestNamesKeepTheirStoredLayout(t *testing.T) {
	names := namesOf("", "a", "Paris", "/people/person/nationality", "東京")
	if want := []int32{3, 2, 4, 0, 1, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0}; !slices.Equal(names.Slots, want) {
		t.Errorf("Slots = %#v, want %v", names.Slots, want)
	}
	if got, want := hash("/people/person/nationality"), uint64(0xbf787768dc9838c0); got != want {
		t.Errorf("hash = %#x, want %#x", got, want)
	}
}

func TestSimilarNamesSpreadOverSlots(t *testing.T) {
	for _, pattern := range []string{"%d", "%08d", "Q%d", "http://example.org/%d/item"} {
		var names Names
		for i := range 1 << 15 {
			names.Add(fmt.Sprintf(pattern, i))
		}
		var steps uint64
		for id := range int32(names.Len()) {
			name := names.Name(id)
			steps += (names.slot(name) - hash(name)) % uint64(len(names.Slots))
		}
		// A random hash gives 0.5 in a half-full table.
		if mean := float64(steps) / float64(names.Len()); mean > 0.6 {
			t.Errorf("%s: %.2f extra probes a name", pattern, mean)
		}
	}
}
