package tokens

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A splitter passes on the words of a text, none empty, until told false. It then returns false.
type splitter func(text string, word func(string) bool) bool

type splitterSpec struct {
	Type          string
	PreTokenizers []splitterSpec

	AddPrefixSpace *bool `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"`

	Replacement   string
	PrependScheme string `json:"prepend_scheme"`
	Split         *bool
}

func (s splitterSpec) build() (splitter, error) {
	switch s.Type {
	case "", "Sequence":
		return s.sequence()
	case "BertPreTokenizer":
		return splitAtPunctuation, nil
	case "WhitespaceSplit":
		return splitAtSpace, nil
	case "ByteLevel":
		return s.byteLevel, nil
	case "Metaspace":
		if s.Replacement == "" || s.PrependScheme == "first" {
			return nil, errors.New(`the pre-tokenizer Metaspace is not supported with no replacement or the prepend_scheme "first"`)
		}
		return s.metaspace, nil
	}
	return nil, fmt.Errorf("the pre-tokenizer %s is not supported", s.Type)
}

func (s splitterSpec) sequence() (splitter, error) {
	steps, err := buildAll(s.PreTokenizers, splitterSpec.build)
	all := func(text string, word func(string) bool) bool { return word(text) }
	for _, step := range steps {
		earlier := all
		all = func(text string, word func(string) bool) bool {
			return earlier(text, func(part string) bool { return step(part, word) })
		}
	}
	return all, err
}

// splitBy takes words off the start of text, given the length of the first.
func splitBy(text string, length func(string) int, word func(string) bool) bool {
	for text != "" {
		n := length(text)
		if !word(text[:n]) {
			return false
		}
		text = text[n:]
	}
	return true
}

func splitAtSpace(text string, word func(string) bool) bool {
	for field := range strings.FieldsSeq(text) {
		if !word(field) {
			return false
		}
	}
	return true
}

func splitAtPunctuation(text string, word func(string) bool) bool {
	length := func(field string) int {
		_, first := utf8.DecodeRuneInString(field)
		return max(first, prefixLength(field, func(r rune) bool { return !isPunctuation(r) }))
	}
	return splitAtSpace(text, func(field string) bool { return splitBy(field, length, word) })
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// metaspace turns each space into a mark that starts a word.
func (s splitterSpec) metaspace(text string, word func(string) bool) bool {
	mark := s.Replacement
	text = strings.ReplaceAll(text, " ", mark)
	if unlessFalse(s.AddPrefixSpace) && s.PrependScheme != "never" && !strings.HasPrefix(text, mark) {
		text = mark + text
	}
	return splitBy(text, func(rest string) int {
		if next := strings.Index(rest[1:], mark); next >= 0 && unlessFalse(s.Split) {
			return 1 + next
		}
		return len(rest)
	}, word)
}

// byteLevel splits as GPT-2 does, and spells each byte as one printable character.
func (s splitterSpec) byteLevel(text string, word func(string) bool) bool {
	if unlessFalse(s.AddPrefixSpace) && text[0] != ' ' {
		text = " " + text
	}
	spelled := func(part string) bool { return word(spellBytes(part)) }
	if !unlessFalse(s.UseRegex) {
		return spelled(text)
	}
	return splitBy(text, byteLevelWordLength, spelled)
}

// byteLevelWordLength matches 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+, whose
// look-ahead package regexp lacks.
func byteLevelWordLength(text string) int {
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, ending) {
			return len(ending)
		}
	}
	rest := strings.TrimPrefix(text, " ")
	for _, class := range [...]func(rune) bool{unicode.IsLetter, unicode.IsNumber, isSign} {
		if n := prefixLength(rest, class); n > 0 {
			return len(text) - len(rest) + n
		}
	}
	spaces := prefixLength(text, unicode.IsSpace)
	if _, last := utf8.DecodeLastRuneInString(text[:spaces]); last < spaces && spaces < len(text) {
		return spaces - last
	}
	return spaces
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsSpace(r) }

// spellBytes keeps the printable bytes of Latin-1, and numbers the others from U+0100.
func spellBytes(text string) string {
	var spelled strings.Builder
	for _, b := range []byte(text) {
		r := rune(b)
		switch {
		case r <= ' ':
			r += 0x100
		case 0x7F <= r && r <= 0xA0:
			r += 0x121 - 0x7F
		case r == 0xAD:
			r = 0x143
		}
		spelled.WriteRune(r)
	}
	return spelled.String()
}

func unlessFalse(option *bool) bool { return option == nil || *option }
