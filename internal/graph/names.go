package graph

import (
	"math/bits"
	"runtime"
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
	n.push(name)
	return id
}

func (n *Names) push(name string) {
	n.Text = append(withRoom(n.Text, len(name)), name...)
	n.Ends = append(withRoom(n.Ends, 1), int64(len(n.Text)))
}

// block is how many names or facts are placed together. A large table's cost is waiting for memory, and their waits overlap.
const block = 128

// AddAll is Add for many names that lie end to end, and faster. It appends their ids.
func (n *Names) AddAll(ids []int32, text []byte, ends []int64) []int32 {
	names := Names{Text: text, Ends: ends}
	var space [block]uint64
	for first := 0; first < len(ends); first += block {
		if len(n.Slots) == 0 {
			n.grow()
		}
		hashes := names.hashes(space[:0], first)
		n.warmSlots(hashes)
		n.warmNames(hashes)
		for i, h := range hashes {
			ids = append(ids, n.addHashed(names.bytes(int32(first+i)), h))
		}
	}
	return ids
}

func (n *Names) addHashed(name []byte, h uint64) int32 {
	mask := uint64(len(n.Slots) - 1)
	for i := h & mask; n.Slots[i] != 0; i = (i + 1) & mask {
		if id := n.Slots[i] - 1; string(n.bytes(id)) == string(name) {
			return id
		}
	}
	if 2*(n.Len()+1) > len(n.Slots) {
		n.grow()
	}
	id := int32(n.Len())
	n.place(id, h)
	n.Text = append(withRoom(n.Text, len(name)), name...)
	n.Ends = append(withRoom(n.Ends, 1), int64(len(n.Text)))
	return id
}

// hashes appends those of a block of names.
func (n *Names) hashes(hashes []uint64, first int) []uint64 {
	for id := first; id < min(first+block, n.Len()); id++ {
		hashes = append(hashes, hash(n.bytes(int32(id))))
	}
	return hashes
}

// warmSlots brings the first slot for each hash into the cache.
func (n *Names) warmSlots(hashes []uint64) {
	mask, sum := uint64(len(n.Slots)-1), int32(0)
	for _, h := range hashes {
		sum += n.Slots[h&mask]
	}
	runtime.KeepAlive(sum)
}

// warmNames does the same for the names in that slot and the next.
func (n *Names) warmNames(hashes []uint64) {
	if len(n.Text) == 0 {
		return
	}
	var lasts [2 * block]int64
	mask := uint64(len(n.Slots) - 1)
	for i, h := range hashes {
		entry := n.Slots[h&mask]
		next := n.Slots[(h+1)&mask] * min(entry, 1)
		lasts[2*i], lasts[2*i+1] = n.Ends[max(entry-1, 0)], n.Ends[max(next-1, 0)]
	}
	sum := byte(0)
	for _, end := range lasts[:2*len(hashes)] {
		sum += n.Text[max(end-1, 0)]
	}
	runtime.KeepAlive(sum)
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
	n.Slots = array[int32](max(8, 2*len(n.Slots)))
	clear(n.Slots) // a fresh page that is read before it is written faults twice
	var space [block]uint64
	for first := 0; first < n.Len(); first += block {
		hashes := n.hashes(space[:0], first)
		n.warmSlots(hashes)
		for i, h := range hashes {
			n.place(int32(first+i), h)
		}
	}
}

// place gives a free slot to a name that has none.
func (n *Names) place(id int32, h uint64) {
	mask := uint64(len(n.Slots) - 1)
	i := h & mask
	for n.Slots[i] != 0 {
		i = (i + 1) & mask
	}
	n.Slots[i] = id + 1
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
