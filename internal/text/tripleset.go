package text

import (
	"strings"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
)

const batchBytes = 256 << 10

// tripleSet fills a corpus's Phrases, Triples, Counts and Quotes. That is a third of all the work, so it is done a
// batch behind the reading, on another goroutine. Batches go in order, so the result is always the same.
type tripleSet struct {
	filling, storing batch
	stored           sync.WaitGroup

	// Where a triple is in Triples. Most phrases have just one, which then needs no place in a large map.
	firstPlaces []int32 // for each phrase
	laterPlaces map[graph.Fact]int32
}

type batch struct {
	phrases    []byte
	pairs      []pair
	sentences  []pairedSentence
	quoteBytes int
}

type pair struct {
	head, tail int32
	phraseEnd  int
}

type pairedSentence struct {
	quote
	pairsEnd int
}

func (s *tripleSet) add(head int32, phrase []byte, tail int32) {
	b := &s.filling
	b.phrases = append(b.phrases, phrase...)
	b.pairs = append(b.pairs, pair{head, tail, len(b.phrases)})
}

// endSentence says where the triples since the last call came from.
func (s *tripleSet) endSentence(c *Corpus, q quote) {
	b := &s.filling
	q.text = strings.Clone(q.text) // or it would keep its whole paragraph alive
	b.sentences = append(b.sentences, pairedSentence{q, len(b.pairs)})
	if b.quoteBytes += len(q.text); b.quoteBytes+len(b.phrases) >= batchBytes {
		s.stored.Wait()
		s.filling, s.storing = s.storing, s.filling
		s.stored.Go(func() { s.store(c, &s.storing) })
	}
}

// finish brings the corpus up to date.
func (s *tripleSet) finish(c *Corpus) {
	s.stored.Wait()
	s.store(c, &s.filling)
}

// store empties a batch into the corpus.
func (s *tripleSet) store(c *Corpus, b *batch) {
	phrases, phraseStart, pairsStart := string(b.phrases), 0, 0
	for _, sentence := range b.sentences {
		for _, p := range b.pairs[pairsStart:sentence.pairsEnd] {
			c.Phrases.Text, c.Phrases.Ends = roomy(c.Phrases.Text), roomy(c.Phrases.Ends)
			s.count(c, graph.Fact{Head: p.head, Relation: c.Phrases.Add(phrases[phraseStart:p.phraseEnd]), Tail: p.tail})
			phraseStart = p.phraseEnd
		}
		c.Quotes.cover(len(c.Triples), sentence.quote)
		pairsStart = sentence.pairsEnd
	}
	*b = batch{phrases: b.phrases[:0], pairs: b.pairs[:0], sentences: b.sentences[:0]}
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

// roomy doubles a slice that is nearly full. Append adds only a quarter, and so copies a large one many times.
func roomy[T any](s []T) []T {
	if len(s) > cap(s)-cap(s)/16 {
		return append(make([]T, 0, 2*cap(s)), s...)
	}
	return s
}
