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

// isEnglish weighs known words against unknown ones. Names and numbers count for neither, and nor do most words of one
// or two letters, which every language has. English's own function words count twice, so "every wug blicks" passes.
func (p *Parser) isEnglish(tokens []string) bool {
	const functionWords = " the is are was were has have does did not every some all each there and of to with that this it he she they "
	var known, neutral, unknown int
	first := words.First(tokens)
	for i, token := range tokens {
		word := strings.ToLower(token)
		switch {
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
			unknown++
		case !strings.ContainsFunc(word, unicode.IsLetter):
		case strings.Contains(functionWords, " "+word+" "):
			known += 2
		case len(word) > 2 && p.knows(word):
			known++
		case len(word) <= 2 && p.tagger.Saw(word), i != first && word != token:
			neutral++
		default:
			unknown++
		}
	}
	return unknown <= known || unknown == known+1 && known+neutral > 0
}

func (p *Parser) knows(word string) bool {
	for _, class := range wordnet.Classes {
		if p.tagger.Dictionary.Read(word, class).Entry.Frequency(class) > 0 {
			return true
		}
	}
	_, last, hyphenated := strings.Cut(word, "-")
	return p.tagger.Saw(word) || hyphenated && p.knows(last)
}
