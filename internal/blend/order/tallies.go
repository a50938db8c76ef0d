package order

import "math/bits"

// tallies is a value for each entity, most of them zero. It is a hash table that grows until every entity has a slot
// of its own, so on a small graph nothing collides, and on a large one it takes memory only for what is touched.
type tallies[T any] struct {
	slots    []slot
	values   []T // the first stays zero
	touched  []int32
	entities int
}

type slot struct{ entity, place int32 } // among the values

// firstSlots is how many entities a table starts with room for.
func firstSlots(entities int) int { return min(1<<bits.Len(uint(entities)), 1<<16) }

func newTallies[T any](entities int) tallies[T] {
	return tallies[T]{slots: make([]slot, firstSlots(entities)), values: make([]T, 1), entities: entities}
}

// find gives an entity's slot, or the free one that it would take.
func (t *tallies[T]) find(entity int32) *slot {
	if len(t.slots) >= t.entities { // which spares a branch that is hard to foresee
		return &t.slots[entity]
	}
	for at := uint32(entity); ; at += uint32(entity)*0x9e3779b1>>8 | 1 {
		if s := &t.slots[at&uint32(len(t.slots)-1)]; s.entity == entity || s.place == 0 {
			return s
		}
	}
}

func (t *tallies[T]) of(entity int32) *T { return &t.values[t.find(entity).place] }

// touch is of for a value that is to be changed.
func (t *tallies[T]) touch(entity int32) *T {
	s := t.find(entity)
	if s.place == 0 {
		return t.add(s, entity)
	}
	return &t.values[s.place]
}

func (t *tallies[T]) add(free *slot, entity int32) *T {
	*free, t.values, t.touched = slot{entity, int32(len(t.values))}, append(t.values, *new(T)), append(t.touched, entity)
	if len(t.slots) < t.entities && 2*len(t.touched) > len(t.slots) {
		t.slots = make([]slot, 2*len(t.slots))
		for i, e := range t.touched {
			*t.find(e) = slot{e, int32(i + 1)}
		}
	}
	return &t.values[len(t.touched)]
}

func (t *tallies[T]) reset() {
	for i := len(t.touched) - 1; i >= 0; i-- { // backwards, so that each is still found
		*t.find(t.touched[i]) = slot{}
	}
	t.values, t.touched = t.values[:1], t.touched[:0]
}
