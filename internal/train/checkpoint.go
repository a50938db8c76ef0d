package train

import (
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/team"
)

// array is floats that a run changes.
type array struct {
	kernel.Matrix
	name    string
	sharded bool
}

func (t *Trainer) arrays() (arrays []array) {
	average, best := t.average.Tables(), t.best.Tables()
	for i, table := range t.tables() {
		add := func(kind string, m kernel.Matrix) {
			arrays = append(arrays, array{m, kind + "." + embed.TableName(i), i == 0 && m.Rows > 0})
		}
		add("current", table.weights)
		if !t.lean {
			add("average", average[i])
			add("best", best[i])
		}
		add("squares", table.squares)
		add("means", table.means)
	}
	return arrays
}

// Checkpoint is this rank's arrays, to store beside State: its shard, and on the first rank all else. They are views,
// good until the next step.
func (t *Trainer) Checkpoint() (arrays []store.Array) {
	for _, a := range t.arrays() {
		if a.sharded || t.team.Leads() {
			arrays = append(arrays, store.NewArray(a.name, a.Data))
		}
	}
	return arrays
}

// Restore takes up a run from the files of its ranks, which need not be as many as there are now.
func (t *Trainer) Restore(state State, files []*store.File) error {
	for _, a := range t.arrays() {
		var err error
		if a.sharded {
			err = t.restoreShard(a, files)
		} else {
			var saved []float32
			saved, err = savedArray(files[0], a.name, len(a.Data))
			copy(a.Data, saved)
		}
		if err != nil {
			return err
		}
	}
	t.State = state
	return nil
}

func (t *Trainer) restoreShard(a array, files []*store.File) error {
	then, saved := team.Shard{Ranks: len(files)}, slices.Repeat([][]float32{nil}, len(files))
	for row := range t.shard.Held(t.rows) {
		rank, from := then.Place(t.shard.Entity(int32(row)))
		if saved[rank] == nil {
			var err error
			if saved[rank], err = savedArray(files[rank], a.name, then.Rows(t.rows)*a.Cols); err != nil {
				return err
			}
		}
		copy(a.Row(row), saved[rank][int(from)*a.Cols:])
	}
	return nil
}

func savedArray(file *store.File, name string, size int) ([]float32, error) {
	saved, err := store.Get[float32](file, name)
	if err == nil && len(saved) != size {
		return nil, fmt.Errorf("the checkpoint's %s has %d numbers, not %d", name, len(saved), size)
	}
	return saved, err
}
