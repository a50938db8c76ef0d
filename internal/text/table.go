package text

import (
	"encoding/binary"
	"math/bits"
	"runtime"

	"github.com/lacuna/lacuna/internal/kernel"
)

// key is a hash of some tokens. At 64 bits it stands in for them, which spares each look-up a comparison.
type key uint64

// key is that of token i alone. It reads eight bytes at a time, past the form's end where it can.
func (t *tokenised) key(i int) key {
	form := t.form(i)
	k := key(len(form))
	for ; len(form) > 8; form = form[8:] {
		k = k.with(key(binary.LittleEndian.Uint64(form)))
	}
	if cap(form) < 8 {
		form = append(make([]byte, 0, 8), form...)
	}
	return k.with(key(binary.LittleEndian.Uint64(form[:8]) << (64 - 8*len(form))))
}

// with is the key of k's tokens and then another.
func (k key) with(next key) key {
	high, low := bits.Mul64(uint64((k+1)*0xa0761d6478bd642f^next), 0x9e3779b97f4a7c15)
	return key(high ^ low)
}

func (k key) bit() uint32 { return 1 << (k % 32) }

// node is what some tokens are: a name, the start of longer ones, or both.
type node struct {
	key       key // 0 in a free slot
	candidate int32
	followers uint32 // the bits of the tokens that come next in longer names, which spares most look-ups of others
}

// table holds nodes by their keys. With many names its cost is waiting for memory, which a Go map does several
// times a look-up. Here it is once, and many look-ups can wait together.
type table struct {
	slots []node // at most three quarters full, probed linearly
	count int
}

func newTable(slots int) table {
	return table{slots: kernel.Allocate[node](slots + 8)}
}

// scaled spreads keys over the numbers below n.
func (k key) scaled(n int) int {
	high, _ := bits.Mul64(uint64(k), uint64(n))
	return int(high)
}

// slot is where a key is, or where it would go.
func (t *table) slot(k key) *node {
	i := k.scaled(len(t.slots))
	for t.slots[i].key != k && t.slots[i].key != 0 {
		if i++; i == len(t.slots) {
			i = 0
		}
	}
	return &t.slots[i]
}

// warm brings the slots of some keys into the cache. As nothing waits for a result, the reads overlap.
func (t *table) warm(keys []key) {
	var sum key
	for _, k := range keys {
		i := k.scaled(len(t.slots))
		sum += t.slots[i].key + t.slots[min(i+2, len(t.slots)-1)].key // probing often runs into the next line
	}
	runtime.KeepAlive(sum)
}

// add finds a node or makes it. The pointer holds until the next call.
func (t *table) add(k key) *node {
	if 4*t.count >= 3*len(t.slots) {
		old := t.slots
		*t = newTable(2 * len(old))
		for _, n := range old {
			if n.key != 0 {
				*t.add(n.key) = n
			}
		}
	}
	n := t.slot(k)
	if n.key == 0 {
		n.key = k
		t.count++
	}
	return n
}
