package tune

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/train"
)

// spaceOf leaves everything open but what fix sets.
func spaceOf(triples int, fix func(*train.Settings)) Space {
	const unset = train.Unset
	s := train.Settings{Margin: unset, N3: unset, L2: unset, RelationWeight: unset, RuleWeight: unset, TextWeight: unset, Nearby: unset}
	fix(&s)
	shape := train.Shape{Entities: 5000, Relations: 50, Facts: 40_000, Queries: 30_000, Triples: triples}
	return Space{Given: s, Defaults: s.WithDefaults(shape, 0), Shape: shape}
}

// hill peaks at 0.5, at 3 times the default rate and a quarter of the default n3. Over 4 times that rate, it diverges.
func hill(space Space) Train {
	return func(s train.Settings, observe func(int, float64, bool) error) error {
		rate, n3 := s.Rate/space.Defaults.Rate, s.N3/space.Defaults.N3
		peak := 0.5 / (1 + 0.1*math.Pow(math.Log(rate/3), 2) + 0.1*math.Pow(math.Log(4*n3), 2))
		const epochs = 12
		for epoch := 1; epoch <= epochs; epoch++ {
			if err := observe(epoch, peak*float64(epoch)/epochs, epoch == epochs); err != nil {
				return err
			}
			if rate > 4 {
				return train.ErrDiverged
			}
		}
		return nil
	}
}

func extend(t *testing.T, space Space, trials []Trial, count int) []Trial {
	t.Helper()
	for len(trials) < count {
		trial, err := Next(space, trials, hill(space))
		if err != nil {
			t.Fatal(err)
		}
		trial.Seconds = 0
		trials = append(trials, trial)
	}
	return trials
}

func TestTheSearchClimbsPastTrialsThatLagOrDiverge(t *testing.T) {
	const seeds = 10
	ends, mean := map[string]int{}, 0.0
	for seed := range uint64(seeds) {
		space := spaceOf(0, func(s *train.Settings) { s.Seed = seed })
		trials := extend(t, space, nil, 20)
		if trials[0].Settings != space.Defaults {
			t.Errorf("the first trial is %+v", trials[0].Settings)
		}
		best := trials[Best(trials)].MRR
		for _, trial := range trials {
			ends[trial.Status]++
			if trial.MRR > best || trial.Status == Diverged && trial.MRR != 0 || trial.Status == Pruned && trial.Epochs == 12 {
				t.Errorf("the best is %v, beside %+v", best, trial)
			}
		}
		mean += best / seeds
	}
	if mean < 0.495 || ends[Pruned] == 0 || ends[Diverged] == 0 { // the defaults have 0.38
		t.Errorf("the best is %.4f on average, and the trials ended as %v", mean, ends)
	}
}

func TestOnlyOpenSettingsThatMatterAreSearched(t *testing.T) {
	for want, space := range map[string]Space{
		"rate relation-weight samples batch": spaceOf(0, func(s *train.Settings) { s.N3, s.Dim = 0, 8 }),
		"rate l2 dim samples batch":          spaceOf(0, func(s *train.Settings) { s.Model = "universal-schema" }),
		"margin l2 text-weight encoder-rate path-weight walks dim samples batch encoder-dim": spaceOf(1000, func(s *train.Settings) {
			s.Model, s.Loss, s.Encoder, s.Paths, s.Nearby, s.Rate = "transe", "margin", "bilstm", 3, 0, 0.1
		}),
	} {
		var names []string
		for _, axis := range space.Axes() {
			names = append(names, axis.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASmallSpaceRunsOutWithNoRepeat(t *testing.T) {
	space := spaceOf(0, func(s *train.Settings) { s.Rate, s.N3, s.RelationWeight, s.Samples, s.Batch = 0.1, 0.1, 0, 8, 8 })
	var trials []Trial
	for dims := map[int]bool{}; ; {
		trial, err := Next(space, trials, hill(space))
		if errors.Is(err, ErrExhausted) && len(trials) > 5 {
			return
		}
		if err != nil || dims[trial.Settings.Dim] {
			t.Fatalf("after %v: dim %d, %v", dims, trial.Settings.Dim, err)
		}
		trials, dims[trial.Settings.Dim] = append(trials, trial), true
	}
}

func TestTheMedianRule(t *testing.T) {
	trials := []Trial{
		{Status: Finished, Epochs: 20, MRR: 0.9, Rises: []Rise{{4, 0.3}, {8, 0.5}, {20, 0.9}}},
		{Status: Finished, Epochs: 6, MRR: 0.4, Rises: []Rise{{2, 0.4}}},
		{Status: Pruned, Epochs: 8, MRR: 0.2, Rises: []Rise{{8, 0.2}}},
		{Status: Diverged, Epochs: 30},
	}
	for now, want := range map[Rise]bool{
		{8, 0.39}: true, {8, 0.4}: false, {5, 0.29}: true,
		{4, 0.01}: false, // too early
		{9, 0.01}: false, // too few rivals came so far
	} {
		if lags(now, trials) != want {
			t.Errorf("%v lags: %t", now, !want)
		}
	}
}

func TestASearchGoesOnFromItsLog(t *testing.T) {
	space := spaceOf(1000, func(*train.Settings) {})
	log, unbroken := Log{filepath.Join(t.TempDir(), "log"), "ours", space}, extend(t, space, nil, 12)
	for done := range unbroken {
		if err := log.Write(unbroken[:done]); err != nil {
			t.Fatal(err)
		}
		if trials, err := log.Read(); err != nil || len(trials) != done || !reflect.DeepEqual(extend(t, space, trials, 12), unbroken) {
			t.Fatalf("a search from trial %d differs: %v", done, err)
		}
	}
	text, _ := os.ReadFile(log.Path)
	for want, damaged := range map[string]string{
		"other facts or options": strings.Replace(string(text), "ours", "theirs", 1),
		"log:12: ":               string(text[:len(text)-10]),
		"log:2: ":                strings.Replace(string(text), `"point":[0,`, `"point":[1,`, 1),
		"another kind of file":   "a,r,b\n",
	} {
		if err := os.WriteFile(log.Path, []byte(damaged), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := log.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestExpectedBestIsTheMeanOverEveryDraw(t *testing.T) {
	scores := []float64{0.3, 0, 0.7, 0.3, 0.5}
	maxima := slices.Clone(scores)
	for n, got := range ExpectedBest(scores) {
		var want float64
		var longer []float64
		for _, best := range maxima {
			want += best / float64(len(maxima))
			for _, score := range scores {
				longer = append(longer, max(best, score))
			}
		}
		if maxima = longer; math.Abs(got-want) > 1e-12 {
			t.Errorf("the best of %d is %v, not %v", n+1, got, want)
		}
	}
}
