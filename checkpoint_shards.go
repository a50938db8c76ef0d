package lacuna

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/lacuna/lacuna/internal/store"
)

// The first rank's shard is in the checkpoint itself, and the others' lie beside it under the checkpoint's generation.
// It is replaced only once they are all written, so whenever a rank dies there is one whole checkpoint.

func (r *run) shardPath(generation uint32, rank int) string {
	return fmt.Sprintf("%s.%08x-%d", r.checkpointPath(), generation, rank)
}

// openShards gives the file of each rank that saved a checkpoint. The caller must close them, even after an error.
func (r *run) openShards(saved checkpoint, first *store.File) ([]*store.File, error) {
	files := []*store.File{first}
	for rank := 1; rank < saved.Ranks; rank++ {
		file, err := store.Open(r.shardPath(saved.Generation, rank))
		if err != nil {
			return files, fmt.Errorf("a part of the checkpoint cannot be read: %w; every rank must see the same folder. To start again, delete %s", err, r.checkpointPath())
		}
		files = append(files, file)
	}
	return files, nil
}

// checkShards fails if the other ranks have written where the first cannot see.
func (r *run) checkShards(saved checkpoint) error {
	for rank := 1; rank < saved.Ranks; rank++ {
		if _, err := os.Stat(r.shardPath(saved.Generation, rank)); err != nil {
			return fmt.Errorf("rank 0 does not see the checkpoint of rank %d (%w); save to a folder that all the machines share", rank, err)
		}
	}
	return nil
}

// removeStale deletes the shards of all generations but one, and what a killed run left half written.
func (r *run) removeStale(kept uint32) error {
	folder, model := filepath.Dir(r.Output), filepath.Base(r.Output)
	ours := regexp.MustCompile("^" + regexp.QuoteMeta(model) + `(?:\.checkpoint(?:\.([0-9a-f]{8})-\d+)?)?$`)
	entries, _ := os.ReadDir(folder) // one that cannot be listed only keeps them
	var err error
	for _, entry := range entries {
		path, match := filepath.Join(folder, entry.Name()), ours.FindStringSubmatch(entry.Name())
		oldShard := match != nil && match[1] != "" && match[1] != fmt.Sprintf("%08x", kept) && store.IsModel(path)
		if oldShard || ours.MatchString(store.TargetOf(entry.Name())) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
