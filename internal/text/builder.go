package text

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
)

// These keep the work for a sentence linear in its length.
const (
	maxPartners     = 32  // the later mentions that a mention pairs with
	maxPhraseTokens = 100 // between two mentions
)

// span is a mention in a sentence: the tokens from first up to end.
type span struct {
	entity     int32 // of the corpus
	first, end int
}

// builder makes a corpus from sentences whose mentions are known.
type builder struct {
	Corpus
	places map[graph.Fact]int32 // in Triples
	line   int32                // as in Mention
}

func (b *builder) startDocument() {
	if b.Stats.Documents > 0 {
		b.line++
	}
	b.Stats.Documents++
}

// addSentence takes mentions in order of their first tokens.
func (b *builder) addSentence(q quote, t *tokenised, mentions []span) {
	for _, m := range mentions {
		b.Mentions = append(b.Mentions, Mention{m.entity, int32(b.Stats.Documents - 1), b.line, int32(b.Stats.Sentences)})
	}
	b.Stats.Sentences++
	b.Stats.Mentions += len(mentions)
	if !slices.ContainsFunc(mentions, func(m span) bool { return m.entity != mentions[0].entity }) {
		return
	}
	b.Stats.PairedSentences++
	before := len(b.Triples)
	for i, head := range mentions {
		later := mentions[i+1:]
		for j, tail := range later {
			if j == maxPartners || tail.first-head.end > maxPhraseTokens {
				b.Stats.DroppedPairs += len(later) - j
				break
			}
			if tail.entity != head.entity && tail.first >= head.end {
				b.addTriple(head.entity, string(t.phrase(head.end, tail.first)), tail.entity)
			}
		}
	}
	if len(b.Triples) > before {
		b.quoteNewTriples(q)
	}
}

func (b *builder) addTriple(head int32, phrase string, tail int32) {
	triple := graph.Fact{Head: head, Relation: b.Phrases.Add(phrase), Tail: tail}
	if place, ok := b.places[triple]; ok {
		b.Counts[place]++
		return
	}
	b.places[triple] = int32(len(b.Triples))
	b.Triples, b.Counts = append(b.Triples, triple), append(b.Counts, 1)
}

// quoteNewTriples gives a sentence to the triples that have none yet.
func (b *builder) quoteNewTriples(q quote) {
	sentence := b.Quotes.add(q)
	for len(b.Quotes.Sentences) < len(b.Triples) {
		b.Quotes.Sentences = append(b.Quotes.Sentences, sentence)
	}
}
