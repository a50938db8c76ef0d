package lacuna

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// ReadConfig reads a JSON object of settings under the names of their options. The path "-" is standard input.
func ReadConfig(path string) (Config, error) {
	return readPath(path, "settings", func(r io.Reader, name string) (Config, error) {
		const mostBytes = 1 << 20 // the file may be anything, such as a model
		text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostBytes))
		if err != nil {
			return Config{}, err
		}
		return ParseConfig(string(text), name)
	})
}

// ParseConfig takes a config from a string. The name is for messages.
func ParseConfig(text, name string) (Config, error) {
	c, decoder := Config{source: name}, json.NewDecoder(strings.NewReader(text))
	if err := c.decode(decoder); err != nil {
		if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
			err = fmt.Errorf("%w; %w", err, errNoConfig)
		} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = fmt.Errorf("the file ends too soon; %w", errNoConfig)
		}
		return Config{}, optionErrorf("%s:%d: %v", name, 1+facts.CountLineEnds(text[:decoder.InputOffset()]), err)
	}
	return c, nil
}

var errNoConfig = errors.New(`a config is one JSON object, such as {"model": "transe", "rate": 0.1}`)

func (c *Config) decode(decoder *json.Decoder) error {
	if first, err := decoder.Token(); err != nil || first != json.Delim('{') {
		return errNoConfig
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value any
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := c.set(fmt.Sprint(key), value); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("there is more after the settings; %w", errNoConfig)
	}
	return nil
}

func (c *Config) set(name string, value any) error {
	i := slices.IndexFunc(configurable, func(s setting) bool { return s.name == name })
	if i < 0 {
		return unknownSetting(name)
	}
	field := configurable[i].in(&c.options)
	if !field.IsZero() {
		return fmt.Errorf("%q is given twice; keep one", name)
	}
	text, _ := value.(string)
	number, isNumber := value.(float64)
	var wanted string
	var fits bool
	switch target := field.Addr().Interface().(type) {
	case *string:
		*target, fits, wanted = text, text != "", "a name in double quotes"
	case *float64:
		*target, fits, wanted = number, number > 0, "a number above 0"
	case **float64:
		*target, fits, wanted = &number, isNumber && number >= 0, "a number, 0 or more"
	case *int:
		*target, fits, wanted = int(number), number >= 1 && number <= math.MaxInt32 && number == math.Trunc(number), "a whole number above 0"
		if name == "samples" {
			if wanted += `, or "all"`; text == "all" {
				*target, fits = AllSamples, true
			}
		}
	}
	if !fits {
		given, _ := json.Marshal(value) // it came from JSON
		return fmt.Errorf("%q is %.40s; give %s", name, given, wanted)
	}
	return nil
}

func unknownSetting(name string) error {
	var names graph.Names
	var all []string
	for _, s := range configurable {
		names.Add(s.name)
		all = append(all, s.name)
	}
	_, isOption := reflect.TypeFor[Options]().FieldByNameFunc(func(field string) bool { return strings.ToLower(field) == name })
	if isOption && !slices.ContainsFunc(configurable, func(s setting) bool { return strings.EqualFold(s.field, name) }) {
		return fmt.Errorf("%q does not belong in a config; give --%s on the command line", name, name)
	}
	if nearest := names.Nearest(name, 3); len(nearest) > 0 {
		return fmt.Errorf("unknown setting %q%s", name, graph.DidYouMean(nearest))
	}
	return fmt.Errorf("unknown setting %q; use one of %s", name, strings.Join(all, ", "))
}
