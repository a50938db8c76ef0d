package tokens

import (
	"errors"
	"fmt"
	"slices"
)

// marksSpec says which tokens stand before and after every text.
type marksSpec struct {
	Type       string
	Processors []marksSpec

	Cls, Sep [2]any // a name and an id

	Single        []struct{ SpecialToken *struct{ ID string } } // nil for the text itself
	SpecialTokens map[string]struct{ IDs []int32 }              `json:"special_tokens"`
}

func (s marksSpec) build() (before, after []int32, err error) {
	switch s.Type {
	case "", "ByteLevel", "Sequence":
		for _, step := range s.Processors {
			first, last, err := step.build()
			if err != nil {
				return nil, nil, err
			}
			before, after = slices.Concat(first, before), slices.Concat(after, last)
		}
		return before, after, nil
	case "BertProcessing", "RobertaProcessing":
		first, hasFirst := s.Cls[1].(float64)
		last, hasLast := s.Sep[1].(float64)
		if !hasFirst || !hasLast {
			return nil, nil, errors.New("the post-processor gives no ids for cls and sep")
		}
		return []int32{int32(first)}, []int32{int32(last)}, nil
	case "TemplateProcessing":
		side := &before
		for _, item := range s.Single {
			if item.SpecialToken == nil {
				side = &after
			} else {
				*side = append(*side, s.SpecialTokens[item.SpecialToken.ID].IDs...)
			}
		}
		return before, after, nil
	}
	return nil, nil, fmt.Errorf("the post-processor %s is not supported", s.Type)
}
