// Package tokens turns text into a pretrained model's token ids, as Hugging Face's tokenizers library does: it finds
// the added tokens, normalises the rest, splits that into words, and cuts each word into pieces of the vocabulary.
package tokens

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// Tokeniser is safe for use by many threads.
type Tokeniser struct {
	rawTokens, normalTokens addedTokens // found before and after normalising
	normalise               normaliser
	split                   splitter
	cut                     cutter
	before, after           []int32 // round every text

	vocabulary vocabulary
}

// A cutter appends the ids of a word's pieces.
type cutter func(ids []int32, word string) []int32

type vocabulary map[string]int32

// IDs gives at most limit ids, which must exceed [Tokeniser.Marks]. What is left out is the end of the text.
func (t *Tokeniser) IDs(text string, limit int) []int32 {
	ids := append(make([]int32, 0, min(limit, len(text)/3+4)), t.before...)
	room := limit - len(t.after)
	added := func(id int32) bool {
		ids = append(ids, id)
		return len(ids) < room
	}
	word := func(word string) bool {
		ids = t.cut(ids, word)
		return len(ids) < room
	}
	t.rawTokens.split(strings.ToValidUTF8(text, "\uFFFD"), added, func(raw string) bool {
		return t.normalTokens.split(t.normalise(raw), added, func(normal string) bool { return t.split(normal, word) })
	})
	return append(ids[:min(len(ids), room)], t.after...)
}

// Marks is the number of ids that an empty text has.
func (t *Tokeniser) Marks() int { return len(t.before) + len(t.after) }

// Range gives the lowest and the highest id that a text can have.
func (t *Tokeniser) Range() (lowest, highest int32) {
	include := func(id int32) { lowest, highest = min(lowest, id), max(highest, id) }
	for _, id := range t.vocabulary {
		include(id)
	}
	for _, id := range t.IDs("", t.Marks()+1) {
		include(id)
	}
	for _, added := range []addedTokens{t.rawTokens, t.normalTokens} {
		for _, tokens := range added {
			for _, token := range tokens {
				include(token.ID)
			}
		}
	}
	return lowest, highest
}

// Fingerprint tells tokenisers apart by their vocabulary and by how they treat a sample, so it does not depend on the
// form of their files.
func (t *Tokeniser) Fingerprint() string {
	const sample = "The Café's  unbelievably ﬁne\t東京 menu,\x01 1984!"
	var sum uint64
	for token, id := range t.vocabulary {
		sum += uint64(crc32.ChecksumIEEE([]byte(token))) * uint64(id+1)
	}
	return fmt.Sprint(sum, t.IDs(sample, t.Marks()+2*len(sample)))
}
