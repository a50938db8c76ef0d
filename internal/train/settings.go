package train

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// The losses and the optimisers.
const (
	Softmax  = "softmax"
	Logistic = "logistic"
	Margin   = "margin"

	Adagrad    = "adagrad"
	Adam       = "adam"
	RowAdagrad = "row-adagrad" // one sum of squares for each entity, not for each of its numbers
)

// All, as Samples, makes every entity a negative.
const All = -1

// Settings decide a run together with its facts. They are stored in the model file under these names.
type Settings struct {
	Model          string  `json:"model"`
	Dim            int     `json:"dim"`
	Norm           int     `json:"norm"`
	Loss           string  `json:"loss"`
	Samples        int     `json:"samples"`
	Margin         float64 `json:"margin"`
	N3             float64 `json:"n3"`
	L2             float64 `json:"l2"`
	RelationWeight float64 `json:"relation_weight"`
	RuleWeight     float64 `json:"rule_weight"`
	Groundings     float64 `json:"groundings"`
	Optimizer      string  `json:"optimizer"`
	Rate           float64 `json:"rate"`
	Batch          int     `json:"batch"`
	Epochs         int     `json:"epochs"`
	Seed           uint64  `json:"seed"`

	Paths      int     `json:"paths,omitempty"` // steps in the longest walk; under 2, the two below are 0
	Walks      float64 `json:"walks,omitempty"`
	PathWeight float64 `json:"path_weight,omitempty"`

	// These are zero without text.
	Encoder       string  `json:"encoder,omitempty"`
	EncoderDim    int     `json:"encoder_dim,omitempty"`
	EncoderLayers int     `json:"encoder_layers,omitempty"`
	EncoderRate   float64 `json:"encoder_rate,omitempty"`
	TextWeight    float64 `json:"text_weight,omitempty"`
	Nearby        float64 `json:"nearby,omitempty"`
}

// Form is the scoring formula.
func (s Settings) Form() embed.Form {
	form, _ := embed.FormOf(s.Model, s.Norm)
	return form
}

// Paired reports universal schema.
func (s Settings) Paired() bool { return s.Model == embed.UniversalSchema }

// UsesMargin reports that Margin bears on the loss.
func (s Settings) UsesMargin() bool {
	return s.Loss == Margin || s.Loss == Logistic && s.Form().Metric != kernel.Dot
}

// Floats is the length of a vector.
func (s Settings) Floats() int { return s.Form().Floats(s.Dim) }

// EncoderShape is that of the encoder of phrases.
func (s Settings) EncoderShape() encode.Shape {
	return encode.Shape{Name: s.Encoder, Floats: s.Floats(), Hidden: s.EncoderDim, Layers: s.EncoderLayers}
}

// Nat is about how far apart the scores of two candidates are when one is e times as likely as the other.
func (s Settings) Nat() float64 {
	if s.Loss == Margin {
		return s.Margin / 8
	}
	return 1
}

// QueryWork is the floating-point operations that it takes to rank the entities for one query.
func (s Settings) QueryWork(entities int) float64 { return 2 * float64(s.Floats()) * float64(entities) }

// largeGraph is the entities from which memory and time count for more than the last bit of accuracy.
const largeGraph = 400_000

// Lean reports a run that holds its weights once. It has no average of them and no earlier best, so it stops as soon
// as a check shows no rise, and never learns the held-out facts.
func (s Settings) Lean(entities int) bool { return s.Optimizer == RowAdagrad && entities >= largeGraph }

// relationSamples is how many rivals a fact's relation gets.
const relationSamples = 128

// groupLimit is the most answers that share a row of the product.
func (s Settings) groupLimit() int {
	switch {
	case s.Loss == Margin:
		return 1
	case s.Loss == Logistic && !s.Paired():
		return math.MaxInt32
	}
	return 16 // larger groups save little more, and make a step noisier
}

// Check names the first setting that is out of range, as its command-line option.
func (s Settings) Check() error {
	for _, err := range []error{
		oneOf("model", s.Model, embed.Names...),
		oneOf("loss", s.Loss, Softmax, Logistic, Margin),
		oneOf("optimizer", s.Optimizer, Adagrad, RowAdagrad, Adam),
		within("dim", s.Dim, 1, 1<<14),
		within("norm", s.Norm, 1, 2),
		within("batch", s.Batch, 1, 1<<16),
		within("epochs", s.Epochs, 1, 1e9),
		within("rate", s.Rate, 1e-30, 1e30),
		within("margin", s.Margin, 0, 1e30),
		within("n3", s.N3, 0, 1e30),
		within("l2", s.L2, 0, 1e30),
		within("rule-weight", s.RuleWeight, 0, 1e30),
		within("groundings", s.Groundings, 0, 1000),
		within("relation-weight", s.RelationWeight, 0, 1e30),
		within("paths", s.Paths, 0, mostSteps),
		within("walks", s.Walks, 0, 64),
		within("path-weight", s.PathWeight, 0, 1e30),
		within("encoder-dim", s.EncoderDim, 0, 2048),
		within("encoder-layers", s.EncoderLayers, 0, 8),
		within("encoder-rate", s.EncoderRate, 0, 1e30),
		within("text-weight", s.TextWeight, 0, 1e30),
		within("nearby", s.Nearby, 0, 100),
	} {
		if err != nil {
			return err
		}
	}
	switch {
	case s.Norm == 1 && s.Model != "transe":
		return errors.New("--norm 1 goes with --model transe")
	case s.Paired() && (s.Loss != Logistic || s.Samples == All || s.RelationWeight > 0):
		return errors.New("--model universal-schema takes --loss logistic, a number for --samples, and no --relation-weight")
	case s.Paired() && s.Paths > 1:
		return errors.New("--model universal-schema has no operators to compose, so --paths does not go with it")
	case s.Paired() && s.Encoder != "":
		return errors.New("--model universal-schema takes its text patterns among the facts, not with --text")
	case s.Samples == All && s.Loss == Margin:
		return errors.New("--loss margin draws negatives for each fact; give --samples a number")
	case s.Samples == All:
		return nil
	}
	return within("samples", s.Samples, 1, 1<<16)
}

func oneOf(option, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("--%s is %q; use one of %s", option, value, strings.Join(allowed, ", "))
}

func within[T int | float64](option string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("--%s is %v; it must be from %v to %v", option, value, lo, hi)
}
