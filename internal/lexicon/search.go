package lexicon

import (
	"math"
	"sort"
)

// A link through WordNet is as likely as its two senses are usual. A sense's rarity is the log of how many times as
// often its lemma's commonest sense is meant, and a link's probability is exp(-weighted sum of the two rarities).
//
// The general word of a pair counts for little, since the specific one tells which sense is meant: beside a guitar,
// an instrument is a musical one. But a dog is not a person just because a rare dog is.
const (
	levelsPerNat = 16

	specificWeight, generalWeight, equalWeight = 7, 2, 5 // in twentieths
)

func likelihood(weightedLevels int) float32 {
	if weightedLevels == 0 {
		return 1
	}
	return float32(math.Exp(-float64(weightedLevels) / (20 * levelsPerNat)))
}

const wordnetSource = "wordnet"

// meanings is the senses of a word.
type meanings struct {
	senses []byte // of its class alone
	top    int    // the level of the commonest
}

func meaningsOf(senses []byte, class Class) (m meanings) {
	first, end := len(senses), len(senses)
	for i := 0; i < len(senses); i += senseSize { // a class's nodes lie together
		if s := senseAt(senses, i); class == AnyClass || s.class() == class {
			first, end, m.top = min(first, i), i+senseSize, max(m.top, s.level())
		}
	}
	m.senses = senses[first:end]
	return m
}

const unrelated = math.MaxInt

// climb finds the least weighted rarity of a sense of low that is one of high's, and of one that is under one of high's.
func (x *index) climb(low, high meanings) (same, under int) {
	same, under = unrelated, unrelated
	first := 0
	for j := 0; j < len(high.senses); j += senseSize {
		h := senseAt(high.senses, j)
		if h.inherited() {
			continue
		}
		for first < len(low.senses) && senseAt(low.senses, first).node() < h.node() {
			first += senseSize
		}
		for i := first; i < len(low.senses); i += senseSize {
			l := senseAt(low.senses, i)
			if l.node() >= x.ends[h.node()] {
				break
			}
			if lowRarity, highRarity := low.top-l.level(), high.top-h.level(); l.node() == h.node() && !l.inherited() {
				same = min(same, equalWeight*(lowRarity+highRarity))
			} else {
				under = min(under, specificWeight*lowRarity+generalWeight*highRarity)
			}
		}
	}
	return same, under
}

// search offers every link that the index has between two words.
func (x *index) search(links *Links, a, b *entry, aClass, bClass Class) {
	ofA, ofB := meaningsOf(a.senses, aClass), meaningsOf(b.senses, bClass)
	same, under := x.climb(ofA, ofB)
	_, over := x.climb(ofB, ofA)
	for r, rarity := range [...]int{Synonym: same, Hypernym: under, Hyponym: over} {
		if rarity != unrelated {
			links.Offer(Relation(r), likelihood(rarity), wordnetSource)
		}
	}

	turned := a.place < b.place
	if turned {
		a, b, aClass, bClass = b, a, bClass, aClass
	}
	first := sort.Search(len(a.ties)/tieSize, func(i int) bool { return tieAt(a.ties, i*tieSize).target >= b.place })
	for i := first * tieSize; i < len(a.ties); i += tieSize {
		t := tieAt(a.ties, i)
		if t.target != b.place {
			break
		}
		if turned {
			t.relation = t.relation.Converse()
		}
		if agree(t.class, aClass) && agree(t.thatClass, bClass) {
			links.Offer(t.relation, t.probability(), x.sources[t.source])
		}
	}
}

func agree(a, b Class) bool { return a == b || a == AnyClass || b == AnyClass }

type searcher struct{ *index }

func (s searcher) Relate(a, b Word) (links Links) {
	ofA, ofB := s.findPair(a.Lemma, b.Lemma)
	s.search(&links, &ofA, &ofB, a.Class, b.Class)
	return links
}

type plainSearcher struct{ searcher }

func (s plainSearcher) Relate(a, b Word) Links {
	links := s.searcher.Relate(a, b)
	for r := range links {
		if links[r].Probability > 0 {
			links[r].Probability = 1
		}
	}
	return links
}
