package text

import "slices"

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
	triples    tripleSet
	line       int32 // as in Mention
	lineBreaks int32 // since the last sentence
}

func (b *builder) startDocument() {
	b.Stats.Documents++
	b.breakLines(1)
}

func (b *builder) breakLines(count int32) { b.lineBreaks = max(b.lineBreaks, count) }

// addMentions takes those of a sentence, and reports whether they are of two entities or more.
func (b *builder) addMentions(mentions []span) (paired bool) {
	if b.Stats.Sentences > 0 {
		b.line += b.lineBreaks
	}
	b.lineBreaks = 0
	for _, m := range mentions {
		b.Mentions = append(roomy(b.Mentions), Mention{m.entity, int32(b.Stats.Documents - 1), b.line, int32(b.Stats.Sentences)})
	}
	b.Stats.Sentences++
	b.Stats.Mentions += len(mentions)
	if !slices.ContainsFunc(mentions, func(m span) bool { return m.entity != mentions[0].entity }) {
		return false
	}
	b.Stats.PairedSentences++
	return true
}

// addSentence takes mentions in order of their first tokens.
func (b *builder) addSentence(q quote, t *tokenised, mentions []span, overlong bool) {
	if !b.addMentions(mentions) {
		return
	}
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
				b.triples.add(head.entity, phrase, tail.entity)
			}
		}
	}
	b.triples.endSentence(&b.Corpus, q)
}
