package text

import (
	"runtime"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

const batchBytes = 256 << 10

// tripleSet fills a corpus's Phrases, Triples, Counts and Quotes. That is a third of all the work, so it is done some
// batches behind the linking.
type tripleSet struct {
	batches relay[batch]
	ids     []int32 // of the phrases of the batch being stored

	// Where a triple is in Triples. Most phrases have just one, which then needs no place in a large map.
	firstPlaces []int32 // for each phrase
	laterPlaces map[graph.Fact]int32
}

type batch struct {
	phrases    []byte
	phraseEnds []int64 // for each pair
	pairs      []pair
	quotes     []byte // copied, or each would keep its whole paragraph alive
	sentences  []pairedSentence
}

type pair struct{ head, tail int32 }

type pairedSentence struct {
	quote
	quoteEnd, pairsEnd int
}

func (s *tripleSet) add(head int32, phrase []byte, tail int32) {
	b := s.batches.filling()
	b.phrases = append(b.phrases, phrase...)
	b.phraseEnds = append(b.phraseEnds, int64(len(b.phrases)))
	b.pairs = append(b.pairs, pair{head, tail})
}

// endSentence says where the triples since the last call came from.
func (s *tripleSet) endSentence(c *Corpus, q quote) {
	b := s.batches.filling()
	b.quotes, q.text = append(b.quotes, q.text...), ""
	b.sentences = append(b.sentences, pairedSentence{q, len(b.quotes), len(b.pairs)})
	if len(b.quotes)+len(b.phrases) >= batchBytes {
		s.batches.pass(func(b *batch) { s.store(c, b) })
	}
}

// finish brings the corpus up to date.
func (s *tripleSet) finish(c *Corpus) { s.batches.finish(func(b *batch) { s.store(c, b) }) }

// store empties a batch into the corpus.
func (s *tripleSet) store(c *Corpus, b *batch) {
	c.Phrases.Text, c.Phrases.Ends = roomFor(c.Phrases.Text, len(b.phrases)), roomFor(c.Phrases.Ends, len(b.pairs))
	s.ids = c.Phrases.AddAll(s.ids[:0], b.phrases, b.phraseEnds)
	s.warm(c)
	next, quoteStart := 0, 0
	for _, sentence := range b.sentences {
		for ; next < sentence.pairsEnd; next++ {
			s.count(c, graph.Fact{Head: b.pairs[next].head, Relation: s.ids[next], Tail: b.pairs[next].tail})
		}
		c.Quotes.cover(len(c.Triples), b.quotes[quoteStart:sentence.quoteEnd], sentence.quote)
		quoteStart = sentence.quoteEnd
	}
	*b = batch{b.phrases[:0], b.phraseEnds[:0], b.pairs[:0], b.quotes[:0], b.sentences[:0]}
}

// warm brings the first triple of each phrase into the cache, with reads that overlap.
func (s *tripleSet) warm(c *Corpus) {
	sum := int32(0)
	for _, id := range s.ids {
		if int(id) < len(s.firstPlaces) {
			sum += c.Triples[s.firstPlaces[id]].Head
		}
	}
	runtime.KeepAlive(sum)
}

func (s *tripleSet) count(c *Corpus, triple graph.Fact) {
	place := s.place(c, triple)
	if int(place) == len(c.Triples) {
		c.Triples, c.Counts = append(roomy(c.Triples), triple), append(roomy(c.Counts), 0)
	}
	c.Counts[place]++
}

// place is where a triple is in Triples, or their number if it is new.
func (s *tripleSet) place(c *Corpus, triple graph.Fact) int32 {
	next := int32(len(c.Triples))
	if int(triple.Relation) == len(s.firstPlaces) {
		s.firstPlaces = append(roomy(s.firstPlaces), next)
		return next
	}
	if first := s.firstPlaces[triple.Relation]; c.Triples[first] == triple {
		return first
	}
	if place, ok := s.laterPlaces[triple]; ok {
		return place
	}
	if s.laterPlaces == nil {
		s.laterPlaces = map[graph.Fact]int32{}
	}
	s.laterPlaces[triple] = next
	return next
}

// roomFor doubles a slice that has no room for more items. Append adds only a quarter, and so copies a large one many
// times, and into small pages.
func roomFor[T any](s []T, more int) []T {
	if len(s)+more > cap(s) {
		return append(kernel.Allocate[T](2*len(s) + more)[:0], s...)
	}
	return s
}

func roomy[T any](s []T) []T { return roomFor(s, 1) }
