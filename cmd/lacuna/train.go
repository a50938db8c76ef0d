package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/lacuna/lacuna"
)

// trainFlags are zero or nil when not given.
type trainFlags struct {
	Model   string   `group:"Training" placeholder:"NAME" help:"auto, complex, distmult, rotate, transe or universal-schema."`
	Preset  string   `group:"Training" placeholder:"NAME" help:"The model of a paper: transe, transe-comp, ug-transe, ug-transe-comp, lexical-complex or logic-mf."`
	Config  *string  `group:"Training" placeholder:"FILE" help:"Settings in a JSON file, such as tune writes. They beat a preset, and other options beat them."`
	Valid   *string  `group:"Training" xor:"valid" placeholder:"FILE" help:"Facts to measure on, never learned and never proposed. By default some facts are held out, and but for large graphs learned last."`
	NoValid bool     `group:"Training" xor:"valid" help:"Hold nothing out: run every epoch, and leave the probabilities unfitted."`
	Missing *float64 `group:"Training" placeholder:"SHARE" help:"The share of all true facts that the graph is taken to lack (0.1)."`
	Epochs  *int     `group:"Training" placeholder:"N" help:"The most epochs to run before any held-out facts are learned."`
	Dim     *int     `group:"Training" placeholder:"N" help:"Numbers in a vector; complex ones for complex and rotate."`
	Seed    uint64   `group:"Training" placeholder:"N" help:"The seed of every random choice."`
	Resume  bool     `group:"Training" help:"Go on from the checkpoint of an interrupted run."`

	CheckpointEvery *time.Duration `group:"Training" placeholder:"DURATION" help:"The time between checkpoints: 30s, or 50 times as long as one takes."`

	Names *string `group:"Names and types" placeholder:"FILE" help:"Rows of an id and a name. Reasons show the first of each; text and questions may use any."`
	Types *string `group:"Names and types" placeholder:"FILE" help:"Rows of an entity and a type. A relation is not given an entity of a type that it never takes."`

	Rules      *string  `group:"Logic" placeholder:"FILE" help:"Rules to obey."`
	Inject     string   `group:"Logic" placeholder:"HOW" help:"joint: learn the rules with the facts (the default); pre: infer, then train; post: infer from predictions; infer: rules alone."`
	Negatives  *string  `group:"Logic" placeholder:"FILE" help:"Facts known to be false: never proposed, and matched by negated premises."`
	RuleWeight *float64 `group:"Logic" placeholder:"X" help:"The weight of the rules' loss under joint (1)."`
	Groundings *float64 `group:"Logic" placeholder:"X" help:"How many times an epoch samples each grounding (1)."`

	Text          []string `group:"Text and paths" sep:"none" placeholder:"PATH" help:"A corpus to learn from too: a file or a folder; may be repeated."`
	Encoder       string   `group:"Text and paths" placeholder:"NAME" help:"How phrases are read: ngrams (the default), token, bilstm, or a pretrained model's name or folder."`
	EncoderDim    *int     `group:"Text and paths" placeholder:"N" help:"The width of the BiLSTM."`
	EncoderLayers *int     `group:"Text and paths" placeholder:"N" help:"The layers of the BiLSTM (1)."`
	EncoderRate   *float64 `group:"Text and paths" placeholder:"X" help:"The encoder's learning rate."`
	TextWeight    *float64 `group:"Text and paths" placeholder:"X" help:"The weight of the phrases' loss (1)."`
	Nearby        *float64 `group:"Text and paths" placeholder:"X" help:"How much it counts that two entities are mentioned near each other; 0 for not at all."`
	Paths         *int     `group:"Text and paths" placeholder:"N" help:"Also learn from random walks of up to N steps; 1 for none."`
	Walks         *float64 `group:"Text and paths" placeholder:"X" help:"Walks for each query of the facts (1)."`
	PathWeight    *float64 `group:"Text and paths" placeholder:"X" help:"The weight of a walk's loss (1)."`

	Loss           string   `group:"Fine control" placeholder:"NAME" help:"softmax, logistic or margin."`
	Samples        string   `group:"Fine control" placeholder:"N|all" help:"Negatives: shared by a batch, or for each query under the margin loss."`
	Norm           *int     `group:"Fine control" placeholder:"1|2" help:"The distance of transe."`
	Margin         *float64 `group:"Fine control" placeholder:"X" help:"The margin."`
	N3             *float64 `group:"Fine control" placeholder:"X" name:"n3" help:"The weight of the N3 penalty."`
	L2             *float64 `group:"Fine control" placeholder:"X" name:"l2" help:"The weight of the L2 penalty."`
	RelationWeight *float64 `group:"Fine control" placeholder:"X" help:"The weight of predicting each fact's relation."`
	Optimizer      string   `group:"Fine control" placeholder:"NAME" help:"adagrad, row-adagrad or adam."`
	Rate           *float64 `group:"Fine control" placeholder:"X" help:"The learning rate."`
	Batch          *int     `group:"Fine control" placeholder:"N" help:"Queries in a step."`
}

type budgetFlag struct {
	Budget *time.Duration `placeholder:"DURATION" help:"The most time for the whole command, such as 90s or 5m."`
}

// left is what remains of the budget, or 0 if there is none.
func (f budgetFlag) left() time.Duration {
	if f.Budget == nil {
		return 0
	}
	return max(*f.Budget-time.Since(started), 1)
}

// positive reads a flag whose zero would otherwise mean the default.
func positive[T int | float64 | time.Duration](name string, given *T, problem *error) T {
	if given == nil {
		return 0
	}
	if *given <= 0 {
		*problem = usage(fmt.Sprintf("--%s is %v; it must be above 0", name, *given))
	}
	return *given
}

func (f trainFlags) options() (opt lacuna.Options, err error) {
	opt = lacuna.Options{
		Model: f.Model, Seed: f.Seed, Resume: f.Resume, Loss: f.Loss, Optimizer: f.Optimizer,
		Margin: f.Margin, N3: f.N3, L2: f.L2, RelationWeight: f.RelationWeight,
		Inject: f.Inject, RuleWeight: f.RuleWeight, Groundings: positive("groundings", f.Groundings, &err),
		Missing: positive("missing", f.Missing, &err), Epochs: positive("epochs", f.Epochs, &err), Dim: positive("dim", f.Dim, &err),
		Norm: positive("norm", f.Norm, &err), Rate: positive("rate", f.Rate, &err), Batch: positive("batch", f.Batch, &err),
		CheckpointEvery: positive("checkpoint-every", f.CheckpointEvery, &err),
		Preset:          f.Preset, Encoder: f.Encoder, TextWeight: f.TextWeight, Nearby: f.Nearby, EncoderRate: positive("encoder-rate", f.EncoderRate, &err),
		EncoderDim: positive("encoder-dim", f.EncoderDim, &err), EncoderLayers: positive("encoder-layers", f.EncoderLayers, &err),
		Paths: positive("paths", f.Paths, &err), Walks: positive("walks", f.Walks, &err), PathWeight: positive("path-weight", f.PathWeight, &err),
	}
	if f.Samples == "all" {
		opt.Samples = lacuna.AllSamples
	} else if opt.Samples, _ = strconv.Atoi(f.Samples); f.Samples != "" && opt.Samples <= 0 {
		err = usage(fmt.Sprintf("--samples is %q; give a number above 0, or all", f.Samples))
	}
	return opt, err
}

// learning is what train, tune and complete share.
type learning struct {
	budgetFlag
	threadsFlag
	trainFlags
	inputFlags

	judgesAll bool // a folder's validation facts are facts like the others
}

// prepare checks the options and reads the facts.
func (l *learning) prepare(ctx context.Context, paths []string, output string, out *console) (*lacuna.Facts, lacuna.Options, error) {
	opt, err := l.options()
	positive("budget", l.Budget, &err)
	opt.Output, opt.Threads, opt.Observer = output, int(l.Threads), out.observer(l.Budget)
	opt.Cluster = out.cluster
	if l.Rules != nil {
		opt.Rules = &lacuna.Rules{} // so that the options can be checked before any file is read
	}
	if len(l.Text) > 0 {
		opt.Text = &lacuna.Text{}
	}
	if err == nil && l.Config != nil {
		opt, err = l.overConfig(opt)
	}
	if err = cmp.Or(err, opt.Check(), refuseToReplace(output, l.inputs(paths)...), refuseAsText(l.Text, append(l.files(paths), output)...)); err == nil {
		err = l.readOthers(&opt)
	}
	if err != nil {
		return nil, opt, err
	}
	facts, err := l.readTraining(paths, &opt)
	if err == nil {
		opt.Text, err = l.readText(ctx, l.Text, facts, opt.Names, out)
	}
	opt.Budget = l.left()
	return facts, opt, err
}

// inputs are the files of facts and all others that the options name.
func (l *learning) inputs(facts []string) []string { return slices.Concat(l.files(facts), l.Text) }

// files are the inputs other than corpora.
func (l *learning) files(facts []string) []string {
	return slices.Concat(filesOf(facts), given(l.Valid, l.Rules, l.Negatives, l.Names, l.Types, l.Config))
}

func (l *learning) overConfig(opt lacuna.Options) (lacuna.Options, error) {
	if err := l.claimStdin(*l.Config); err != nil {
		return opt, err
	}
	config, err := lacuna.ReadConfig(*l.Config)
	if err != nil {
		return opt, err
	}
	return opt.Over(config)
}

func (l *learning) readOthers(opt *lacuna.Options) (err error) {
	if opt.Rules, err = l.readRules(l.Rules); err != nil {
		return err
	}
	if opt.Names, err = readOptional(&l.inputFlags, l.Names, lacuna.ReadNames); err != nil {
		return err
	}
	if opt.Types, err = readOptional(&l.inputFlags, l.Types, lacuna.ReadTypes); err != nil {
		return err
	}
	if opt.Negatives, err = l.readIfGiven(l.Negatives); err != nil {
		return err
	}
	if opt.Valid, err = l.readIfGiven(l.Valid); l.NoValid {
		opt.Valid = &lacuna.Facts{}
	}
	return err
}

type reportFlag struct {
	Report string `placeholder:"FILE.html" help:"Also write a page about the run: its quality, best rules, and warnings about the data."`
}

// prepareReported is prepare for a command that can write a report.
func (l *learning) prepareReported(ctx context.Context, paths []string, output, report string, out *console) (*lacuna.Facts, lacuna.Options, error) {
	if report == "" {
		return l.prepare(ctx, paths, output, out)
	}
	if err := cmp.Or(refuseToReplace(report, append(l.inputs(paths), output)...), refuseAsText(l.Text, report)); err != nil {
		return nil, lacuna.Options{}, err
	}
	facts, opt, err := l.prepare(ctx, paths, output, out)
	opt.Report = report
	return facts, opt, err
}

type trainCommand struct {
	Files  []string `arg:"" name:"facts" help:"Files of facts, or a folder with train and valid files; - is standard input."`
	Output string   `short:"o" required:"" placeholder:"MODEL" help:"Where to save the model."`
	reportFlag
	learning
}

func (c *trainCommand) Run(ctx context.Context, out *console) error {
	if c.Output == "" {
		return usage("-o is empty; give the path of the model")
	}
	facts, opt, err := c.prepareReported(ctx, c.Files, c.Output, c.Report, out)
	if err == nil {
		_, err = lacuna.Train(interruptible(ctx), facts, opt)
	}
	return err
}
