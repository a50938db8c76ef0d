package graph

import (
	"math/bits"
	"slices"
)

// Names gives each distinct name an id, in order of first appearance. The zero value is empty and ready to use.
//
// It is three flat arrays rather than a map, so that a model file can store them and look names up straight from a
// memory map. Only Add writes to them: copy mapped arrays before calling it.
type Names struct {
	Text  []byte  // every name, end to end
	Ends  []int64 // where each name ends in Text
	Slots []int32 // id+1, or 0 when free; a power of two long, at most half full, probed linearly
}

// Clone is a copy that names can be added to.
func (n *Names) Clone() *Names {
	return &Names{slices.Clone(n.Text), slices.Clone(n.Ends), slices.Clone(n.Slots)}
}

// Len is the number of names.
func (n *Names) Len() int { return len(n.Ends) }

// Name returns a copy of a name, which outlives a memory map.
func (n *Names) Name(id int32) string { return string(n.bytes(id)) }

// ID looks a name up.
func (n *Names) ID(name string) (int32, bool) {
	if len(n.Slots) == 0 {
		return 0, false
	}
	if entry := n.Slots[n.slot(name)]; entry != 0 {
		return entry - 1, true
	}
	return 0, false
}

// Add returns the id of a name, and gives it the next one if it is new.
func (n *Names) Add(name string) int32 {
	if id, ok := n.ID(name); ok {
		return id
	}
	if 2*(n.Len()+1) > len(n.Slots) {
		n.grow()
	}
	id := int32(n.Len())
	n.Slots[n.slot(name)] = id + 1
	n.Text = append(n.Text, name...)
	n.Ends = append(n.Ends, int64(len(n.Text)))
	return id
}

func (n *Names) bytes(id int32) []byte {
	if id == 0 {
		return n.Text[:n.Ends[0]]
	}
	return n.Text[n.Ends[id-1]:n.Ends[id]]
}

// slot finds where a name is, or where it would go.
func (n *Names) slot(name string) uint64 {
	mask := uint64(len(n.Slots) - 1)
	i := hash(name) & mask
	for n.Slots[i] != 0 && string(n.bytes(n.Slots[i]-1)) != name {
		i = (i + 1) & mask
	}
	return i
}

func (n *Names) grow() {
	n.Slots = make([]int32, max(8, 2*len(n.Slots)))
	mask := uint64(len(n.Slots) - 1)
	for id := range int32(n.Len()) {
		i := hash(n.bytes(id)) & mask
		for n.Slots[i] != 0 {
			i = (i + 1) & mask
		}
		n.Slots[i] = id + 1
	}
}

// hash is part of the model file format, because Slots is stored: changing it, or the order of probing, needs a new
// format version.
func hash[T string | []byte](s T) uint64 {
	h := mix(uint64(len(s)))
	for ; len(s) >= 8; s = s[8:] {
		h = mix(h ^ (uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56))
	}
	var rest uint64
	for i := range len(s) {
		rest = rest<<8 | uint64(s[i])
	}
	return mix(mix(h ^ rest))
}

// mix folds a 128-bit product, so that every bit of x reaches the low bits that choose a slot.
func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}
