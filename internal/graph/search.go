package graph

import (
	"bytes"
	"iter"
)

// How well a name fits what someone has typed so far, the best first. Near misses follow.
const (
	sameWords = iota
	nameStart
	wordStart
	inside
	nearMiss
)

// Search yields the names that fit some text, each with a cost: the lower, the better it fits. Case and punctuation
// do not count, unless the text has nothing else.
func (n *Names) Search(text string) iter.Seq2[int32, int] {
	return func(yield func(int32, int) bool) {
		q := newQuery(text)
		spaced := append([]byte{' '}, q.words...)
		for id := range int32(n.Len()) {
			cost := far
			if len(q.words) > 0 {
				cost = q.fit(n.bytes(id), spaced)
			} else if bytes.Contains(n.bytes(id), []byte(text)) {
				cost = inside
			}
			if cost < far && !yield(id, cost) {
				return
			}
		}
	}
}

func (q *query) fit(name, spaced []byte) int {
	q.scratch = appendWords(q.scratch[:0], name)
	switch at := bytes.Index(q.scratch, q.words); {
	case at < 0:
		return nearMiss + q.cost(name)
	case len(q.scratch) == len(q.words):
		return sameWords
	case at == 0:
		return nameStart
	case bytes.Contains(q.scratch, spaced):
		return wordStart
	}
	return inside
}
