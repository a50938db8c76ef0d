package lacuna

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/train"
)

const (
	checkpointKind = "checkpoint"
	checkpointGap  = 30 * time.Second
)

// checkpoint is the header of a saved run.
type checkpoint struct {
	Kind        string        `json:"kind"`
	Fingerprint string        `json:"fingerprint"`
	Encoder     string        `json:"encoder,omitempty"` // the digest of a pretrained one, which is opened after the fingerprint is compared
	Plan        plan          `json:"plan"`
	State       train.State   `json:"state"`
	Budget      time.Duration `json:"budget,omitempty"`
	Ranks       int           `json:"ranks,omitempty"`
	Generation  uint32        `json:"generation,omitempty"` // in the names of the other ranks' files
}

func (r *run) checkpointPath() string { return r.Output + ".checkpoint" }

// fingerprint is the same for runs that would train the same weights.
func (r *run) fingerprint() string {
	if r.digest == "" {
		r.digest = r.hashInputs()
	}
	return r.digest
}

func (r *run) hashInputs() string {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%+v %t", r.settings(), r.Valid == nil) // a hash takes all that it is given
	if r.Rules != nil {
		_, _ = fmt.Fprint(h, r.Inject, r.Rules.text)
	}
	_, _ = h.Write(r.names.entities.Text)
	_, _ = h.Write(r.names.relations.Text)
	graphs, arrays := []*graph.Graph{r.learn, r.heldOut, r.theory.negatives}, [][]int32{}
	if c := r.corpus; c != nil {
		_, _ = h.Write(c.phrases.Text)
		graphs, arrays = append(graphs, c.triples), append(arrays, c.prior.Entities, c.prior.Documents, c.prior.Lines, c.prior.Sentences)
	}
	return digest(h, graphs, arrays...)
}

// digest adds graphs and lists to a hash, and gives its sum.
func digest(h hash.Hash, graphs []*graph.Graph, lists ...[]int32) string {
	for _, g := range graphs {
		_ = binary.Write(h, binary.LittleEndian, g.Starts)
		lists = append(lists, g.Links, g.Targets)
	}
	for _, ids := range lists {
		for part := range slices.Chunk(ids, 1<<16) {
			_ = binary.Write(h, binary.LittleEndian, part)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}

// openCheckpoint gives no files if the run starts from the beginning.
func (r *run) openCheckpoint() (saved checkpoint, files []*store.File, err error) {
	if r.Output == "" {
		return saved, nil, nil
	}
	path := r.checkpointPath()
	if _, err = os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if r.Resume {
			r.notef("there is no %s, so training starts from the beginning", path)
		}
		return saved, nil, nil
	}
	file, err := store.Open(path)
	if err != nil {
		return saved, nil, fmt.Errorf("%s is the place of this run's checkpoint, but is damaged or another kind of file; move or delete it", path)
	}
	switch err = file.Meta(&saved); {
	case err != nil || saved.Kind != checkpointKind:
		err = fmt.Errorf("%s is the place of this run's checkpoint, but it is another kind of file; move it or choose another output", path)
	case saved.Fingerprint == r.fingerprint() && (r.Resume || saved.Plan == r.plan || max(saved.Budget, r.Budget) <= 2*min(saved.Budget, r.Budget)):
		files, err = r.openShards(saved, file) // even unasked, since starting again would only repeat its work
		return saved, files, err
	case r.Resume:
		err = fmt.Errorf("%s is from a run with other facts or options; repeat those, or leave out --resume. It has the settings %+v", path, saved.Plan.Settings)
	default:
		r.notef("%s is from another run, and will be replaced", path)
	}
	return saved, nil, errors.Join(err, file.Close())
}

// checkSeenByAll fails if this rank found another checkpoint than the first did.
func (r *run) checkSeenByAll(saved checkpoint) error {
	first, err := ofFirstRank(r.team(), saved)
	if err == nil && first != saved {
		err = fmt.Errorf("rank %d does not see the same %s as rank 0; save to a folder that all the machines share", r.Cluster.Rank(), r.checkpointPath())
	}
	return err
}

// checkOutput fails before training starts if the model could not be saved, or would replace something else.
func checkOutput(path string) error {
	if err := store.CheckWritable(path); err != nil {
		return err
	}
	if stat, err := os.Stat(path); err == nil && stat.Size() > 0 && !IsModel(path) {
		return fmt.Errorf("%s is not a model, and would be lost; delete it or choose another output", path)
	}
	return nil
}

func (r *run) saveCheckpoint() (err error) {
	start, ranks := time.Now(), r.team()
	saved := checkpoint{checkpointKind, r.fingerprint(), r.encoder.Digest, r.plan, r.trainer.State, r.Budget, ranks.Size(), 0}
	if ranks != nil {
		saved.Generation = team.Each(ranks, rand.Uint32()|1)[0]
	}
	if !ranks.Leads() {
		err = store.Write(r.shardPath(saved.Generation, ranks.Rank()), saved, r.trainer.Checkpoint())
	}
	if err = ranks.Agree(err); err == nil && ranks.Leads() {
		if err = r.checkShards(saved); err == nil {
			err = store.Write(r.checkpointPath(), saved, r.trainer.Checkpoint())
		}
		if err == nil {
			err = r.removeStale(saved.Generation)
		}
	}
	err = ranks.Agree(err)
	r.nextCheckpoint = time.Now().Add(cmp.Or(r.CheckpointEvery, max(checkpointGap, 50*time.Since(start))))
	return err
}

func (r *run) saveFinished(model *Model) error {
	if err := model.Save(r.Output); err != nil {
		return err
	}
	r.notef("saved the model as %s", r.Output)
	if err := os.Remove(r.checkpointPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return r.removeStale(0)
}

// saveInterrupted returns an error that wraps cause and says what was saved.
func (r *run) saveInterrupted(cause error) error {
	if !r.trainer.Finished() {
		if err := r.saveCheckpoint(); err != nil {
			return err
		}
	}
	const advice = "run the same command with --resume to go on"
	if r.large() { // a model takes too long to make
		return &interruption{cause, fmt.Sprintf("interrupted; the run is saved; %s", advice)}
	}
	if holdsFinishedWork(r.Output) {
		return &interruption{cause, fmt.Sprintf("interrupted; the run is saved and %s is as it was; %s", r.Output, advice)}
	}
	model, err := r.model(context.Background(), false)
	if err == nil {
		err = model.Save(r.Output)
	}
	if err != nil {
		return err
	}
	return &interruption{cause, fmt.Sprintf("interrupted; %s holds the best model so far; %s", r.Output, advice)}
}

// holdsFinishedWork reports a file that a half-trained model must not replace.
func holdsFinishedWork(path string) bool {
	model, err := Open(path)
	if err != nil {
		return IsModel(path) // of a newer version, perhaps
	}
	defer func() { _ = model.Close() }()
	return model.Info().Finished
}

type interruption struct {
	cause   error
	message string
}

func (e *interruption) Error() string { return e.message }
func (e *interruption) Unwrap() error { return e.cause }
