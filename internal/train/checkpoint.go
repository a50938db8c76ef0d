package train

import (
	"fmt"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/store"
)

// arrays names every float that a run changes.
func (t *Trainer) arrays() (names []string, floats [][]float32) {
	average, best := t.average.Tables(), t.best.Tables()
	for i, table := range t.tables() {
		for _, kind := range []string{"current", "average", "best", "squares", "means"} {
			names = append(names, kind+"."+embed.TableName(i))
		}
		floats = append(floats, table.weights.Data, average[i].Data, best[i].Data, table.squares.Data, table.means.Data)
	}
	return names, floats
}

// Checkpoint is the arrays to store beside State. They are views, good until the next step.
func (t *Trainer) Checkpoint() (arrays []store.Array) {
	names, floats := t.arrays()
	for i, name := range names {
		arrays = append(arrays, store.NewArray(name, floats[i]))
	}
	return arrays
}

// Restore takes up the run whose checkpoint is in file.
func (t *Trainer) Restore(state State, file *store.File) error {
	names, floats := t.arrays()
	for i, name := range names {
		saved, err := store.Get[float32](file, name)
		if err != nil {
			return err
		}
		if len(saved) != len(floats[i]) {
			return fmt.Errorf("the checkpoint's %s has %d numbers, not %d", name, len(saved), len(floats[i]))
		}
		copy(floats[i], saved)
	}
	t.State = state
	return nil
}
