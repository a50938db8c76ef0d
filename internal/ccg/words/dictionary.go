package words

import (
	"hash/fnv"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// Dictionary is what a tagger needs of WordNet, in flat arrays that a model file holds as they are.
type Dictionary struct {
	Keys      []int64     // the lemmas' hashes, in order
	Entries   []byte      // an Entry for each key
	Irregular graph.Names // irregular forms, each after its class's letter, and their lemmas
	Bases     []int32     // for each such form, the id of its lemma
}

// Entry describes a lemma. The zero value is that of one that WordNet lacks.
type Entry [entrySize]byte

// The places in an entry.
const (
	frequencies = 0 // four of them
	nounFile    = 4
	verbFile    = 5
	nameShare   = 6
	usualFrames = 7 // two bytes each
	allFrames   = 9
	entrySize   = 11
)

// Frequency is 0 if the lemma is not of the class, 1 if it is never seen so in WordNet's tagged corpus, and one more
// for each doubling of its count there.
func (e Entry) Frequency(class wordnet.Class) int { return int(e[frequencies+class-wordnet.Noun]) }

// NounFile is the lexicographer's file of the noun's first sense, such as that of animals.
func (e Entry) NounFile() int { return int(e[nounFile]) }

// VerbFile is the same for the verb.
func (e Entry) VerbFile() int { return int(e[verbFile]) }

// Name is 2 if the noun's first sense has a capital, 1 if another has, and otherwise 0.
func (e Entry) Name() int { return int(e[nameShare]) }

// The first two bits of [Entry.Frames].
const Intransitive, Transitive = 1, 2

// Frames has a bit for each kind of complement that the verb takes in its first sense, and in any.
func (e Entry) Frames() (usual, all uint16) {
	return uint16(e[usualFrames]) | uint16(e[usualFrames+1])<<8, uint16(e[allFrames]) | uint16(e[allFrames+1])<<8
}

// Entry looks up a lemma in lower case, or two joined by "_".
func (d *Dictionary) Entry(lemma string) Entry {
	if i, found := slices.BinarySearch(d.Keys, key(lemma)); found {
		return Entry(d.Entries[i*entrySize:])
	}
	return Entry{}
}

func key(lemma string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(lemma))
	return int64(hash.Sum64())
}

func irregularKey(form string, class wordnet.Class) string { return " NVAR"[class:class+1] + form }

func (d *Dictionary) irregular(form string, class wordnet.Class) (lemma string, found bool) {
	id, found := d.Irregular.ID(irregularKey(form, class))
	if !found {
		return "", false
	}
	return d.Irregular.Name(d.Bases[id]), true
}
