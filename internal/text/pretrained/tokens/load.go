package tokens

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Settings is tokenizer_config.json. As in the reference, it overrules tokenizer.json.
type Settings struct {
	MaxLength      float64 `json:"model_max_length"` // 1e30 stands for no limit
	TruncationSide string  `json:"truncation_side"`
	Lowercase      *bool   `json:"do_lower_case"`
	StripAccents   *bool   `json:"strip_accents"`
	SpaceChinese   *bool   `json:"tokenize_chinese_chars"`
	AddPrefixSpace *bool   `json:"add_prefix_space"`

	Unknown tokenName `json:"unk_token"`
	First   tokenName `json:"cls_token"`
	Last    tokenName `json:"sep_token"`
	Padding tokenName `json:"pad_token"`
	Mask    tokenName `json:"mask_token"`

	// ForceLowercase comes before any other normaliser. It is sentence-transformers' own setting.
	ForceLowercase bool `json:"-"`
}

// tokenName is written as a string, or as an object with more details.
type tokenName struct{ Content string }

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &n.Content) == nil {
		return nil
	}
	return json.Unmarshal(data, (*struct{ Content string })(n))
}

// spec is tokenizer.json.
type spec struct {
	AddedTokens []addedToken `json:"added_tokens"`
	Normalizer  normaliserSpec
	Splitter    splitterSpec `json:"pre_tokenizer"`
	Model       modelSpec
	Marks       marksSpec `json:"post_processor"`
}

type modelSpec struct {
	Type         string
	Vocab        json.RawMessage
	UnknownToken string `json:"unk_token"`
	UnknownID    *int32 `json:"unk_id"`
	Prefix       string `json:"continuing_subword_prefix"`
	Suffix       string `json:"end_of_word_suffix"`
	LongestWord  int    `json:"max_input_chars_per_word"`
	Merges       []mergeSpec
	Dropout      float64
	IgnoreMerges bool `json:"ignore_merges"`
	ByteFallback bool `json:"byte_fallback"`
}

// FromJSON reads tokenizer.json.
func FromJSON(data []byte, settings Settings) (*Tokeniser, error) {
	var s spec
	err := json.Unmarshal(data, &s)
	if err != nil {
		return nil, err
	}
	t := &Tokeniser{}
	if t.vocabulary, t.cut, err = s.buildModel(); err != nil {
		return nil, err
	}
	if t.before, t.after, err = s.Marks.build(); err != nil {
		return nil, err
	}
	return t, t.prepare(s, settings)
}

// FromVocabulary reads BERT's vocab.txt: a piece a line.
func FromVocabulary(data []byte, settings Settings) (*Tokeniser, error) {
	known := vocabulary{}
	for id, line := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n") {
		known[strings.TrimSuffix(line, "\r")] = int32(id)
	}
	s := spec{
		Normalizer: normaliserSpec{Type: "BertNormalizer", CleanText: true, SpaceChinese: true, Lowercase: true},
		Splitter:   splitterSpec{Type: "BertPreTokenizer"},
	}
	unknown := cmp.Or(settings.Unknown.Content, "[UNK]")
	first, last := cmp.Or(settings.First.Content, "[CLS]"), cmp.Or(settings.Last.Content, "[SEP]")
	for _, name := range []string{unknown, first, last, cmp.Or(settings.Padding.Content, "[PAD]"), cmp.Or(settings.Mask.Content, "[MASK]")} {
		if id, ok := known[name]; ok {
			s.AddedTokens = append(s.AddedTokens, addedToken{ID: id, Content: name})
		} else if name == first || name == last {
			return nil, fmt.Errorf("the vocabulary lacks the token %q", name)
		}
	}
	cut, err := newWordPiece(known, modelSpec{UnknownToken: unknown, Prefix: "##", LongestWord: 100})
	if err != nil {
		return nil, err
	}
	t := &Tokeniser{vocabulary: known, cut: cut, before: []int32{known[first]}, after: []int32{known[last]}}
	return t, t.prepare(s, settings)
}

// prepare sets up what happens to a text before its words are cut.
func (t *Tokeniser) prepare(s spec, settings Settings) (err error) {
	if settings.TruncationSide == "left" {
		return errors.New(`the truncation_side "left" is not supported`)
	}
	normaliser := s.Normalizer
	normaliser.Lowercase = *cmp.Or(settings.Lowercase, &normaliser.Lowercase)
	normaliser.SpaceChinese = *cmp.Or(settings.SpaceChinese, &normaliser.SpaceChinese)
	normaliser.StripAccents = cmp.Or(settings.StripAccents, normaliser.StripAccents)
	if settings.ForceLowercase {
		normaliser = normaliserSpec{Normalizers: []normaliserSpec{{Type: "Lowercase"}, normaliser}}
	}
	if t.normalise, err = normaliser.build(); err != nil {
		return err
	}
	s.Splitter.AddPrefixSpace = cmp.Or(settings.AddPrefixSpace, s.Splitter.AddPrefixSpace)
	if t.split, err = s.Splitter.build(); err != nil {
		return err
	}
	for _, token := range s.AddedTokens {
		if token.Normalized {
			token.Content = t.normalise(token.Content)
			t.normalTokens.add(token)
		} else {
			t.rawTokens.add(token)
		}
	}
	return nil
}

func (s spec) buildModel() (known vocabulary, cut cutter, err error) {
	m, kind := s.Model, s.Model.kind()
	switch {
	case m.ByteFallback:
		return nil, nil, errors.New("byte_fallback is not supported")
	case kind == "Unigram":
		return newUnigram(m)
	case kind == "BPE" && s.Splitter.Type != "ByteLevel":
		return nil, nil, errors.New("BPE is not supported without the pre-tokenizer ByteLevel")
	case kind != "BPE" && kind != "WordPiece":
		return nil, nil, fmt.Errorf("the model %q is not supported, only WordPiece, Unigram and BPE", kind)
	}
	if err := json.Unmarshal(m.Vocab, &known); err != nil {
		return nil, nil, err
	}
	if kind == "BPE" {
		cut, err = newBPE(known, m)
	} else {
		cut, err = newWordPiece(known, m)
	}
	return known, cut, err
}

// kind allows for old files, which name no type.
func (m modelSpec) kind() string {
	switch {
	case m.Type == "" && m.Merges != nil:
		return "BPE"
	case m.Type == "" && m.UnknownID != nil:
		return "Unigram"
	case m.Type == "" && m.LongestWord > 0:
		return "WordPiece"
	}
	return m.Type
}

func buildAll[Spec, Step any](specs []Spec, build func(Spec) (Step, error)) ([]Step, error) {
	steps := make([]Step, len(specs))
	for i, spec := range specs {
		var err error
		if steps[i], err = build(spec); err != nil {
			return nil, err
		}
	}
	return steps, nil
}
