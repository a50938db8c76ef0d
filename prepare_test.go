package lacuna_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/lacuna/lacuna"
)

// eachKind gives a model of each way to score, as it was trained and as a server holds it.
func eachKind(t *testing.T, test func(t *testing.T, plain, prepared *lacuna.Model)) {
	rules := must(lacuna.ReadRules("examples/countries.rules"))
	for name, opt := range map[string]lacuna.Options{
		"auto": {Rules: rules, Epochs: 5}, "transe": {Model: "transe", Epochs: 5},
		"pairs": {Model: "universal-schema", Epochs: 5}, "rules alone": {Rules: rules, Inject: "infer"},
	} {
		t.Run(name, func(t *testing.T) {
			path, plain := filepath.Join(t.TempDir(), "model"), must(lacuna.Train(t.Context(), countries(), opt))
			if err := plain.Save(path); err != nil {
				t.Fatal(err)
			}
			prepared := must(lacuna.Load(path))
			defer func() { _ = prepared.Close() }()
			if err := prepared.Prepare(); err != nil {
				t.Fatal(err)
			}
			test(t, plain, prepared)
		})
	}
}

func TestPreparedModel(t *testing.T) {
	eachKind(t, func(t *testing.T, plain, prepared *lacuna.Model) {
		ctx := t.Context()
		var callers sync.WaitGroup
		for f := range leftOut().All() {
			for _, q := range []lacuna.Query{{Head: f.Head, Relation: f.Relation}, {Relation: f.Relation, Tail: f.Tail}} {
				want := must(plain.Predict(ctx, q, 10))
				callers.Go(func() {
					if got := must(prepared.Predict(ctx, q, 10)); !reflect.DeepEqual(got, want) {
						t.Errorf("%v gives %v, want %v", q, got, want)
					}
				})
			}
		}
		callers.Wait()

		const entity = "Spain"
		want := slices.DeleteFunc(must(plain.Complete(ctx, lacuna.Search{Top: 20_000, Exhaustive: true})),
			func(f lacuna.Finding) bool { return f.Head != entity && f.Tail != entity })
		got := must(prepared.Complete(ctx, lacuna.Search{Top: 3, Entity: entity}))
		if len(got) != min(len(want), 3) {
			t.Fatalf("%s lacks %v, of %d", entity, got, len(want))
		}
		for i, f := range got {
			if f.Probability != want[i].Probability || !slices.ContainsFunc(want, func(w lacuna.Finding) bool { return reflect.DeepEqual(w, f) }) {
				t.Errorf("row %d about %s is %v, want %v", i, entity, f, want[i])
			}
		}

		// A head's reason is found from the tail, and must be the one that is found from the head.
		for _, p := range must(prepared.Predict(ctx, lacuna.Query{Relation: "borders", Tail: entity}, 20)) {
			tails := must(plain.Predict(ctx, lacuna.Query{Head: p.Entity, Relation: "borders"}, 1000))
			if at := slices.IndexFunc(tails, func(p lacuna.Prediction) bool { return p.Entity == entity }); !reflect.DeepEqual(tails[at].Reason, p.Reason) {
				t.Errorf("%s has the reasons %v and %v", p.Entity, p.Reason, tails[at].Reason)
			}
		}
	})
}
