package lacuna

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// presets are the models of the papers. What one leaves open goes by the defaults.
var presets = map[string]Options{
	// Takahashi, Inoue, Yanaka and Inui: TransE under the margin loss, with phrases as its only use of text.
	"transe":         {Model: "transe", Loss: "margin", Encoder: "token", Paths: 1, Nearby: new(0.0)},
	"transe-comp":    {Model: "transe", Loss: "margin", Encoder: "token", Paths: 5, Nearby: new(0.0)},
	"ug-transe":      {Model: "transe", Loss: "margin", Encoder: "bilstm", Paths: 1, Nearby: new(0.0)},
	"ug-transe-comp": {Model: "transe", Loss: "margin", Encoder: "bilstm", Paths: 5, Nearby: new(0.0)},

	// Yoshikawa, Mineshima, Noji and Bekki: one-to-many scoring, for the facts that lexicon build writes.
	"lexical-complex": {Model: "complex", Dim: 200, Loss: "logistic", Optimizer: "adam"},

	// Rocktäschel, Singh and Riedel: rules, if any, are learned jointly.
	"logic-mf": {Model: "universal-schema"},
}

// withPreset fills in what the preset sets and the options leave open.
func (o Options) withPreset() Options {
	p := presets[o.Preset]
	o.Model, o.Loss, o.Encoder = cmp.Or(o.Model, p.Model), cmp.Or(o.Loss, p.Loss), cmp.Or(o.Encoder, p.Encoder)
	o.Paths, o.Nearby = cmp.Or(o.Paths, p.Paths), cmp.Or(o.Nearby, p.Nearby)
	o.Dim, o.Optimizer = cmp.Or(o.Dim, p.Dim), cmp.Or(o.Optimizer, p.Optimizer)
	if p.Loss == "margin" && o.Loss == p.Loss { // Adagrad's first steps are so long that they meet the margin by chance
		o.Optimizer = cmp.Or(o.Optimizer, "adam")
	}
	return o
}

func (o Options) checkPreset() error {
	if _, ok := presets[o.Preset]; !ok && o.Preset != "" {
		return optionErrorf("--preset is %q; use one of %s", o.Preset, strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	}
	if o.Text == nil && strings.HasPrefix(o.Preset, "ug-") {
		return optionErrorf("--preset %s learns from a corpus; give it with --text", o.Preset)
	}
	return nil
}
