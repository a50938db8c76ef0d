package parser

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// MostTokens is the length of the longest sentence that is parsed.
const MostTokens = 150

// mostBytes spares splitting a whole book to find it too long.
const mostBytes = 100 * MostTokens

// The reasons why a sentence is not parsed.
var (
	ErrEmpty      = errors.New("the sentence has no words")
	ErrTooLong    = errors.New("the sentence is too long")
	ErrNotEnglish = errors.New("the sentence does not look like English, the only language that is parsed")
)

// accept splits a sentence that can be parsed.
func (p *Parser) accept(sentence string) ([]string, error) {
	if sentence = strings.TrimSpace(sentence); len(sentence) > mostBytes {
		return nil, fmt.Errorf("%w: it has %d bytes and the limit is %d; split it into shorter ones", ErrTooLong, len(sentence), mostBytes)
	}
	tokens := words.Split(sentence)
	switch {
	case words.First(tokens) < 0:
		return nil, ErrEmpty
	case len(tokens) > MostTokens:
		return nil, fmt.Errorf("%w: it has %d tokens and the limit is %d; split it into shorter ones", ErrTooLong, len(tokens), MostTokens)
	case !p.isEnglish(tokens):
		return nil, ErrNotEnglish
	}
	return tokens, nil
}

// The commonest words of English, and of its neighbours in the same alphabet.
const (
	englishWords = " the is are was were has have does did not every some all each there and of to with that this it he she they "
	foreignWords = " der das ein eine ist und nicht een het niet le les une est et il el los un una la que che uma não och är jest "
)

// isEnglish weighs known words against unknown ones. The commonest count twice, so "every wug blicks" passes. Names,
// rare words and those of one or two letters, which any language may have, count for neither side.
func (p *Parser) isEnglish(tokens []string) bool {
	var known, neutral, unknown int
	first := words.First(tokens)
	for i, token := range tokens {
		word := strings.ToLower(token)
		switch familiarity := p.familiarity(word); {
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
			unknown++
		case !strings.ContainsFunc(word, unicode.IsLetter):
		case strings.Contains(englishWords, " "+word+" "):
			known += 2
		case strings.Contains(foreignWords, " "+word+" ") && (i == first || word == token):
			unknown += 2
		case familiarity > 1 && len(word) > 2:
			known++
		case familiarity > 0, i != first && word != token:
			neutral++
		default:
			unknown++
		}
	}
	return unknown <= known || unknown == known+1 && known+neutral > 0
}

// familiarity is 0 for an unknown word, 1 for one that WordNet lists but no corpus had, and otherwise more.
func (p *Parser) familiarity(word string) (highest int) {
	if p.tagger.Saw(word) {
		return 2
	}
	for _, class := range wordnet.Classes {
		highest = max(highest, p.tagger.Dictionary.Read(word, class).Entry.Frequency(class))
	}
	if hyphen := strings.LastIndexByte(word, '-'); highest == 0 && hyphen >= 0 {
		return p.familiarity(word[hyphen+1:])
	}
	return highest
}
