package tagger

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/store"
)

// examples has "fish" as a noun and as a verb, so that only context tells.
func examples() (all []Example) {
	example := func(text, tags, categories string, heads ...int) Example {
		e := Example{Words: strings.Fields(text), Tags: strings.Fields(tags), Heads: heads, Share: 1}
		for c := range strings.FieldsSeq(categories) {
			e.Categories = append(e.Categories, ccg.MustCategory(c))
		}
		return e
	}
	return slices.Repeat([]Example{
		example("The fish swim", "DT NNS VBP", `NP/N N S[dcl]\NP`, Unknown, 0, 0),
		example("They fish the lake", "PRP VBP DT NN", `NP (S[dcl]\NP)/NP NP/N N`, Unknown, 0, 1, 2),
	}, 4)
}

func trained(threads int) *Model {
	pool := kernel.NewPool(threads)
	defer pool.Close()
	return Train(pool, examples(), &words.Dictionary{}, Settings{Size: 16, Epochs: 300, Seed: 1}, func(int, float64) {})
}

func TestASavedModelKnowsWhatItLearned(t *testing.T) {
	model, path := trained(1), filepath.Join(t.TempDir(), "model")
	if !reflect.DeepEqual(model, trained(2)) {
		t.Error("the model depends on the number of threads")
	}
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	file, err := store.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if model, err = Load(file); err != nil {
		t.Fatal(err)
	}
	tagger := New(model)
	best := func(scores []float32) int { return slices.Index(scores, kernel.Max(scores)) }
	var s Scores
	for _, e := range examples()[:2] {
		tagger.Score(&s, e.Words)
		for i, word := range e.Words {
			category, head := best(s.Categories.Row(i)), best(s.Links.Row(i)[:i])
			if tag := tagger.Tag(&s, i, category); model.Categories[category] != e.Categories[i].String() || tag != e.Tags[i] || head != e.Heads[i] {
				t.Errorf("%s in %v: got %s, %s and a link to %d", word, e.Words, model.Categories[category], tag, head)
			}
		}
	}
}

func TestGradientsAgainstFiniteDifferences(t *testing.T) {
	pool := kernel.NewPool(1)
	defer pool.Close()
	m := new(Model)
	m.chooseLabels(examples())
	sentences := m.encode(examples())
	n := newNetwork(m, 6, pool, rand.New(rand.NewPCG(1, 2)))
	loss := func() float64 {
		n.rng = rand.New(rand.NewPCG(3, 4)) // the same dropout each time
		clear(n.featureRows.gradient.Data)
		clear(n.partRows.gradient.Data)
		return n.gradients([]*sentence{&sentences[0], &sentences[1]})
	}
	for i, p := range append(n.denseParameters(), &n.featureRows) {
		const step = 0.02
		loss()
		direction := slices.Clone(p.gradient.Data[:len(p.weights.Data)])
		want := math.Sqrt(float64(kernel.Dot.Score(direction, direction)))
		kernel.AddScaled(p.weights.Data, direction, float32(step/want))
		above := loss()
		kernel.AddScaled(p.weights.Data, direction, float32(-2*step/want))
		if got := (above - loss()) / (2 * step); !(math.Abs(got-want) < 0.02*want) {
			t.Errorf("parameter %d: the loss rises by %v along a gradient of length %v", i, got, want)
		}
	}
}
