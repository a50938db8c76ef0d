package tokens

import (
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"
)

// unigram cuts a word into the pieces whose scores have the highest sum.
type unigram struct {
	known        vocabulary
	scores       []float64
	longest      int // piece, in bytes
	unknown      int32
	unknownScore float64
}

func newUnigram(s modelSpec) (vocabulary, cutter, error) {
	const unknownPenalty = 10
	var entries [][2]any
	if err := json.Unmarshal(s.Vocab, &entries); err != nil {
		return nil, nil, err
	}
	if s.UnknownID == nil || *s.UnknownID < 0 || int(*s.UnknownID) >= len(entries) {
		return nil, nil, errors.New("unk_id is not in the vocabulary")
	}
	u := &unigram{known: make(vocabulary, len(entries)), unknown: *s.UnknownID}
	for id, entry := range entries {
		piece, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return nil, nil, errors.New("the vocabulary is not pairs of piece and score")
		}
		u.known[piece], u.scores, u.longest = int32(id), append(u.scores, score), max(u.longest, len(piece))
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	return u.known, u.cut, nil
}

func (u *unigram) cut(ids []int32, word string) []int32 {
	// best[end] is the last piece of the best way to cut word[:end].
	type piece struct {
		total      float64
		id, length int32
	}
	best := make([]piece, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		if total := best[start].total + score; best[end].length == 0 || total > best[end].total {
			best[end] = piece{total, id, int32(end - start)}
		}
	}
	for start := range word {
		_, first := utf8.DecodeRuneInString(word[start:])
		for end := start + first; end <= min(len(word), start+max(first, u.longest)); end++ {
			if id, ok := u.known[word[start:end]]; ok {
				offer(start, end, id, u.scores[id])
			} else if end == start+first {
				offer(start, end, u.unknown, u.unknownScore)
			}
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end -= int(best[end].length) {
		// A run of unknown characters is one token.
		if id := best[end].id; id != u.unknown || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
