package lacuna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/train"
)

// ErrDiverged is behind the error of a run whose loss stopped being a number.
var ErrDiverged = train.ErrDiverged

// Train learns a model of the facts. The same facts and options give the same model on one machine,
// unless there is a budget.
//
// If ctx ends first, the error wraps ctx's. With an Output, the run is then saved for Resume, and so is the best
// model so far unless that would replace a finished one.
func Train(ctx context.Context, facts *Facts, opt Options) (*Model, error) {
	start := time.Now()
	if err := cmp.Or(opt.Check(), opt.checkReport()); err != nil {
		return nil, err
	}
	if opt.Output != "" {
		if err := checkOutput(opt.Output); err != nil {
			return nil, err
		}
	}
	r := &run{Options: opt, names: facts.vocabulary(), pool: opt.newPool()}
	defer r.pool.Close()
	data, err := r.gather(ctx, facts)
	if err = r.team().Agree(err); err == nil {
		err = r.checkCluster()
	}
	if err == nil && r.Inject != injectInfer {
		if err = r.prepare(ctx, start, data); err == nil {
			err = r.train(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	if !r.team().Leads() {
		return nil, ErrOtherRank
	}
	model, err := r.model(ctx, true)
	if opt.Output != "" && err == nil {
		err = r.saveFinished(model)
	} else if opt.Output != "" && r.trainer != nil && stopped(err) {
		err = r.saveInterrupted(err)
	}
	if err == nil && opt.Report != "" {
		err = r.writeReport(model)
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}

// stopped reports the error of a context, which may be another rank's.
func stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// train runs the trainer to its end, and leaves the first rank with all the weights.
func (r *run) train(ctx context.Context) error {
	if err := r.trainer.Run(ctx); stopped(err) && r.Output != "" {
		return r.saveInterrupted(err)
	} else if err != nil {
		return err
	}
	r.summarise()
	if !r.large() {
		return nil
	}
	// What follows takes long enough to be cut short too, and leaves nothing to make a checkpoint of.
	folder := ""
	if r.Output != "" {
		if err := r.saveCheckpoint(); err != nil {
			return err
		}
		folder = filepath.Dir(r.Output)
	}
	err := r.trainer.Finish(folder)
	debug.FreeOSMemory()
	return err
}

// large reports a run that must give up what only training needs before it goes on.
func (r *run) large() bool { return r.Cluster != nil || r.plan.Settings.Lean(r.learn.Entities()) }

// run is one call of Train.
type run struct {
	Options
	names vocabulary
	annotations
	pool                  *kernel.Pool
	learn, heldOut, known *graph.Graph
	theory                theory
	text                  *train.Text // nil without text, as is corpus
	corpus                *corpus
	encoder               encoderHeader
	pieces                *graph.Names // of an encoder that is trained further; else nil
	firstWorld, world     rules.World  // of the facts learned first, and in the end
	derivations           []rules.Derivation
	mined                 *rules.Table // nil for a named model
	longestRule           int          // to mine; 0 for the usual
	audits                bool         // it holds out folds of its own
	end, blendEnd         time.Time    // of the budget, if any, and of the blend's part of it
	plan                  plan
	trainer               *train.Trainer // nil for rules alone
	survey                survey
	resumedAt             train.State
	digest                string // the fingerprint, once it is known
	nextCheckpoint        time.Time
	updating              bool // an earlier model, whose probabilities are kept
}

// prepare makes the trainer, new or from the checkpoint.
func (r *run) prepare(ctx context.Context, start time.Time, data train.Data) error {
	shape := data.Shape()
	given, err := r.fitMemory(r.settings(), shape)
	if err != nil {
		return err
	}
	clock := newClock(start, r.Budget, r.pool)
	clock.helpers, clock.large = r.team().Size()-1, r.Cluster != nil || given.WithDefaults(shape, 0).Lean(shape.Entities)
	r.end, clock.blends = clock.end, r.blends() && r.heldOut.Len() >= order.FewestFacts
	if r.blends() {
		if err := r.mineRules(ctx, clock); err != nil {
			return err
		}
	}
	if r.plan, err = ofFirstRank(r.team(), clock.plan(given, shape, r.heldOut.Len())); err != nil {
		return err
	}
	saved, files, err := r.openCheckpoint()
	defer func() {
		for _, file := range files {
			_ = file.Close()
		}
	}()
	if err = r.team().Agree(cmp.Or(err, r.checkSeenByAll(saved))); err != nil {
		return err
	}
	if files != nil {
		r.plan = saved.Plan
		if err := r.checkMemory(r.plan.Settings, shape); err != nil {
			return fmt.Errorf("%s cannot be resumed here: %w", r.checkpointPath(), err)
		}
	}
	if r.large() {
		debug.FreeOSMemory() // or the weights would come on top of what mining left
	}
	if err := r.newTrainer(ctx, data); err != nil {
		return err
	}
	r.trainer.Deadline, r.blendEnd = clock.deadlines(r.plan, r.learn)
	r.trainer.Observe = r.observe
	r.trainer.Checking, r.nextCheckpoint = clock.checkingTime(r.plan, r.learn), time.Now().Add(cmp.Or(r.CheckpointEvery, checkpointGap))
	if files == nil {
		return nil
	}
	if saved.Encoder != r.encoder.Digest {
		return fmt.Errorf("%s has changed since %s was saved; restore it, or delete the checkpoint", r.encoder.Source, r.checkpointPath())
	}
	r.notef("resuming in epoch %d", saved.State.Epoch+1)
	r.resumedAt = saved.State
	return r.trainer.Restore(saved.State, files)
}

// newTrainer follows the plan from its beginning.
func (r *run) newTrainer(ctx context.Context, data train.Data) error {
	if r.Text != nil {
		if err := r.team().Agree(r.fitText(ctx, &data)); err != nil {
			return err
		}
		if err := checkSameJob(r.team(), r.encoder.Digest); err != nil {
			return err
		}
	}
	data.Check = graph.New(r.learn.Entities(), graph.Shuffled(r.heldOut.Facts(), r.Seed)[:r.plan.CheckFacts])
	r.trainer = train.New(r.plan.Settings, data, train.Hardware{Pool: r.pool, Team: r.team()})
	return nil
}

func (r *run) observe(p train.Progress) error {
	r.progress(Progress{"training", p.Epochs, p.Planned, p.MRR})
	if r.Output == "" {
		return nil
	}
	end := r.trainer.Deadline
	ending := !end.IsZero() && time.Until(end) < 10*savingTime(r.plan.Settings, r.learn) // the model itself is about to be saved
	due := time.Now().After(r.nextCheckpoint) && !ending
	if team.Any(r.team(), &due); !due {
		return nil
	}
	return r.saveCheckpoint()
}

func (r *run) summarise() {
	t := r.trainer
	if !t.SawAll {
		r.notef("the budget ran out before every fact was learned; a longer one will give a better model")
	}
	if r.heldOut.Len() > 0 {
		r.notef("MRR %.3f on %s after epoch %d", t.BestMRR, counted(r.plan.CheckFacts, "held-out fact"), t.BestEpoch)
	}
	seconds := max(t.Stepping.Seconds(), 1e-6)
	r.notef("trained %s in %.2fs: %.0f queries/s, %.0f facts/s", counted(t.Epoch-r.resumedAt.Epoch, "epoch"), seconds,
		float64(t.Queries-r.resumedAt.Queries)/seconds, float64(t.Edges-r.resumedAt.Edges)/2/seconds)
	if steps := t.Steps - r.resumedAt.Steps; r.Cluster != nil && steps > 0 {
		r.notef("the ranks summed or shared %.0f kB a step", float64(t.Traffic)/1e3/float64(steps))
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
