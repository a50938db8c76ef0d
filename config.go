package lacuna

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"

	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// Config is some settings of training, as [Tune] finds them and --config reads them. It names no file and no seed.
type Config struct {
	options Options
	source  string // its file, for messages
}

// setting is a field of Options that a config may hold, and the name of its option.
type setting struct{ name, field string }

// configurable follows from Settings, so a new setting needs no line here.
var configurable = func() []setting {
	list := []setting{{"preset", "Preset"}}
	for field := range reflect.TypeFor[Settings]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "seed" {
			list = append(list, setting{strings.ReplaceAll(name, "_", "-"), field.Name})
		}
	}
	return append(list, setting{"inject", "Inject"}, setting{"missing", "Missing"})
}()

func (s setting) in(o *Options) reflect.Value { return reflect.ValueOf(o).Elem().FieldByName(s.field) }

// config pins every setting that bears on a run with these options, so that later defaults cannot change it.
func (o Options) config(s Settings) Config {
	pinned := Options{Inject: o.Inject, Missing: o.Missing}
	for _, setting := range configurable {
		from, to := reflect.ValueOf(&s).Elem().FieldByName(setting.field), setting.in(&pinned)
		if from.IsValid() && to.Kind() == reflect.Pointer {
			to.Set(from.Addr())
		} else if from.IsValid() {
			to.Set(from)
		}
	}
	if o.blends() {
		pinned.Model = autoModel
	}
	pinned.Paths = max(s.Paths, 1)
	if o.Text == nil {
		pinned.TextWeight, pinned.Nearby = nil, nil
	}
	if o.Inject != injectJoint {
		pinned.RuleWeight, pinned.Groundings = nil, 0
	}
	if s.Model != "transe" {
		pinned.Norm = 0
	}
	if !s.UsesMargin() {
		pinned.Margin = nil
	}
	return Config{options: pinned}
}

// Over fills in what the options leave open from a config, and checks the result. So the options beat the config,
// which beats a preset.
func (o Options) Over(c Config) (Options, error) {
	// What the options switch off takes its details along.
	if o.Paths == 1 {
		c.options.Walks, c.options.PathWeight = 0, 0
	}
	if o.Encoder != "" && o.Encoder != encode.BiLSTM {
		c.options.EncoderDim, c.options.EncoderLayers = 0, 0
	}
	source := cmp.Or(c.source, "the config")
	if o.Text == nil && c.options.steersText() {
		return o, optionErrorf("%s has settings for learning from a corpus; give it with --text, or tune without one", source)
	}
	alone := o.Check()
	for _, setting := range configurable {
		if field := setting.in(&o); field.IsZero() {
			field.Set(setting.in(&c.options))
		}
	}
	err := o.Check()
	if err != nil && (alone == nil || alone.Error() != err.Error()) {
		err = optionErrorf("with the settings of %s, %v", source, err)
	}
	return o, err
}

// All yields each setting that the config has, by the name of its option. A value is a string, an int or a float64.
func (c Config) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, setting := range configurable {
			field := setting.in(&c.options)
			if field.IsZero() {
				continue
			}
			value := reflect.Indirect(field).Interface()
			if setting.name == "samples" && value == AllSamples {
				value = "all"
			}
			if !yield(setting.name, value) {
				return
			}
		}
	}
}

// String is the text of the config's file, which [ParseConfig] reads.
func (c Config) String() string {
	var lines []string
	for name, value := range c.All() {
		text, _ := json.Marshal(value) // a string or a finite number
		lines = append(lines, fmt.Sprintf("\n  %q: %s", name, text))
	}
	return "{" + strings.Join(lines, ",") + "\n}\n"
}

// Save writes the config. If that fails, a file already at path is untouched.
func (c Config) Save(path string) error {
	return store.WriteAtomically(path, func(w io.Writer) error {
		_, err := io.WriteString(w, c.String())
		return err
	})
}
