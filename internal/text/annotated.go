package text

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/lacuna/lacuna/internal/facts"
)

// annotated is a mention that a document marks itself, by words that are counted through all its sentences.
type annotated struct {
	entity     string
	first, end int
}

func isSpan(span []int, words int) bool {
	return len(span) == 2 && 0 <= span[0] && span[0] < span[1] && span[1] <= words
}

func badSpan(name string, span []int, words int) error {
	return fmt.Errorf("the span %v of %.80q is not a [start, end) within %d tokens", span[:min(len(span), 4)], name, words)
}

// addAnnotated adds a document that comes split into sentences and words. A mention that runs past the end of its
// sentence stops there.
func (r *Reader) addAnnotated(q quote, sentences [][]string, mentions []annotated) {
	slices.SortFunc(mentions, func(a, b annotated) int {
		return cmp.Or(a.first-b.first, a.end-b.end, cmp.Compare(a.entity, b.entity))
	})
	mentions = slices.Compact(mentions)
	b, t := &r.builder, &r.scratch
	b.startDocument()
	var text []byte
	var starts []int32 // of each word in text
	var spans []span
	tokenAt := func(word int) int {
		start := starts[min(word, len(starts)-1)]
		return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].end > start })
	}
	offset := 0
	for _, words := range sentences {
		text, starts, spans = text[:0], starts[:0], spans[:0]
		for _, word := range words {
			starts = append(starts, int32(len(text)))
			if word != startMarker && word != endMarker {
				text = append(append(text, word...), ' ')
			}
		}
		starts = append(starts, int32(len(text)))
		q.text = string(text[:max(0, len(text)-1)])
		t.split(q.text)
		for ; len(mentions) > 0 && mentions[0].first < offset+len(words); mentions = mentions[1:] {
			m := mentions[0]
			spans = append(spans, span{b.Entities.Add(m.entity), tokenAt(m.first - offset), tokenAt(m.end - offset)})
		}
		if offset += len(words); len(t.tokens)+len(spans) > 0 {
			b.addSentence(q, t, spans, len(t.tokens) > maxSentenceTokens)
		}
	}
}

func (r *Reader) addFact(head, relation, tail string) {
	if head, relation, tail = facts.Clean(head), facts.Clean(relation), facts.Clean(tail); head != "" && relation != "" && tail != "" && head != tail {
		r.builder.Facts.Add(head, relation, tail)
	}
}
