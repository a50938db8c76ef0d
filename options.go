package lacuna

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lacuna/lacuna/internal/text/encode"
	"github.com/lacuna/lacuna/internal/text/pretrained"
	"github.com/lacuna/lacuna/internal/train"
)

// Options steer [Train]. What is left zero or nil is chosen from the graph's size and shape.
// Each field is the command-line option of the same name, described in docs/training.md.
type Options struct {
	Model   string        // "complex", "distmult", "rotate", "transe", "universal-schema" or "auto"
	Preset  string        // the options of a paper's model, for those left open here
	Valid   *Facts        // facts to measure on, which are never learned and never proposed; if empty, nothing is held out
	Missing float64       // the share of all true facts that the graph is taken to lack; 0.1
	Budget  time.Duration // the most time that the whole call may take
	Epochs  int           // at most, before the held-out facts are added
	Dim     int           // complex numbers for complex and rotate
	Seed    uint64
	Threads int      // which changes no result
	Cluster *Cluster // the ranks that share the work; nil for one process

	Names []Name // of entities and relations; reasons show the first of each
	Types []Type

	Rules      *Rules
	Inject     string // "joint", "pre", "post" or "infer"
	Negatives  *Facts // known to be false
	RuleWeight *float64
	Groundings float64

	Text          *Text
	Encoder       string // "ngrams", "token", "bilstm", or the name or folder of a pretrained model
	EncoderDim    int
	EncoderLayers int
	EncoderRate   float64
	TextWeight    *float64
	Nearby        *float64

	Paths      int // steps in the longest walk that is learned; 1 for facts alone
	Walks      float64
	PathWeight float64

	Output          string        // where to save the model, or for [Tune] the config; unfinished work is kept beside it
	Resume          bool          // go on from that checkpoint
	CheckpointEvery time.Duration // 30 seconds, or 50 times as long as one takes to write
	Report          string        // where [Train] writes an HTML page about the run

	Loss           string // "softmax", "logistic" or "margin"
	Samples        int    // negatives: shared by a batch, or for each query under the margin loss; or AllSamples
	Norm           int    // 1 or 2, for transe
	Optimizer      string // "adagrad", "row-adagrad" or "adam"
	Rate           float64
	Batch          int
	Margin         *float64
	N3, L2         *float64
	RelationWeight *float64

	Observer
}

// AllSamples makes every entity a negative.
const AllSamples = train.All

// Settings is the options that a model was trained with, once the defaults were filled in.
type Settings = train.Settings

// Observer hears how a long call is going. Either function may be nil.
type Observer struct {
	Progress func(Progress)
	Note     func(string) // something that a person would want to know, in one line
}

// Progress is how far one stage of a call has come.
type Progress struct {
	Stage       string  // "encoding", in phrases; "training", in epochs; "tuning", in trials; "blending" or "auditing", as a share; or "searching", in queries
	Done, Total float64 // Total is a plan and may change
	MRR         float64 // the best on held-out facts so far; 0 if there is none
}

func (o Observer) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

func (o Observer) progress(p Progress) {
	if o.Progress != nil {
		o.Progress(p)
	}
}

// OptionError is an option that is out of range or does not go with another.
type OptionError struct{ Message string }

func (e *OptionError) Error() string { return e.Message }

func optionErrorf(format string, args ...any) error {
	return &OptionError{fmt.Sprintf(format, args...)}
}

// settings is the options as given or preset, without defaults.
func (o Options) settings() Settings {
	o = o.withPreset()
	weight := func(given *float64) float64 { return *cmp.Or(given, new(train.Unset)) }
	s := Settings{
		Model: strings.ToLower(o.Model), Dim: o.Dim, Norm: o.Norm, Loss: o.Loss, Samples: o.Samples, Optimizer: o.Optimizer,
		Rate: o.Rate, Batch: o.Batch, Epochs: o.Epochs, Seed: o.Seed,
		Margin: weight(o.Margin), N3: weight(o.N3), L2: weight(o.L2), RelationWeight: weight(o.RelationWeight),
		RuleWeight: weight(o.RuleWeight), Groundings: o.Groundings,
		Paths: o.Paths, Walks: o.Walks, PathWeight: o.PathWeight, TextWeight: weight(o.TextWeight), Nearby: weight(o.Nearby),
		Encoder: o.Encoder, EncoderDim: o.EncoderDim, EncoderLayers: o.EncoderLayers, EncoderRate: o.EncoderRate,
	}
	if s.Model == autoModel {
		s.Model = ""
	}
	return s
}

func (o Options) steersText() bool {
	return o.Encoder != "" || o.EncoderRate != 0 || o.TextWeight != nil || o.Nearby != nil
}

func checkEncoder(name string) error {
	if name == "" || !encode.IsPretrained(name) {
		return nil
	}
	if err := pretrained.CheckName(name); err != nil {
		return optionErrorf("--encoder is %q; use ngrams, token, bilstm or a pretrained model: %v", name, err)
	}
	return nil
}

// Check finds a wrong option without any facts, as [Train] does before it starts.
func (o Options) Check() error {
	anyGraph := train.Shape{Entities: 2, Relations: 1, Facts: 2, Queries: 4}
	if o.Text != nil {
		anyGraph.Triples = 1
	}
	if err := o.checkPreset(); err != nil {
		return err
	}
	s := o.settings().WithDefaults(anyGraph, 0)
	if err := s.Check(); err != nil {
		return &OptionError{err.Error()}
	}
	if err := checkEncoder(s.Encoder); err != nil {
		return err
	}
	switch {
	case o.Text == nil && o.steersText():
		return optionErrorf("--encoder, --encoder-rate, --text-weight and --nearby say how to use a corpus; give it with --text")
	case s.Encoder != encode.BiLSTM && (o.EncoderDim != 0 || o.EncoderLayers != 0):
		return optionErrorf("--encoder-dim and --encoder-layers go with --text and --encoder bilstm")
	case s.Paths < 2 && (o.Walks != 0 || o.PathWeight != 0):
		return optionErrorf("--walks and --path-weight go with --paths of 2 or more")
	case o.Inject == injectInfer && o.Text != nil:
		return optionErrorf("--inject infer uses rules alone, so --text does not go with it")
	case o.Missing != 0 && !(o.Missing >= 1e-6 && o.Missing < 1):
		return optionErrorf("--missing is %v; it is a share, at least 0.000001 and below 1", o.Missing)
	case !slices.Contains([]string{"", injectJoint, injectPre, injectPost, injectInfer}, o.Inject):
		return optionErrorf("--inject is %q; use one of joint, pre, post, infer", o.Inject)
	case o.Inject != "" && o.Rules == nil:
		return optionErrorf("--inject says how to use rules; give them with --rules")
	case o.Budget < 0:
		return optionErrorf("--budget is %v; it must be positive", o.Budget)
	case o.CheckpointEvery < 0:
		return optionErrorf("--checkpoint-every is %v; it must be positive", o.CheckpointEvery)
	case o.Threads < 0:
		return optionErrorf("--threads is %d; it must be positive", o.Threads)
	case o.Resume && o.Output == "":
		return optionErrorf("--resume looks for the checkpoint beside the model; name that with --save or -o")
	}
	return nil
}
