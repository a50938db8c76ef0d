package tokens

import (
	"container/heap"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// mergeSpec is written as "a b" or as ["a", "b"].
type mergeSpec [2]string

func (m *mergeSpec) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) != nil {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	m[0], m[1], _ = strings.Cut(joined, " ")
	return nil
}

// bpe starts from characters, and joins neighbours in the order of its merges.
type bpe struct {
	known  vocabulary
	merges map[[2]int32]merge
}

type merge struct{ rank, id int32 }

func newBPE(known vocabulary, s modelSpec) (cutter, error) {
	if s.Prefix != "" || s.Suffix != "" || s.Dropout != 0 || s.IgnoreMerges {
		return nil, errors.New("BPE is not supported with continuing_subword_prefix, end_of_word_suffix, dropout or ignore_merges")
	}
	b := bpe{known, make(map[[2]int32]merge, len(s.Merges))}
	for rank, pair := range s.Merges {
		var ids [3]int32
		for i, piece := range [...]string{pair[0], pair[1], pair[0] + pair[1]} {
			var ok bool
			if ids[i], ok = known[piece]; !ok {
				return nil, fmt.Errorf("the vocabulary lacks %q, which a merge needs", piece)
			}
		}
		b.merges[[2]int32(ids[:2])] = merge{int32(rank), ids[2]}
	}
	return b.cut, nil
}

// cut keeps the possible merges in a heap, so that a very long word does not take quadratic time.
func (b bpe) cut(ids []int32, word string) []int32 {
	const joined = -1 // the id of a piece that has become part of its neighbour
	type piece struct {
		id             int32
		previous, next int
	}
	var pieces []piece
	for character := range strings.SplitSeq(word, "") {
		if id, ok := b.known[character]; ok {
			pieces = append(pieces, piece{id, len(pieces) - 1, len(pieces) + 1})
		}
	}
	mergeAt := func(left int) (m merge, ok bool) {
		if left >= 0 && pieces[left].next < len(pieces) {
			m, ok = b.merges[[2]int32{pieces[left].id, pieces[pieces[left].next].id}]
		}
		return m, ok
	}
	var queue mergeQueue
	consider := func(left int) {
		if m, ok := mergeAt(left); ok {
			heap.Push(&queue, placedMerge{m, left})
		}
	}
	for left := range pieces {
		consider(left)
	}
	for len(queue) > 0 {
		first := heap.Pop(&queue).(placedMerge)
		if m, ok := mergeAt(first.left); !ok || m != first.merge {
			continue // an earlier merge took one of its pieces
		}
		left := &pieces[first.left]
		right := &pieces[left.next]
		left.id, left.next, right.id = first.id, right.next, joined
		if left.next < len(pieces) {
			pieces[left.next].previous = first.left
		}
		consider(left.previous)
		consider(first.left)
	}
	for at := 0; at < len(pieces); at = pieces[at].next {
		ids = append(ids, pieces[at].id)
	}
	return ids
}

type placedMerge struct {
	merge
	left int
}

type mergeQueue []placedMerge

func (q mergeQueue) Len() int      { return len(q) }
func (q mergeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *mergeQueue) Push(m any)   { *q = append(*q, m.(placedMerge)) }

func (q mergeQueue) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].left < q[j].left
}

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
