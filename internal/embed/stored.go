package embed

import (
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Stored is what a model has while its entities lie in a file. They are verified only as they are read, because to
// verify them all can take longer than to answer a query. It is safe for concurrent use.
type Stored struct {
	VerifyFloats func(lo, hi int) error // of the entities' table

	// Sketches, if not nil, is the [kernel.Sketch] of each entity.
	Sketches       []byte
	VerifySketches func(lo, hi int) error // a range of their bytes

	sound  atomic.Bool // all is verified
	damage atomic.Pointer[error]
}

// Verify reports damage anywhere in the entities' vectors and sketches.
func (m *Model) Verify() error {
	s := m.Stored
	if s == nil || s.sound.Load() {
		return nil
	}
	err := m.verifyRows(0, m.Entities.Rows)
	if err == nil && s.Sketches != nil {
		err = s.VerifySketches(0, len(s.Sketches))
	}
	s.sound.Store(err == nil)
	return err
}

func (m *Model) verifyRows(lo, hi int) error {
	if m.Stored == nil || m.Stored.sound.Load() {
		return nil
	}
	return m.Stored.VerifyFloats(lo*m.Entities.Stride, hi*m.Entities.Stride)
}

// sketches gives those of some entities, verified.
func (m *Model) sketches(lo, hi int) ([]byte, error) {
	size := kernel.SketchBytes(m.Entities.Cols)
	return m.Stored.Sketches[lo*size : hi*size], m.Stored.VerifySketches(lo*size, hi*size)
}

// Vector is an entity's, for code that may follow [Model.Screen], which verifies no vector. A damaged one is zero, and
// nothing may rest on it until [Model.Damage] has been asked.
func (m *Model) Vector(entity int32) []float32 {
	row, s := m.Entities.Row(int(entity)), m.Stored
	if s == nil || s.Sketches == nil || s.sound.Load() {
		return row
	}
	sketch, err := m.sketches(int(entity), int(entity)+1)
	if err == nil && kernel.IsSketchOf(sketch, row) {
		return row
	}
	if s.damage.Load() == nil {
		damage := cmp.Or(err, m.verifyRows(int(entity), int(entity)+1), errMismatch)
		s.damage.Store(&damage)
	}
	return make([]float32, len(row))
}

var errMismatch = errors.New("the model is damaged: its vectors and their sketches do not match; train it again")

// Damage is what [Model.Vector] has met so far.
func (m *Model) Damage() error {
	if m.Stored == nil || m.Stored.damage.Load() == nil {
		return nil
	}
	return *m.Stored.damage.Load()
}
