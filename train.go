package lacuna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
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
	r := &run{Options: opt, names: facts.vocabulary(), pool: kernel.NewPool(opt.Threads)}
	defer r.pool.Close()
	data, err := r.gather(ctx, facts)
	if err == nil && r.Inject != injectInfer {
		err = r.prepare(ctx, start, data)
	}
	if err != nil {
		return nil, err
	}

	var model *Model
	if r.trainer != nil {
		if err = r.trainer.Run(ctx); err == nil {
			r.summarise()
		}
	}
	if err == nil {
		model, err = r.model(ctx, true)
	}
	if opt.Output != "" && err == nil {
		err = r.saveFinished(model)
	} else if opt.Output != "" && r.trainer != nil && errors.Is(err, ctx.Err()) {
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
	nextCheckpoint        time.Time
	updating              bool // an earlier model, whose probabilities are kept
}

// prepare makes the trainer, new or from the checkpoint.
func (r *run) prepare(ctx context.Context, start time.Time, data train.Data) error {
	clock := newClock(start, r.Budget, r.pool)
	r.end, clock.blends = clock.end, r.blends() && r.heldOut.Len() >= order.FewestFacts
	if r.blends() {
		if err := r.mineRules(ctx, clock); err != nil {
			return err
		}
	}
	r.plan = clock.plan(r.settings(), data.Shape(), r.heldOut.Len())
	saved, file, err := r.openCheckpoint()
	if err != nil {
		return err
	}
	if file != nil {
		defer func() { _ = file.Close() }()
		r.plan = saved.Plan
	}
	if err := r.newTrainer(ctx, data); err != nil {
		return err
	}
	r.trainer.Deadline, r.blendEnd = clock.deadlines(r.plan, r.learn)
	r.trainer.Observe = r.observe
	r.trainer.Checking, r.nextCheckpoint = clock.checkingTime(r.plan, r.learn), time.Now().Add(checkpointGap)
	if file == nil {
		return nil
	}
	if saved.Encoder != r.encoder.Digest {
		return fmt.Errorf("%s has changed since %s was saved; restore it, or delete the checkpoint", r.encoder.Source, r.checkpointPath())
	}
	r.notef("resuming in epoch %d", saved.State.Epoch+1)
	r.resumedAt = saved.State
	return r.trainer.Restore(saved.State, file)
}

// newTrainer follows the plan from its beginning.
func (r *run) newTrainer(ctx context.Context, data train.Data) error {
	if r.Text != nil {
		if err := r.fitText(ctx, &data); err != nil {
			return err
		}
	}
	data.Check = graph.New(r.learn.Entities(), graph.Shuffled(r.heldOut.Facts(), r.Seed)[:r.plan.CheckFacts])
	r.trainer = train.New(r.plan.Settings, data, r.pool)
	return nil
}

func (r *run) observe(p train.Progress) error {
	r.progress(Progress{"training", p.Epochs, p.Planned, p.MRR})
	if r.Output == "" || time.Now().Before(r.nextCheckpoint) {
		return nil
	}
	if end := r.trainer.Deadline; !end.IsZero() && time.Until(end) < 10*savingTime(r.plan.Settings, r.learn) {
		return nil // the model itself is about to be saved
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
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
