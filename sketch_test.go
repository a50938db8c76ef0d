package lacuna

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// couples marries the people from one number up to another. A few of the first marriages are known one way only.
func couples(from, to int) (learn, valid *Facts) {
	rng, learn, valid := rand.New(rand.NewPCG(1, 1)), &Facts{}, &Facts{}
	for i := from; i < to; i += 2 {
		a, b := fmt.Sprint("p", i), fmt.Sprint("p", i+1)
		learn.add(Fact{a, "marries", b})
		learn.add(Fact{a, "knows", fmt.Sprint("p", rng.IntN(to))})
		if i < 100 {
			valid.add(Fact{b, "marries", a})
		} else if i > 120 {
			learn.add(Fact{b, "marries", a})
		}
	}
	return learn, valid
}

func TestSketches(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "model")
	learn, valid := couples(0, 400)
	model := sure(Train(ctx, learn, Options{Valid: valid, Dim: 4, Epochs: 1, Samples: 16}))
	more, _ := couples(400, 20_000) // many more entities than a query reads, without the time to fit on them
	model = sure(model.Update(ctx, Changes{Facts: more}))
	model.sketchFrom = 1
	sure(0, model.Save(path))
	open := func(path string) (*Model, *contents) {
		m := sure(Open(path))
		t.Cleanup(func() { _ = m.Close() })
		return m, sure(m.load())
	}
	queries := []Query{{Head: "p101", Relation: "marries"}, {Head: "p200", Relation: "knows"}}

	t.Run("give the answers of the vectors", func(t *testing.T) {
		saved, c := open(path)
		if !c.blends() || !c.embedding.Screens() {
			t.Fatal("the model has no blend or no sketches")
		}
		near := func(a, b Prediction) bool {
			return a.Entity == b.Entity && math.Abs(a.Probability/b.Probability-1) < 1e-3 && reflect.DeepEqual(a.Reason, b.Reason)
		}
		for _, q := range queries {
			if got, want := sure(saved.Predict(ctx, q, 5)), sure(model.Predict(ctx, q, 5)); !slices.EqualFunc(got, want, near) {
				t.Errorf("%v gives %v, want %v", q, got, want)
			}
		}
	})

	t.Run("leave no vector that is read unchecked", func(t *testing.T) {
		for _, q := range queries {
			saved, c := open(path)
			e, checked := c.embedding, sync.Map{}
			size, verify := kernel.SketchBytes(e.Entities.Cols), e.Stored.VerifySketches
			e.Stored.VerifySketches = func(lo, hi int) error {
				if hi-lo == size {
					checked.Store(lo/size, true)
				}
				return verify(lo, hi)
			}
			want, spoiled := sure(saved.Predict(ctx, q, 5)), 0
			e.Entities.Data = slices.Clone(e.Entities.Data)
			for row := range e.Entities.Rows {
				if _, ok := checked.Load(row); !ok {
					kernel.Fill(e.Entities.Row(row), 1000)
					spoiled++
				}
			}
			if got, err := saved.Predict(ctx, q, 5); !reflect.DeepEqual(got, want) || spoiled < e.Entities.Rows/2 {
				t.Errorf("with %d other vectors spoiled, %v gives %v, want %v: %v", spoiled, q, got, want, err)
			}
		}
	})

	t.Run("leave no known edge that is read unchecked", func(t *testing.T) {
		for _, q := range queries {
			saved, c := open(path)
			g, whole := c.known, *c.known
			want := sure(saved.Predict(ctx, q, 5))
			*g = graph.Graph{Starts: make([]int64, len(g.Starts)), Links: make([]graph.Link, len(g.Links)), Targets: make([]int32, len(g.Targets))}
			c.valid.Starts = nil
			// Only what is verified has its true values.
			c.deferredKnown.starts = func(lo, hi int) error { copy(g.Starts[lo:hi], whole.Starts[lo:]); return nil }
			c.deferredKnown.links = func(lo, hi int) error { copy(g.Links[lo:hi], whole.Links[lo:]); return nil }
			c.deferredKnown.targets = func(lo, hi int) error { copy(g.Targets[lo:hi], whole.Targets[lo:]); return nil }
			if got, err := saved.Predict(ctx, q, 5); !reflect.DeepEqual(got, want) {
				t.Errorf("%v gives %v, want %v: %v", q, got, want, err)
			}
		}
	})

	t.Run("let no damage pass", func(t *testing.T) {
		_, c := open(path)
		answer, _ := c.entities.ID("p100")
		file := sure(os.ReadFile(path))
		find := func(values any) int { return bytes.Index(file, sure(binary.Append(nil, binary.LittleEndian, values))) }
		for name, place := range map[string]int{
			"weights.entities": find(c.embedding.Entities.Row(int(answer))), "known.targets": find(c.known.Targets), sketchesName: len(file) - 100,
		} {
			damaged := slices.Clone(file)
			damaged[place] ^= 1
			sure(0, os.WriteFile(path+name, damaged, 0o666))
			saved, _ := open(path + name)
			for range 2 {
				if got, err := saved.Predict(ctx, queries[0], 5); got != nil || err == nil || !strings.Contains(err.Error(), name+`" fails its checksum`) {
					t.Errorf("damage to %s gave %v and %v", name, got, err)
				}
			}
			if _, err := Load(path + name); err == nil {
				t.Errorf("damage to %s was loaded", name)
			}
		}
	})

	t.Run("follow an update", func(t *testing.T) {
		saved, _ := open(path)
		var changes Changes
		changes.Add(Fact{"newcomer", "marries", "p7"}, true)
		updated := sure(saved.Update(ctx, changes))
		updated.sketchFrom = 1
		sure(0, updated.Save(path+"2"))
		reopened, c := open(path + "2")
		if got := sure(reopened.Predict(ctx, Query{Head: "p7", Relation: "marries"}, 1)); got[0].Entity != "newcomer" || !c.embedding.Screens() {
			t.Errorf("got %v", got)
		}
	})
}
