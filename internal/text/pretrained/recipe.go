package pretrained

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// recipe is what sentence-transformers does round the transformer. The exported fields are sentence_bert_config.json.
type recipe struct {
	MaxTokens int  `json:"max_seq_length"`
	Lowercase bool `json:"do_lower_case"`

	prompt    string    // before every text
	poolings  []pooling // their vectors stand side by side
	normalise bool
}

func readRecipe(ctx context.Context, from source) (r recipe, err error) {
	r.poolings = []pooling{meanPooling}
	var modules []struct{ Path, Type string }
	if err := optional(readJSON(ctx, from, "modules.json", &modules)); err != nil || len(modules) == 0 {
		return r, err
	}
	var prompts struct {
		Prompts map[string]string
		Default string `json:"default_prompt_name"`
	}
	if err := optional(readJSON(ctx, from, "config_sentence_transformers.json", &prompts)); err != nil {
		return r, err
	}
	r.prompt = prompts.Prompts[prompts.Default]

	for i, module := range modules {
		switch kind := module.Type[strings.LastIndex(module.Type, ".")+1:]; {
		case i == 0 && kind == "Transformer" && path.Clean(module.Path) == ".":
			err = optional(readJSON(ctx, from, "sentence_bert_config.json", &r))
		case i == 1 && kind == "Pooling":
			err = r.readPoolings(ctx, from, path.Join(module.Path, "config.json"))
		case i == 2 && kind == "Normalize":
			r.normalise = true
		default:
			err = fmt.Errorf("modules.json: the module %s in %q is not supported, only Transformer at the top, then Pooling, then Normalize",
				kind, module.Path)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r *recipe) readPoolings(ctx context.Context, from source, file string) error {
	var settings struct {
		Modes         poolingList `json:"pooling_mode"`
		IncludePrompt *bool       `json:"include_prompt"`
	}
	var flags map[string]any // the older form
	if err := cmp.Or(readJSON(ctx, from, file, &settings), readJSON(ctx, from, file, &flags)); err != nil {
		return err
	}
	if r.prompt != "" && settings.IncludePrompt != nil && !*settings.IncludePrompt {
		return errors.New(file + ": leaving the prompt out of the pooling is not supported")
	}
	var flagged []pooling
	for p, names := range poolingNames {
		if flags[names.flag] == true {
			flagged = append(flagged, pooling(p))
		}
	}
	if len(settings.Modes) > 0 {
		r.poolings = settings.Modes
	} else if len(flagged) > 0 {
		r.poolings = flagged
	}
	return nil
}

// poolingList is written as one name or as a list of them.
type poolingList []pooling

func (l *poolingList) UnmarshalJSON(data []byte) error {
	modes := make([]string, 1)
	if json.Unmarshal(data, &modes) != nil {
		if err := json.Unmarshal(data, &modes[0]); err != nil {
			return err
		}
	}
	for _, mode := range modes {
		p := slices.IndexFunc(poolingNames[:], func(names poolingName) bool { return names.mode == mode })
		if p < 0 {
			return fmt.Errorf("the pooling_mode %q is not supported", mode)
		}
		*l = append(*l, pooling(p))
	}
	return nil
}
