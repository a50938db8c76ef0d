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
			ranker.OutlineFrom = 1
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
		model.Unverified = func(lo, hi int) error {
			if lo <= place && place < hi {
				return damage
			}
			return nil
		}
		for _, from := range []int{0, 1} {
			ranker := Ranker{Pool: pool, Scorer: model, OutlineFrom: from}
			if err := ranker.EachRow(t.Context(), []graph.Query{{}}, func(int, Row) { t.Error("a row was visited") }); err != damage {
				t.Errorf("damage at %d gave %v", place, err)
			}
		}
	}
}
