package lexicon

import (
	"encoding/binary"
	"math"
)

// index is the lemmas and what exact search knows of them, in arrays that are used as they lie in the file. All
// that concerns a lemma is in one record, so a look-up waits for memory twice.
//
// A record is the lemma's length, the lemma, its row plus one, and its numbers of senses and of ties, with every
// number a uvarint; then the senses in order of node; then the ties in order of target.
type index struct {
	buckets []int32 // where the records of each hash begin, and then their size
	records []byte
	ends    []int32 // synsets are the nodes of a forest in preorder; those under node n are from n+1 up to ends[n]
	sources []string
}

// entry is a record that was found.
type entry struct {
	place        uint32 // in the records, which identifies it
	row          int    // in the embedding, or noRow
	senses, ties []byte
}

const noRow = -1

// sense is a node, whether it is inherited, a class and a level, in 20, 1, 3 and 8 bits. An inherited sense is not the
// lemma's own: it is a second parent of one of its senses or their ancestors, which the forest cannot show.
type sense uint32

const (
	senseSize    = 4
	mostNodes    = 1 << 20
	inheritedBit = 1 << 11
)

func (s sense) node() int32     { return int32(s >> 12) }
func (s sense) inherited() bool { return s&inheritedBit != 0 }
func (s sense) class() Class    { return Class(s >> 8 & 7) }
func (s sense) level() int      { return int(s & 0xff) } // grows with the log of how often the sense is meant

func senseAt(senses []byte, i int) sense { return sense(binary.LittleEndian.Uint32(senses[i:])) }

// tie is a link between two lemmas, kept by the later one's record alone.
type tie struct {
	target           uint32
	relation         Relation
	class, thatClass Class
	source, strength uint8
}

const tieSize = 8

func tieAt(ties []byte, i int) tie {
	b := ties[i:][:tieSize]
	return tie{binary.LittleEndian.Uint32(b), Relation(b[4]), Class(b[5] >> 4), Class(b[5] & 15), b[6], b[7]}
}

func (t tie) appendTo(dst []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, t.target), byte(t.relation), byte(t.class<<4|t.thatClass), t.source, t.strength)
}

func (t tie) probability() float32 { return float32(t.strength) / math.MaxUint8 }

// bucketOf hashes by FNV-1a, which is part of the file's format.
func bucketOf(lemma string, buckets int) int {
	hash := uint32(2166136261)
	for i := range len(lemma) {
		hash = (hash ^ uint32(lemma[i])) * 16777619
	}
	return int(hash % uint32(buckets))
}

// find gives an entry with no senses, ties or row for a lemma that is not there.
func (x *index) find(lemma string) (e entry, found bool) {
	found = x.scan(bucketOf(lemma, len(x.buckets)-1), lemma, &e)
	return e, found
}

// findPair is find for two lemmas, whose waits for memory overlap.
func (x *index) findPair(a, b string) (ofA, ofB entry) {
	i, j := bucketOf(a, len(x.buckets)-1), bucketOf(b, len(x.buckets)-1)
	fetch(x.records[x.buckets[i]:x.buckets[i+1]], x.records[x.buckets[j]:x.buckets[j+1]])
	x.scan(i, a, &ofA)
	x.scan(j, b, &ofB)
	return ofA, ofB
}

// fetch reads from each cache line of two slices, so that all are on their way at once. The sum only keeps the reads.
//
//go:noinline
func fetch(a, b []byte) (sum byte) {
	const line = 64
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	for i := 0; i < 4*line; i += line {
		sum += a[min(i, len(a)-1)] + b[min(i, len(b)-1)]
	}
	return sum
}

func (x *index) scan(bucket int, lemma string, e *entry) (found bool) {
	for place := int(x.buckets[bucket]); place < int(x.buckets[bucket+1]); {
		var name []byte
		if name, place = x.read(place, e); string(name) == lemma {
			return true
		}
	}
	*e = entry{place: math.MaxUint32, row: noRow}
	return false
}

func (x *index) read(place int, e *entry) (lemma []byte, next int) {
	e.place = uint32(place)
	size, place := x.number(place)
	lemma = x.records[place:][:size]
	row, place := x.number(place + size)
	senses, place := x.number(place)
	ties, place := x.number(place)
	e.row, e.senses = row-1, x.records[place:][:senses*senseSize]
	e.ties = x.records[place+len(e.senses):][:ties*tieSize]
	return lemma, place + len(e.senses) + len(e.ties)
}

func (x *index) number(place int) (n, next int) {
	value, size := binary.Uvarint(x.records[place:])
	return int(value), place + size
}
