// Package train fits an embedding to facts: samplers, losses, optimisers and the loop round them.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/team"
)

// ErrDiverged is the cause of a run whose numbers stopped being finite.
var ErrDiverged = errors.New("training diverged")

// Data is what a run learns from and is measured on.
type Data struct {
	Relations int
	Learn     *graph.Graph
	Check     *graph.Graph // held-out facts to measure on; may be empty
	Known     *graph.Graph // Learn and every held-out fact
	Absorb    bool         // a closing stage learns all of Known

	Text   *Text        // nil without a corpus
	Prior  embed.Prior  // may be nil
	Pairs  *embed.Pairs // for universal schema
	Rules  []rules.Rule // to learn jointly
	Stages [2]Inferred  // from Learn, and from Known for the closing stage
	Closed *Closed      // nil in an open world
	Prose  *Prose       // may be nil
}

// Shape is that of the first stage.
func (d Data) Shape() Shape {
	if d.Text == nil {
		return ShapeOf(d.Learn, d.Relations, 0)
	}
	return ShapeOf(d.Learn, d.Relations, len(d.Text.Triples))
}

// Inferred is what rules make of a stage's facts.
type Inferred struct {
	World rules.World  // where the rules are grounded
	Facts []graph.Fact // to learn as well
}

// State is how far a run has come. With the weights, it is all that resuming needs.
type State struct {
	Epoch     int     `json:"epoch"` // finished epochs, of both stages
	Step      int     `json:"step"`  // within the epoch
	Steps     int64   `json:"steps"`
	Queries   int64   `json:"queries"` // rows of the product
	Edges     int64   `json:"edges"`
	Averaged  int     `json:"averaged"` // how many times the weights went into their average
	BestEpoch int     `json:"best_epoch"`
	BestMRR   float64 `json:"best_mrr"`
	RiseEpoch int     `json:"rise_epoch"` // the last clear rise in MRR
	RiseMRR   float64 `json:"rise_mrr"`
	Stopped   bool    `json:"stopped"`    // the first stage is over
	SawAll    bool    `json:"saw_all"`    // this stage has run a whole epoch
	LastEpoch int     `json:"last_epoch"` // of the closing stage; 0 before it
}

// Progress is reported after every step.
type Progress struct {
	Epochs, Planned float64 // a plan that early stopping may cut short
	MRR             float64 // the best so far; 0 before the first check
}

// Hardware is what a run works on.
type Hardware struct {
	Pool *kernel.Pool
	Team *team.Team // nil for one process; it takes no pairs, closed world or prose
}

// Trainer runs the loop. The first stage learns until the held-out facts stop ranking better; the closing stage,
// if any, goes on from the best weights with the held-out facts added.
type Trainer struct {
	State
	Deadline time.Time            // for both stages; zero for none
	Observe  func(Progress) error // may be nil; an error stops the run
	Stepping time.Duration        // time in steps, in this process
	Traffic  int64                // the bytes of those steps' collectives
	Checking time.Duration        // how long the last check took; the caller may guess at the first

	CheckedEpochs, CheckedMRRs []float64 // of each check in this process

	*stepper
	data                   Data
	shape                  Shape
	lean                   bool
	current, average, best *embed.Model // one and the same in a lean run
	ranker                 rank.Ranker
	stepped                int // steps in this process
}

// New prepares a run with settings that passed Check.
func New(s Settings, data Data, on Hardware) *Trainer {
	rows := data.Learn.Entities()
	if data.Pairs != nil {
		rows = data.Pairs.Len()
	}
	t := &Trainer{stepper: newStepper(s, on, rows, data.Relations), data: data, shape: data.Shape()}
	t.pairs = data.Pairs
	t.initialise()
	t.current = &embed.Model{Form: t.form, Entities: t.entities.weights, Links: t.links.weights, Pairs: data.Pairs, Prior: data.Prior}
	if data.Text != nil {
		t.learnText(*data.Text)
		t.current.Encoder = t.text.weights
	}
	if data.Closed != nil {
		t.closed = &closedWorld{Closed: *data.Closed}
	}
	if data.Prose != nil {
		t.learnProse(*data.Prose)
	}
	if t.lean = s.Lean(rows); t.lean {
		t.average, t.best, t.data.Absorb = t.current, t.current, false
	} else {
		t.average, t.best = t.current.Clone(), t.current.Clone()
	}
	t.ranker = rank.Ranker{Pool: on.Pool}
	return t
}

// Run trains to the end, or to the deadline. If ctx ends first it returns ctx's error between two steps, and
// another Run, here or from a checkpoint, goes on as if nothing had happened.
func (t *Trainer) Run(ctx context.Context) error {
	if !t.Stopped {
		if err := t.runFirstStage(ctx); err != nil {
			return err
		}
	}
	if t.Epoch < t.LastEpoch {
		t.begin(t.data.Known, t.data.Stages[1])
	}
	for inTime := true; inTime && t.Epoch < t.LastEpoch; t.Epoch, t.Step = t.Epoch+1, 0 {
		var err error
		if inTime, err = t.runEpoch(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trainer) begin(facts *graph.Graph, inferred Inferred) {
	t.learn(facts.With(inferred.Facts))
	if len(t.data.Rules) > 0 {
		t.learnRules(t.data.Rules, inferred.World)
	}
}

func (t *Trainer) runFirstStage(ctx context.Context) error {
	t.begin(t.data.Learn, t.data.Stages[0])
	for !t.Stopped {
		inTime, err := t.runEpoch(ctx)
		if err != nil {
			return err
		}
		epoch := t.Epoch + 1
		over := !inTime || epoch >= t.Epochs || t.stalled(epoch)
		if over || epoch%t.checkEvery() == 0 && t.data.Check.Len() > 0 {
			if err := t.check(ctx, epoch); err != nil {
				return err
			}
			over = over || t.lean && t.RiseEpoch < epoch
		}
		t.Epoch, t.Step, t.Stopped = epoch, 0, over
	}
	if t.data.Absorb {
		t.LastEpoch, t.Averaged, t.SawAll = t.Epoch+t.closingEpochs(t.BestEpoch), 0, false
		t.current.CopyFrom(t.best)
	}
	return nil
}

// Models gives the model to use, and the one that the held-out facts are still new to.
func (t *Trainer) Models() (final, heldOut *embed.Model) {
	switch {
	case t.LastEpoch > 0 && t.Averaged > 0:
		return t.average, t.best
	case t.data.Check.Len() == 0 && t.Averaged > 0:
		return t.average, t.average
	case t.BestEpoch > 0:
		return t.best, t.best
	}
	return t.current, t.current
}

// Ranker lends the trainer's threads and scratch memory to another scorer, until the next Run.
func (t *Trainer) Ranker(scorer rank.Scorer) *rank.Ranker {
	t.ranker.Scorer = scorer
	return &t.ranker
}

// runEpoch takes the rest of an epoch's steps, or as many as the deadline allows.
func (t *Trainer) runEpoch(ctx context.Context) (inTime bool, err error) {
	steps := t.stepsPerEpoch()
	for inTime = true; inTime && t.Step < steps; {
		if err := t.team.Stopped(ctx); err != nil {
			return false, err
		}
		start, traffic, batch := time.Now(), t.team.Traffic(), t.batch(t.Epoch, t.Step)
		loss, edges := t.step(batch, t.Steps+1)
		lost, late := math.IsNaN(loss) || math.IsInf(loss, 0), t.outOfTime()
		if team.Any(t.team, &lost, &late); lost {
			return false, t.diverged("the loss became " + fmt.Sprint(loss))
		}
		t.Step, t.Steps, t.Queries, t.Edges = t.Step+1, t.Steps+1, t.Queries+int64(len(batch)), t.Edges+int64(edges)
		if inTime = !late; t.averagingDue(steps) || late {
			t.addToAverage()
		}
		t.Stepping, t.Traffic, t.stepped = t.Stepping+time.Since(start), t.Traffic+t.team.Traffic()-traffic, t.stepped+1
		if t.Observe != nil {
			if err := t.Observe(Progress{float64(t.Epoch) + float64(t.Step)/float64(steps), t.planned(), t.BestMRR}); err != nil {
				return false, err
			}
		}
	}
	t.SawAll = t.SawAll || t.Step == steps
	t.alignCopies()
	overflowed := !t.average.Finite()
	if team.Any(t.team, &overflowed); overflowed {
		return false, t.diverged("the weights overflowed")
	}
	return inTime, nil
}

func (t *Trainer) diverged(how string) error {
	return fmt.Errorf("%w: %s at step %d; try a --rate below %g, or smaller weights for the other terms", ErrDiverged, how, t.Steps+1, t.Rate)
}

// addToAverage keeps a mean of the weights in which the last fifth of the run counts most. It takes out the noise
// of the steps, as a falling rate would, but needs no end to be known in advance.
func (t *Trainer) addToAverage() {
	const recency = 4
	if t.Averaged++; !t.lean {
		t.average.MoveTowards(t.pool, t.current, (recency+1)/float32(t.Averaged+recency))
	}
}

// check measures the averaged weights, and keeps them if they are the best so far.
func (t *Trainer) check(ctx context.Context, epoch int) error {
	start, mrr := time.Now(), 0.0
	ranker := t.Ranker(t.average)
	if t.team != nil {
		ranker.Scorer = &shardScorer{model: t.average, guests: t.guests, entities: t.rows}
	}
	ranks, err := ranker.RanksBy(ctx, t.team, t.data.Check, t.data.Known)
	if err != nil {
		return err
	}
	if len(ranks) > 0 {
		mrr = rank.TallyOf(ranks).MRR()
	}
	t.CheckedEpochs, t.CheckedMRRs = append(t.CheckedEpochs, float64(epoch)), append(t.CheckedMRRs, mrr)
	if mrr >= t.BestMRR || t.lean {
		t.BestMRR, t.BestEpoch = mrr, epoch
		t.best.CopyFrom(t.average)
	}
	if mrr > t.RiseMRR*(1+clearRise) {
		t.RiseMRR, t.RiseEpoch = mrr, epoch
	}
	t.Checking = time.Since(start)
	return nil
}
