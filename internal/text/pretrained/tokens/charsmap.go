package tokens

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsmap is SentencePiece's compiled normaliser: a double-array trie whose leaves point into a run of replacements,
// each ended by a zero.
type charsmap struct {
	trie         []byte
	replacements string
}

func newCharsmap(data []byte) (normaliser, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, errors.New("precompiled_charsmap is cut short")
	}
	size, rest := binary.LittleEndian.Uint32(data), data[4:]
	return charsmap{rest[:size], string(rest[size:])}.normalise, nil
}

// normalise replaces a short grapheme whole if any start of it is in the trie. That is odd, but the reference does so.
func (c charsmap) normalise(text string) string {
	const shortGrapheme = 5 // bytes
	var normal strings.Builder
	normal.Grow(len(text))
	for each := graphemes.FromString(text); each.Next(); {
		grapheme := each.Value()
		if replacement, found := c.replace(grapheme); found && len(grapheme) <= shortGrapheme {
			normal.WriteString(replacement)
			continue
		}
		for character := range strings.SplitSeq(grapheme, "") {
			replacement, _ := c.replace(character)
			normal.WriteString(replacement)
		}
	}
	return normal.String()
}

// replace gives the replacement for the shortest start of text that has one, or else text.
func (c charsmap) replace(text string) (string, bool) {
	const isValue, hasLeaf, farOffset = 1 << 31, 1 << 8, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & farOffset >> 6) }
	node := offset(c.unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		node ^= uint32(text[i])
		unit := c.unit(node)
		if unit&(isValue|0xFF) != uint32(text[i]) {
			break
		}
		node ^= offset(unit)
		if unit&hasLeaf != 0 {
			start := min(int(c.unit(node)&^isValue), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return text, false
}

// unit is zero beyond the end, so that a damaged trie only fails to match.
func (c charsmap) unit(node uint32) uint32 {
	if node >= uint32(len(c.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.trie[4*node:])
}
