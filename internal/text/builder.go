package text

import (
	"slices"
	"unsafe"

	"github.com/lacuna/lacuna/internal/graph"
)

// These keep the triples of a sentence in proportion to its length.
const (
	maxSentenceTokens = 1000
	maxSentenceBytes  = 16 << 10
	maxMentions       = 64 // a sentence with more is a list, in which only neighbours are paired
	maxPhraseTokens   = 100
	maxPhraseBytes    = 2000
)

// span is a mention in a sentence: the tokens from first up to end.
type span struct {
	entity     int32 // of the corpus
	first, end int
}

// builder makes a corpus from sentences whose mentions are known.
type builder struct {
	Corpus
	places     map[graph.Fact]int32 // in Triples
	line       int32                // as in Mention
	lineBreaks int32                // since the last sentence
}

func (b *builder) startDocument() {
	b.Stats.Documents++
	b.breakLines(1)
}

func (b *builder) breakLines(count int32) { b.lineBreaks = max(b.lineBreaks, count) }

// addSentence takes mentions in order of their first tokens.
func (b *builder) addSentence(q quote, t *tokenised, mentions []span, overlong bool) {
	if b.Stats.Sentences > 0 {
		b.line += b.lineBreaks
	}
	b.lineBreaks = 0
	for _, m := range mentions {
		b.Mentions = append(b.Mentions, Mention{m.entity, int32(b.Stats.Documents - 1), b.line, int32(b.Stats.Sentences)})
	}
	b.Stats.Sentences++
	b.Stats.Mentions += len(mentions)
	if !slices.ContainsFunc(mentions, func(m span) bool { return m.entity != mentions[0].entity }) {
		return
	}
	b.Stats.PairedSentences++
	partners := maxMentions
	if overlong || len(mentions) > maxMentions {
		partners = 1
	}
	for i, head := range mentions {
		later := mentions[i+1:]
		for j, tail := range later {
			phrase := t.phrase(head.end, tail.first)
			if j == partners || tail.first-head.end > maxPhraseTokens || len(phrase) > maxPhraseBytes {
				b.Stats.DroppedPairs += len(later) - j
				break
			}
			if tail.entity != head.entity && tail.first >= head.end {
				b.addTriple(head.entity, phrase, tail.entity)
			}
		}
	}
	b.quoteNewTriples(q)
}

func (b *builder) addTriple(head int32, phrase []byte, tail int32) {
	// Add copies what it keeps.
	triple := graph.Fact{Head: head, Relation: b.Phrases.Add(unsafe.String(unsafe.SliceData(phrase), len(phrase))), Tail: tail}
	if place, ok := b.places[triple]; ok {
		b.Counts[place]++
		return
	}
	if b.places == nil {
		b.places = map[graph.Fact]int32{}
	}
	b.places[triple] = int32(len(b.Triples))
	b.Triples, b.Counts = append(b.Triples, triple), append(b.Counts, 1)
}

// quoteNewTriples keeps a sentence if some triples have none yet.
func (b *builder) quoteNewTriples(q quote) {
	if len(b.Quotes.Sentences) == len(b.Triples) {
		return
	}
	sentence := b.Quotes.add(q)
	for len(b.Quotes.Sentences) < len(b.Triples) {
		b.Quotes.Sentences = append(b.Quotes.Sentences, sentence)
	}
}
