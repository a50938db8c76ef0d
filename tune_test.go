package lacuna_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

// factsAsProse says some of the countries' facts in sentences.
func factsAsProse(t *testing.T) *lacuna.Text {
	var prose strings.Builder
	for f := range leftOut().All() {
		fmt.Fprintf(&prose, "%s has as its %s the famous %s.\n", f.Head, f.Relation, f.Tail)
	}
	return must(lacuna.Linking{Facts: countries()}.Read(t.Context(), strings.NewReader(prose.String()), "prose.txt"))
}

func TestTrainingWithATrialsConfigRepeatsIt(t *testing.T) {
	text, rules := factsAsProse(t), must(lacuna.ReadRules("examples/countries.rules"))
	for name, opt := range map[string]lacuna.Options{
		"plain":      {Model: "complex"},
		"rules":      {Model: "complex", Rules: rules, Dim: 8},
		"pairs":      {Preset: "logic-mf"},
		"walks":      {Model: "transe", Text: text, Valid: leftOut()},
		"bilstm":     {Preset: "ug-transe-comp", Text: text, Dim: 8},
		"pretrained": {Model: "complex", Text: text, Encoder: "internal/text/pretrained/testdata/bert"},
	} {
		opt.Epochs, opt.Seed = 3, 7
		tuned := must(lacuna.Tune(t.Context(), countries(), opt, lacuna.Tuning{Trials: 7}))
		if mrr := must(lacuna.Train(t.Context(), countries(), opt)).Info().HeldOutMRR; mrr != tuned.Trials[0].MRR || mrr > tuned.Best.MRR {
			t.Errorf("%s: the defaults give %v, the first trial %v and the best %v", name, mrr, tuned.Trials[0].MRR, tuned.Best.MRR)
		}
		data := lacuna.Options{Text: opt.Text, Rules: opt.Rules, Valid: opt.Valid, Seed: opt.Seed}
		for _, trial := range tuned.Trials {
			if trial.Status != "finished" {
				continue
			}
			again := must(data.Over(must(lacuna.ParseConfig(trial.Config.String(), name))))
			if mrr := must(lacuna.Train(t.Context(), countries(), again)).Info().HeldOutMRR; mrr != trial.MRR {
				t.Errorf("%s: trial %d has MRR %v, but its config gives %v:\n%v", name, trial.Number, trial.MRR, mrr, trial.Config)
			}
		}
	}
}

func TestTuningTheDefaultModelKeepsItsBlend(t *testing.T) {
	best := must(lacuna.Tune(t.Context(), countries(), lacuna.Options{Dim: 8, Epochs: 3}, lacuna.Tuning{Trials: 2})).Best
	if info := must(lacuna.Train(t.Context(), countries(), must(lacuna.Options{}.Over(best.Config)))).Info(); !info.Auto || info.HeldOutMRR != best.MRR {
		t.Errorf("the best trial has MRR %v, and its config gives %+v", best.MRR, info)
	}
}

func TestAnInterruptedSearchEndsAsAnUnbrokenOne(t *testing.T) {
	outcome := func(tuned lacuna.Tuned) (rows []string) {
		for _, trial := range tuned.Trials {
			rows = append(rows, fmt.Sprint(trial.Status, trial.MRR, trial.Epochs, trial.Config))
		}
		return rows
	}
	opt, tuning := lacuna.Options{Dim: 8, Epochs: 8}, lacuna.Tuning{Trials: 9}
	unbroken := must(lacuna.Tune(t.Context(), countries(), opt, tuning))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opt.Output = filepath.Join(t.TempDir(), "config")
	opt.Progress = func(p lacuna.Progress) {
		if p.Done > 5 && p.Done < 6 {
			cancel()
		}
	}
	broken, err := lacuna.Tune(ctx, countries(), opt, lacuna.Tuning{Trials: 7})
	if !errors.Is(err, context.Canceled) || len(broken.Trials) != 5 || string(must(os.ReadFile(opt.Output))) != broken.Best.Config.String() {
		t.Fatalf("after %d trials: %v", len(broken.Trials), err)
	}
	opt.Progress = func(p lacuna.Progress) {
		if p.Done < 5 {
			t.Fatal("a finished trial is run again")
		}
	}
	if resumed := must(lacuna.Tune(t.Context(), countries(), opt, tuning)); !slices.Equal(outcome(resumed), outcome(unbroken)) {
		t.Errorf("resumed: %v\nunbroken: %v", outcome(resumed), outcome(unbroken))
	}
	if saved := string(must(os.ReadFile(opt.Output))); saved != unbroken.Best.Config.String() {
		t.Errorf("the config is %s, not %v", saved, unbroken.Best.Config)
	}
}

func TestOptionsBeatAConfigWhichBeatsAPreset(t *testing.T) {
	config := must(lacuna.ParseConfig(`{"preset": "transe-comp", "loss": "softmax", "dim": 4, "n3": 0.5, "walks": 2, "samples": "all"}`, "c"))
	opt := must(lacuna.Options{N3: new(0.0), Paths: 1, Epochs: 1}.Over(config))
	s := must(lacuna.Train(t.Context(), countries(), opt)).Info().Settings
	if s.Model != "transe" || s.Loss != "softmax" || s.Dim != 4 || s.N3 != 0 || s.Walks != 0 || s.Samples != lacuna.AllSamples {
		t.Errorf("%+v", s)
	}
}

func TestMistakesInAConfig(t *testing.T) {
	for text, want := range map[string]string{
		"{\r\n\"dim\": 4,\r\n\"rtae\": 1}": `c:3: unknown setting "rtae"; did you mean "rate"?`,
		`{"text_weight": 1}`:               `did you mean "text-weight"`,
		`{"zzzzzz": 1}`:                    `use one of preset, model, dim`,
		`{"valid": "v.tsv"}`:               `give --valid on the command line`,
		`{"seed": 1}`:                      `give --seed on the command line`,
		`{"dim": "64"}`:                    `"dim" is "64"; give a whole number`,
		`{"dim": 1.5}`:                     `"dim" is 1.5`,
		`{"rate": 0}`:                      `"rate" is 0; give a number above 0`,
		`{"n3": null}`:                     `"n3" is null`,
		`{"model": 3}`:                     `"model" is 3`,
		`{"samples": -1}`:                  `or "all"`,
		`{"n3": 0, "n3": 1}`:               `given twice`,
		`{"dim": 4,}`:                      `one JSON object`,
		`{"dim": 4`:                        `one JSON object`,
		`{} {}`:                            `more after the settings`,
		`dim = 4`:                          `one JSON object`,
		``:                                 `one JSON object`,
		`{"loss": "hinge"}`:                `with the settings of c, --loss is "hinge"`,
		`{"nearby": 0}`:                    `c has settings for learning from a corpus; give it with --text`,
	} {
		config, err := lacuna.ParseConfig(text, "c")
		if err == nil {
			_, err = lacuna.Options{}.Over(config)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAConfigMayStartWithAByteOrderMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte("\ufeff{\r\n\"dim\": 4\r\n}\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if opt := must(lacuna.Options{}.Over(must(lacuna.ReadConfig(path)))); opt.Dim != 4 {
		t.Errorf("dim is %d", opt.Dim)
	}
}
