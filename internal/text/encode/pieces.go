package encode

import (
	"context"
	"math/bits"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
)

// cutter divides a phrase into the pieces that have vectors. Model files hold the pieces, so it must not change.
type cutter struct {
	cut     func(phrase string) []string
	least   int  // triples that a piece must occur in, in a corpus of some size
	most    int  // pieces in a vocabulary
	ordered bool // an unknown piece keeps its place, as the first of the vocabulary
}

var cutters = map[string]*cutter{
	Token:  {func(phrase string) []string { return []string{phrase} }, 1, 1 << 18, true},
	Ngrams: {ngrams, 10, 1 << 13, false},
	BiLSTM: {words, 2, 1 << 15, true},
}

// Marks for what is not text. No phrase has a tab.
const (
	anyPhrase = "\t"
	gap       = "\t…"
	edge      = "\t|"
)

// ends is the words of a phrase that are near either mention, which say the most about them.
func ends(phrase string, each int) []string {
	words := strings.Fields(phrase)
	if len(words) <= 2*each {
		return words
	}
	return append(append(words[:each], gap), words[len(words)-each:]...)
}

// words ends in a mark, so that an empty phrase is a sequence too.
func words(phrase string) []string { return append(ends(phrase, 8), edge) }

// ngrams is a piece that all phrases share, then the phrase's length, itself, its words and its pairs of words.
func ngrams(phrase string) []string {
	length := bits.Len(uint(strings.Count(phrase, " ") + min(len(phrase), 1)))
	pieces, previous := []string{anyPhrase, "\t" + strconv.Itoa(length), "\t=" + phrase}, edge
	for _, word := range ends(phrase, 4) {
		pieces, previous = append(pieces, word, previous+" "+word), word
	}
	return append(pieces, previous+" "+edge)
}

// Vocabulary is the commonest pieces of some phrases, each of which occurs in so many triples.
// A rare piece would only learn its few pairs by heart.
func Vocabulary(name string, phrases []string, triples []int) *graph.Names {
	c, total := cutters[name], 0
	var all graph.Names
	var counts []int
	for i, phrase := range phrases {
		total += triples[i]
		for _, piece := range c.cut(phrase) {
			id := all.Add(piece)
			if int(id) == len(counts) {
				counts = append(counts, 0)
			}
			counts[id] += triples[i]
		}
	}
	top := rank.NewTop[int32](c.most, float32(min(c.least, 1+total/1000)-1))
	for id, count := range counts {
		top.Add(int32(id), float32(count))
	}
	vocabulary := &graph.Names{}
	vocabulary.Add(anyPhrase)
	for _, piece := range top.Best() {
		vocabulary.Add(all.Name(piece.Item))
	}
	return vocabulary
}

// Knows reports that an encoder can tell a phrase from others, as it has some of its words.
func Knows(name string, vocabulary *graph.Names, phrase string) bool {
	if IsPretrained(name) || phrase == "" && name != Token {
		return true
	}
	for _, piece := range cutters[name].cut(phrase) {
		if _, ok := vocabulary.ID(piece); ok && !strings.Contains(piece, "\t") {
			return true
		}
	}
	return false
}

// pieces is some phrases as rows of a table.
type pieces struct {
	*cutter
	vocabulary *graph.Names
	rows       []int32
	starts     []int
}

func (p *pieces) Read(ctx context.Context, _ *kernel.Pool, phrases []string) error {
	p.rows, p.starts = nil, []int{0}
	for _, phrase := range phrases {
		for _, piece := range p.cut(phrase) {
			if row, known := p.vocabulary.ID(piece); known || p.ordered {
				p.rows = append(p.rows, row)
			}
		}
		p.starts = append(p.starts, len(p.rows))
	}
	return ctx.Err()
}

func (p *pieces) of(phrase int32) []int32 { return p.rows[p.starts[phrase]:p.starts[phrase+1]] }
