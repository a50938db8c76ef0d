// Package text reads corpora: it finds the mentions of entities, and takes the words between two mentions in a
// sentence as a relation between them.
package text

import "github.com/lacuna/lacuna/internal/graph"

// Corpus is what some documents say about entities.
type Corpus struct {
	Entities, Phrases graph.Names  // only entities that are mentioned
	Triples           []graph.Fact // distinct, in order of appearance; the head is the earlier mention, the relation a phrase
	Counts            []int32      // how often each triple occurred
	Quotes            Quotes
	Mentions          []Mention  // in reading order
	Facts             graph.List // what the corpus's own annotations state
	Stats             Stats
}

// Mention is an entity's place in the corpus, in running numbers from 0.
type Mention struct {
	Entity   int32
	Document int32 // a JSON document, a file, a Markdown heading's section, or a row of triples
	Line     int32 // goes up at a line break that ends a sentence, and once more for a blank line
	Sentence int32
}

// Stats says how much was read, linked and left out.
type Stats struct {
	Files, SkippedFiles int
	Documents           int
	Bytes               int64 // of text, after decompression
	Sentences           int
	PairedSentences     int // those that mention two entities or more
	CutSentences        int // overlong ones, whose pieces each count as a sentence
	Mentions            int
	AmbiguousMentions   int // left out, as their name fits several entities
	DroppedPairs        int // pairs of mentions that were too far apart, or not neighbours in a list
}
