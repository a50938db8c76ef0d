package lacuna

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/train"
)

const (
	checkpointKind = "checkpoint"
	checkpointGap  = 30 * time.Second
)

// checkpoint is the header of a saved run.
type checkpoint struct {
	Kind        string      `json:"kind"`
	Fingerprint string      `json:"fingerprint"`
	Encoder     string      `json:"encoder,omitempty"` // the digest of a pretrained one, which is opened after the fingerprint is compared
	Plan        plan        `json:"plan"`
	State       train.State `json:"state"`
}

func (r *run) checkpointPath() string { return r.Output + ".checkpoint" }

// fingerprint is the same for runs that would train the same weights.
func (r *run) fingerprint() string {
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
	for _, g := range graphs {
		_ = binary.Write(h, binary.LittleEndian, g.Starts)
		arrays = append(arrays, g.Links, g.Targets)
	}
	for _, ids := range arrays {
		for part := range slices.Chunk(ids, 1<<16) {
			_ = binary.Write(h, binary.LittleEndian, part)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}

// openCheckpoint gives a nil file if the run starts from the beginning.
func (r *run) openCheckpoint() (saved checkpoint, file *store.File, err error) {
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
	if file, err = store.Open(path); err != nil {
		return saved, nil, fmt.Errorf("%s is the place of this run's checkpoint, but is damaged or another kind of file; move or delete it", path)
	}
	switch err = file.Meta(&saved); {
	case err != nil || saved.Kind != checkpointKind:
		err = fmt.Errorf("%s is the place of this run's checkpoint, but it is another kind of file; move it or choose another output", path)
	case saved.Fingerprint == r.fingerprint() && (r.Resume || saved.Plan == r.plan):
		return saved, file, nil // even unasked, since starting again would only repeat its work
	case r.Resume:
		err = fmt.Errorf("%s is from a run with other facts or options; repeat those, or leave out --resume. It has the settings %+v", path, saved.Plan.Settings)
	default:
		r.notef("%s is from another run, and will be replaced", path)
	}
	return saved, nil, errors.Join(err, file.Close())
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

func (r *run) saveCheckpoint() error {
	start := time.Now()
	err := store.Write(r.checkpointPath(), checkpoint{checkpointKind, r.fingerprint(), r.encoder.Digest, r.plan, r.trainer.State}, r.trainer.Checkpoint())
	r.nextCheckpoint = time.Now().Add(max(checkpointGap, 50*time.Since(start)))
	return err
}

func (r *run) saveFinished(model *Model) error {
	if err := model.Save(r.Output); err != nil {
		return err
	}
	r.notef("saved the model as %s", r.Output)
	if err := os.Remove(r.checkpointPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// saveInterrupted returns an error that wraps cause and says what was saved.
func (r *run) saveInterrupted(cause error) error {
	if err := r.saveCheckpoint(); err != nil {
		return err
	}
	const advice = "run the same command with --resume to go on"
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
