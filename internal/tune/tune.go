// Package tune searches for the settings under which held-out facts rank best.
//
// The next trial follows from the seed and the trials before it, so a search goes on from its log as if unbroken.
package tune

import (
	"errors"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/train"
)

// How a trial ended.
const (
	Finished = "finished"
	Pruned   = "pruned"
	Diverged = "diverged"
)

// Trial is one run of training.
type Trial struct {
	Status   string         `json:"status"`
	MRR      float64        `json:"mrr"` // 0 if it diverged
	Epochs   int            `json:"epochs"`
	Seconds  float64        `json:"seconds"`
	Settings train.Settings `json:"settings"`
	Point    []float64      `json:"point"`
	Rises    []Rise         `json:"rises"`
}

// Best is the place of the first finished trial with the highest MRR, or -1.
func Best(trials []Trial) int {
	best := -1
	for i, t := range trials {
		if t.Status == Finished && (best < 0 || t.MRR > trials[best].MRR) {
			best = i
		}
	}
	return best
}

// Train runs one trial. It tells observe the epochs done and the best MRR so far, as often as it likes and at the end,
// where over is true, and stops with any error from that.
type Train func(s train.Settings, observe func(epochs int, mrr float64, over bool) error) error

// ErrExhausted is the end of a search that finds no settings left to try.
var ErrExhausted = errors.New("no other settings are left to try")

var errLags = errors.New("the trial lags")

// Next runs the trial that follows some others. One that diverges is a result and no error.
func Next(space Space, trials []Trial, run Train) (Trial, error) {
	for _, point := range propose(space.Axes(), trials, space.Given.Seed) {
		s := space.At(point)
		if s.Check() == nil && !slices.ContainsFunc(trials, func(t Trial) bool { return t.Settings == s }) {
			return try(Trial{Settings: s, Point: point}, trials, run)
		}
	}
	return Trial{}, ErrExhausted
}

func try(t Trial, rivals []Trial, run Train) (Trial, error) {
	start := time.Now()
	err := run(t.Settings, func(epochs int, mrr float64, over bool) error {
		// Trials are checked at different intervals, so one is judged only on a figure that is fresh.
		if t.Epochs = epochs; mrr <= t.MRR {
			return nil
		}
		t.MRR, t.Rises = mrr, append(t.Rises, Rise{epochs, mrr})
		if !over && lags(Rise{epochs, mrr}, rivals) {
			return errLags
		}
		return nil
	})
	t.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	switch {
	case err == nil:
		t.Status = Finished
	case errors.Is(err, errLags):
		t.Status = Pruned
	case errors.Is(err, train.ErrDiverged):
		t.Status, t.MRR = Diverged, 0
	default:
		return Trial{}, err
	}
	return t, nil
}
