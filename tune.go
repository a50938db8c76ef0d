package lacuna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/train"
	"github.com/lacuna/lacuna/internal/tune"
)

// Tuning says how long to search.
type Tuning struct {
	Trials int // with those of earlier calls; 0 means 20, or with a budget as many as it affords
}

// Tune searches the settings that opt leaves open for the best MRR on held-out facts. The first trial is the defaults.
// The budget of opt covers the whole search.
//
// With an Output, that file always holds the best config so far, the trials are kept beside it, and the same call
// goes on from them. Without, no file is touched. If ctx ends first, the error wraps ctx's and comes with the trials so far.
func Tune(ctx context.Context, facts *Facts, opt Options, tuning Tuning) (Tuned, error) {
	if err := tuning.check(opt); err != nil {
		return Tuned{}, err
	}
	t := &tuner{Options: opt, names: facts.vocabulary(), pool: opt.newPool(), start: time.Now()}
	defer t.pool.Close()
	t.limit = cmp.Or(tuning.Trials, 20)
	if tuning.Trials == 0 && opt.Budget > 0 {
		t.limit = math.MaxInt
	}
	if err := t.begin(ctx, facts); err != nil {
		return Tuned{}, err
	}
	err := t.search(ctx)
	if err == nil && !t.team().Leads() {
		return Tuned{}, ErrOtherRank
	}
	if stopped(err) && t.Output != "" {
		err = &interruption{err, fmt.Sprintf("interrupted after %s; run the same command to go on", counted(len(t.trials), "trial"))}
	} else if err == nil {
		err = t.conclude()
	}
	return t.result(), err
}

func (t Tuning) check(opt Options) error {
	switch {
	case t.Trials < 0:
		return optionErrorf("--trials is %d; it must be positive", t.Trials)
	case opt.Inject == injectInfer:
		return optionErrorf("--inject infer trains nothing, so there is nothing to tune")
	case opt.Valid != nil && opt.Valid.Len() == 0:
		return optionErrorf("trials are compared on held-out facts, so --no-valid does not go with tune")
	}
	if err := opt.Check(); err != nil || opt.Output == "" {
		return err
	}
	if err := store.CheckWritable(opt.Output); err != nil {
		return err
	}
	if stat, err := os.Stat(opt.Output); err == nil && stat.Size() > 0 {
		if _, err := ReadConfig(opt.Output); err != nil {
			return fmt.Errorf("%s is not a config, and would be lost; delete it or choose another output", opt.Output)
		}
	}
	return nil
}

// tuner is one call of Tune. Its trials share one run, so the data is gathered and the phrases are read once.
type tuner struct {
	run
	start   time.Time
	limit   int // of trials
	data    train.Data
	space   tune.Space
	log     tune.Log
	trials  []tune.Trial
	resumed int
}

func (t *tuner) begin(ctx context.Context, facts *Facts) (err error) {
	t.data, err = t.gather(ctx, facts)
	if err = t.team().Agree(err); err != nil {
		return err
	}
	if err := t.checkCluster(); err != nil {
		return err
	}
	if t.heldOut.Len() == 0 {
		return errors.New("no fact is held out to compare trials on; give more facts, or some with --valid whose names are in training")
	}
	t.data.Absorb = false
	t.space = tune.Space{Given: t.settings(), Shape: t.data.Shape(), Rules: len(t.data.Rules) > 0}
	if t.space.Given, err = t.fitMemory(t.space.Given, t.space.Shape); err != nil {
		return err
	}
	t.space.Defaults = t.space.Given.WithDefaults(t.space.Shape, 0)
	// On a very large graph, longer vectors are measured on fewer facts, and such trials could not be compared.
	longer := t.space.Defaults
	longer.Dim *= 2
	tooLarge := t.checkMemory(longer, t.space.Shape) != nil
	t.space.KeepDim = t.planOf(longer).CheckFacts < min(t.heldOut.Len(), mostHeldOut) || tooLarge
	if len(t.space.Axes()) == 0 {
		return optionErrorf("the options and the config fix every setting that could be searched; leave some out, such as --rate")
	}
	if t.Output == "" {
		return nil
	}
	t.log = tune.Log{Path: t.Output + ".trials", Fingerprint: fmt.Sprint(t.fingerprint(), " ", t.space.Given.Dim, t.space.Given.Optimizer, t.space.KeepDim), Space: t.space}
	t.trials, err = t.log.Read()
	if counts := team.Each(t.team(), len(t.trials)); err == nil && counts[0] != len(t.trials) {
		err = fmt.Errorf("the ranks do not see the same %s; save to a folder that all the machines share", t.log.Path)
	}
	if err = t.team().Agree(err); err != nil || len(t.trials) == 0 {
		return err
	}
	t.resumed = len(t.trials)
	t.notef("going on from %s in %s", counted(t.resumed, "trial"), t.log.Path)
	return t.saveBest() // a crash may have come between the log and the config
}

// planOf is what Train makes of a trial's config without a budget, so that Train repeats the trial.
func (t *tuner) planOf(s Settings) plan {
	opt := t.config(s).options
	opt.Seed = t.Seed
	return clock{}.plan(opt.settings(), t.space.Shape, t.heldOut.Len())
}

func (t *tuner) search(ctx context.Context) error {
	inBudget := ctx
	if t.Budget > 0 {
		var cancel context.CancelFunc
		inBudget, cancel = context.WithDeadline(ctx, t.start.Add(t.Budget-t.Budget/50))
		defer cancel()
	}
	for len(t.trials) < t.limit {
		trial, err := tune.Next(t.space, t.trials, func(s Settings, observe func(int, float64, bool) error) error {
			return t.try(inBudget, s, observe)
		})
		switch {
		case errors.Is(err, tune.ErrExhausted):
			t.notef("%v", err)
			return nil
		case ctx.Err() == nil && t.Budget > 0 && errors.Is(err, context.DeadlineExceeded):
			t.notef("the budget ran out in trial %d, which does not count", len(t.trials)+1)
			return nil
		case err != nil:
			return err
		}
		if err := t.record(trial); err != nil {
			return err
		}
	}
	return nil
}

// try is the first stage of training, and no more.
func (t *tuner) try(ctx context.Context, s Settings, observe func(epochs int, mrr float64, over bool) error) error {
	t.plan, t.trainer = t.planOf(s), nil // so that two sets of weights are never held
	if err := t.newTrainer(ctx, t.data); err != nil {
		return err
	}
	best := 0.0
	if i := tune.Best(t.trials); i >= 0 {
		best = t.trials[i].MRR
	}
	t.trainer.Observe = func(p train.Progress) error {
		t.report(float64(len(t.trials))+p.Epochs/p.Planned, max(best, p.MRR))
		return observe(t.trainer.Epoch, p.MRR, false)
	}
	if err := t.trainer.Run(ctx); err != nil {
		return err
	}
	return observe(t.trainer.Epoch, t.trainer.BestMRR, true)
}

func (t *tuner) report(trials, mrr float64) {
	total := float64(t.limit)
	if t.Budget > 0 {
		before := float64(t.resumed)
		total = min(total, before+(trials-before)*float64(t.Budget)/float64(max(time.Since(t.start), 1)))
	}
	t.progress(Progress{"tuning", trials, total, mrr})
}

func (t *tuner) record(trial tune.Trial) error {
	t.trials = append(t.trials, trial)
	isBest := tune.Best(t.trials) == len(t.trials)-1
	if t.Output != "" && t.team().Leads() {
		if err := t.log.Write(t.trials); err != nil {
			return err
		}
	}
	if !isBest {
		return nil
	}
	t.notef("trial %d is the best so far: MRR %.3f", len(t.trials), trial.MRR)
	return t.saveBest()
}

func (t *tuner) saveBest() error {
	if best := tune.Best(t.trials); best >= 0 && t.Output != "" && t.team().Leads() {
		return t.config(t.trials[best].Settings).Save(t.Output)
	}
	return nil
}

func (t *tuner) conclude() error {
	best := tune.Best(t.trials)
	switch {
	case len(t.trials) == 0:
		return errors.New("the budget ran out before one trial had finished; give a longer one, or shorten the trials with --epochs or --dim")
	case best < 0:
		return fmt.Errorf("%w in every trial; try more trials, a lower --rate, or smaller weights for the other terms", ErrDiverged)
	}
	t.notef("the best of %s is trial %d: MRR %.3f on %s, where the defaults have %.3f", counted(len(t.trials), "trial"), best+1,
		t.trials[best].MRR, counted(t.planOf(t.space.Defaults).CheckFacts, "held-out fact"), t.trials[0].MRR)
	if t.Output != "" {
		t.notef("saved its settings as %s, for --config", t.Output)
	}
	return nil
}
