package tokens

import (
	"fmt"
	"unicode/utf8"
)

// newWordPiece takes the longest known piece again and again. A word that cannot be cut is unknown as a whole.
func newWordPiece(known vocabulary, s modelSpec) (cutter, error) {
	unknown, ok := known[s.UnknownToken]
	if !ok {
		return nil, fmt.Errorf("the vocabulary lacks the unknown token %q", s.UnknownToken)
	}
	return func(ids []int32, word string) []int32 {
		if utf8.RuneCountInString(word) > s.LongestWord {
			return append(ids, unknown)
		}
		before := len(ids)
		for prefix := ""; word != ""; prefix = s.Prefix {
			id, length := known.longestStart(prefix, word)
			if length == 0 {
				return append(ids[:before], unknown)
			}
			ids, word = append(ids, id), word[length:]
		}
		return ids
	}, nil
}

func (v vocabulary) longestStart(prefix, word string) (id int32, length int) {
	piece := prefix + word
	for length = len(word); length > 0; length-- {
		if id, ok := v[piece[:len(prefix)+length]]; ok {
			return id, length
		}
	}
	return 0, 0
}
