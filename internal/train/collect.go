package train

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// Finish frees what only steps need, after which there is nothing but [Trainer.Models] and [Trainer.Ranker] to call.
// With several ranks it brings the shards together on the first, in a scratch file in the given folder: they may not
// fit its memory.
func (t *Trainer) Finish(folder string) error {
	final, heldOut := t.Models()
	if t.team != nil {
		for _, m := range slices.Compact([]*embed.Model{final, heldOut}) {
			var err error
			if m.Entities, err = t.collect(m.Entities, folder); t.team.Agree(err) != nil {
				return errors.Join(errors.New("the shards could not be brought together"), err)
			}
		}
	}
	t.current, t.average, t.best = final, final, heldOut
	t.stepper = &stepper{Settings: t.Settings, pool: t.pool}
	return nil
}

// Finished reports that Finish was called.
func (t *Trainer) Finished() bool { return t.entities == nil }

// collect gives a read-only table that lasts as long as the process. Its file has no name, so it cannot be left behind.
func (t *Trainer) collect(shard kernel.Matrix, folder string) (whole kernel.Matrix, err error) {
	var file *os.File
	if t.team.Leads() {
		if file, err = os.CreateTemp(folder, ".lacuna-*"); err == nil {
			defer func() { _ = file.Close() }()
			err = os.Remove(file.Name())
		}
	}
	ranks := t.team.Size()
	step := max(1<<21/shard.Cols/ranks, 1) // rows of each rank at a time
	received, ordered := kernel.NewMatrix(ranks*step, shard.Cols), kernel.NewMatrix(ranks*step, shard.Cols)
	for first := 0; first < shard.Rows; first += step {
		copy(received.Data[t.team.Rank()*step*shard.Cols:][:step*shard.Cols], shard.Data[first*shard.Cols:])
		team.Share(t.team, received.Data, slices.Repeat([]int{step * shard.Cols}, ranks))
		if file == nil || err != nil {
			continue
		}
		count := min(ranks*step, t.rows-first*ranks)
		for i := range count {
			rank, row := t.shard.Place(int32(first*ranks + i))
			copy(ordered.Row(i), received.Row(rank*step+int(row)-first))
		}
		_, err = file.Write(unsafe.Slice((*byte)(unsafe.Pointer(&ordered.Data[0])), 4*count*shard.Cols))
	}
	if file == nil || err != nil {
		return whole, err
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return whole, fmt.Errorf("cannot map a file in %s: %w", folder, err)
	}
	return kernel.MatrixOf(unsafe.Slice((*float32)(unsafe.Pointer(&mapping[0])), t.rows*shard.Cols), shard.Cols), nil
}
