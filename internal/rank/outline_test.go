package rank

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

const outlinedEntities = 50*kernel.Run + 17

func outlinedModel(name string) *embed.Model {
	rng := rand.New(rand.NewPCG(1, 1))
	m := &embed.Model{Entities: kernel.NewMatrix(outlinedEntities, 20), Links: kernel.NewMatrix(2, 20)}
	m.Form, _ = embed.FormOf(name, 1)
	for _, table := range m.Tables() {
		for i := range table.Data {
			table.Data[i] = float32(rng.NormFloat64() * 0.7)
		}
	}
	copy(m.Entities.Row(3000), m.Entities.Row(5)) // a tie
	return m
}

// someKnown gives the first queries from entity 100 on many answers, a whole run among them.
func someKnown() *graph.Graph {
	var facts []graph.Fact
	for answer := range int32(outlinedEntities) {
		if answer/kernel.Run == 3 || answer%7 == 0 || answer == 1 {
			facts = append(facts, graph.Fact{Head: 100, Tail: answer}, graph.Fact{Head: answer, Tail: 101})
		}
	}
	return graph.New(outlinedEntities, facts)
}

// exercise uses a row in every way, and lists what it saw.
func exercise(row Row) (entities []int32, figures []float64) {
	note := func(list []Scored[int32]) {
		for _, s := range list {
			entities, figures = append(entities, s.Item), append(figures, float64(s.Score))
		}
		figures = append(figures, row.LogSumExp(), float64(row.At(700)))
	}
	best := row.Best(3, Excluded)
	note(best)
	Take(row, []int32{best[0].Item, 1, outlinedEntities - 1})
	row.Shift(-4)
	row.Set(3000, 3)
	row.Set(5, 3)
	note(row.Best(10, Excluded))
	note(row.Best(200, best[2].Score-6))
	note(row.Draw(5, rand.New(rand.NewPCG(2, 2))))
	entities = append(entities, int32(row.Above(row.At(900))), int32(len(row.Best(2*outlinedEntities, Excluded))))
	row.ExcludeAll()
	note(row.Best(1, Excluded))
	return entities, figures
}

func TestOutlinesAnswerAsWholeRowsDo(t *testing.T) {
	pool := kernel.NewPool(0)
	defer pool.Close()
	for _, name := range []string{"complex", "rotate", "transe"} {
		for _, count := range []int{1, 2*atOnce + 1} {
			var queries []graph.Query
			for i := range int32(count) {
				queries = append(queries, graph.Query{Entity: 100 + i, Link: i % 2})
			}
			entities, figures := make([][]int32, count), make([][]float64, count)
			ranker := Ranker{Pool: pool, Scorer: outlinedModel(name)}
			_ = ranker.EachRow(t.Context(), queries, func(i int, row Row) { entities[i], figures[i] = exercise(row.(Whole)) })
			ranker.OutlineFrom, ranker.Known = 1, someKnown()
			_ = ranker.EachRow(t.Context(), queries, func(i int, row Row) {
				gotEntities, gotFigures := exercise(row.(*outline))
				near := func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-4*(1+math.Abs(b)) }
				if !slices.Equal(gotEntities, entities[i]) || !slices.EqualFunc(gotFigures, figures[i], near) {
					t.Errorf("%s, query %d of %d: %v %v, want %v %v", name, i, count, gotEntities, gotFigures, entities[i], figures[i])
				}
			})
		}
	}
}

func TestNoRowComesFromADamagedTable(t *testing.T) {
	pool, model, damage := kernel.NewPool(0), outlinedModel("complex"), errors.New("damage")
	defer pool.Close()
	for _, place := range []int{0, 20_000, len(model.Entities.Data) - 1} {
		model.Stored = &embed.Stored{VerifyFloats: func(lo, hi int) error {
			if lo <= place && place < hi {
				return damage
			}
			return nil
		}}
		for _, from := range []int{0, 1} {
			ranker := Ranker{Pool: pool, Scorer: model, OutlineFrom: from}
			if err := ranker.EachRow(t.Context(), []graph.Query{{}}, func(int, Row) { t.Error("a row was visited") }); err != damage {
				t.Errorf("damage at %d gave %v", place, err)
			}
		}
	}
}

func TestAHubsKnownAnswersOpenNoRun(t *testing.T) {
	ranker, q := Ranker{Pool: kernel.NewPool(0), Scorer: outlinedModel("complex"), OutlineFrom: 1, Known: someKnown()}, graph.Query{Entity: 100}
	defer ranker.Pool.Close()
	_ = ranker.OneRow(t.Context(), q, func(row Row) {
		Take(row, ranker.Known.Answers(q))
		if row.LogSumExp(); len(row.(*outline).opened) > 0 {
			t.Errorf("%d scores are held", len(row.(*outline).opened))
		}
	})
}

func TestSketchesGiveTheSameBestScores(t *testing.T) {
	model, pass := outlinedModel("complex"), func(int, int) error { return nil }
	ranker := Ranker{Pool: kernel.NewPool(0), Scorer: model, OutlineFrom: 1, Known: someKnown()}
	defer ranker.Pool.Close()
	for e := 0; e < outlinedEntities; e += 3 {
		model.Entities.Row(e)[0] = 30 // which makes its sketch so coarse that the order of the runs is wrong
	}
	model.Links.Row(0)[0], model.Links.Row(0)[10] = 0, 0
	model.Stored = &embed.Stored{VerifyFloats: pass, VerifySketches: pass, Sketches: make([]byte, model.SketchBytes())}
	const odd = 1001
	model.FillSketches(ranker.Pool, model.Stored.Sketches[:odd], 0)
	model.FillSketches(ranker.Pool, model.Stored.Sketches[odd:], odd)
	for entity := range int32(200) {
		q := graph.Query{Entity: entity}
		var lists [][]Scored[int32]
		var totals []float64
		look := func(row Row) {
			Take(row, ranker.Known.Answers(q))
			lists, totals = append(lists, slices.Clone(row.Best(1+int(entity%4), Excluded))), append(totals, row.LogSumExp())
		}
		_ = ranker.EachRow(t.Context(), []graph.Query{q}, func(_ int, row Row) { look(row) })
		_ = ranker.OneRow(t.Context(), q, func(row Row) {
			if look(row); !row.(*outline).screened {
				t.Error("the sketches are not used")
			}
		})
		if !slices.Equal(lists[0], lists[1]) || math.Abs(totals[0]-totals[1]) > 0.02 || model.Damage() != nil {
			t.Fatalf("entity %d: %v, with totals %v: %v", entity, lists, totals, model.Damage())
		}
	}
}
