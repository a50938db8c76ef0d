package lacuna

import (
	"errors"
	"slices"

	"github.com/lacuna/lacuna/internal/plot"
	"github.com/lacuna/lacuna/internal/tune"
)

// Tuned is the result of [Tune].
type Tuned struct {
	Best     Trial // zero if none finished
	Trials   []Trial
	Searched []string // the names of the settings that were open
}

// Trial is one run of a search.
type Trial struct {
	Number  int    // from 1
	Status  string // "finished", "pruned" or "diverged"
	Config  Config
	MRR     float64 // on the held-out facts; 0 if it diverged
	Epochs  int     // that it ran
	Seconds float64
}

func (t *tuner) result() (result Tuned) {
	for _, axis := range t.space.Axes() {
		result.Searched = append(result.Searched, axis.Name)
	}
	for i, trial := range t.trials {
		result.Trials = append(result.Trials, Trial{i + 1, trial.Status, t.config(trial.Settings), trial.MRR, trial.Epochs, trial.Seconds})
	}
	if best := tune.Best(t.trials); best >= 0 {
		result.Best = result.Trials[best]
	}
	return result
}

func (t Tuned) scores() (scores []float64) {
	for _, trial := range t.Trials {
		scores = append(scores, trial.MRR)
	}
	return scores
}

// ExpectedBest gives, for 1, 2 and more trials, the best MRR to expect if they were drawn at random from these.
func (t Tuned) ExpectedBest() []float64 { return tune.ExpectedBest(t.scores()) }

// SavePlot draws ExpectedBest as SVG, beside the best MRR that the search had found after as many trials.
func (t Tuned) SavePlot(path string) error {
	if len(t.Trials) == 0 {
		return errors.New("there is no trial to plot")
	}
	chart := plot.Chart{Title: "Best validation score", XLabel: "Trials", YLabel: "Held-out MRR", Fitted: true}
	found := t.scores()
	for i := range found {
		chart.X, found[i] = append(chart.X, float64(i+1)), slices.Max(found[max(i-1, 0):i+1])
	}
	chart.Lines = []plot.Line{{Name: "expected", Y: t.ExpectedBest()}, {Name: "found", Y: found}}
	return chart.Save(path)
}
