package tokens

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type normaliser func(string) string

type normaliserSpec struct {
	Type        string
	Normalizers []normaliserSpec

	CleanText    bool  `json:"clean_text"`
	SpaceChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool

	Charsmap []byte `json:"precompiled_charsmap"`

	Pattern struct{ String, Regex string }
	Content string

	StripLeft  bool `json:"strip_left"`
	StripRight bool `json:"strip_right"`
}

func (s normaliserSpec) build() (normaliser, error) {
	switch s.Type {
	case "", "Sequence":
		return s.sequence()
	case "BertNormalizer":
		return s.bert, nil
	case "Precompiled":
		return newCharsmap(s.Charsmap)
	case "Replace":
		return s.replacer()
	case "Strip":
		return s.strip, nil
	case "Lowercase":
		return lowercase, nil
	case "StripAccents":
		return func(text string) string { return without(unicode.M, text) }, nil
	case "NFC":
		return norm.NFC.String, nil
	case "NFD":
		return norm.NFD.String, nil
	case "NFKC":
		return norm.NFKC.String, nil
	case "NFKD":
		return norm.NFKD.String, nil
	}
	return nil, fmt.Errorf("the normalizer %s is not supported", s.Type)
}

func (s normaliserSpec) sequence() (normaliser, error) {
	steps, err := buildAll(s.Normalizers, normaliserSpec.build)
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, err
}

func (s normaliserSpec) replacer() (normaliser, error) {
	pattern, err := regexp.Compile(regexp.QuoteMeta(s.Pattern.String) + s.Pattern.Regex)
	if err != nil {
		return nil, fmt.Errorf("the pattern of the normalizer Replace is not supported: %w", err)
	}
	return func(text string) string { return pattern.ReplaceAllLiteralString(text, s.Content) }, nil
}

func (s normaliserSpec) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (s normaliserSpec) bert(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			clean.WriteByte(byte(r))
		case s.CleanText && isUnprintable(r):
		case s.CleanText && unicode.IsSpace(r):
			clean.WriteByte(' ')
		case s.SpaceChinese && isChinese(r):
			clean.WriteString(" " + string(r) + " ")
		default:
			clean.WriteRune(r)
		}
	}
	text = clean.String()
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		text = without(unicode.Mn, norm.NFD.String(text))
	}
	if s.Lowercase {
		text = lowercase(text)
	}
	return text
}

func isUnprintable(r rune) bool {
	return r == unicode.ReplacementChar || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isChinese has the reference's ranges, which leave out U+2B820 to U+2B91F.
func isChinese(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}

// lowercase allows for the one capital whose lower case is two characters.
func lowercase(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }

func without(class *unicode.RangeTable, text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(class, r) {
			return -1
		}
		return r
	}, text)
}
