package kernel

import (
	"runtime"
	"sync"
	"time"
)

// SharedTable compares single vectors with every row of a table, for many goroutines. Reading a large table takes
// as long for one vector as for a tile of them, so callers who come at about the same time share one pass.
type SharedTable struct {
	packed Packed
	metric Metric
	cached bool // it is so small that there is nothing to gain

	turn            sync.Mutex // for a pass, and its scratch
	vectors, scores Matrix

	mutex    sync.Mutex
	next     *pass // that callers may still join
	expected int   // callers: as many as were here at once during the last pass
}

type pass struct {
	vectors, scores [][]float32
	full, done      chan struct{}
}

const (
	cachedFloats = 1 << 19
	patience     = 4 * time.Millisecond // with callers who are expected
)

// NewSharedTable copies the table.
func NewSharedTable(table Matrix, m Metric) *SharedTable {
	t := &SharedTable{metric: m, cached: table.Rows*table.Cols <= cachedFloats}
	t.packed.SetTransposed(&Worker{}, table, Exact)
	t.packed.compact()
	return t
}

// Compare is [Pool.Compare] with the table, to the last bit, for one vector. A caller who is alone never waits.
func (t *SharedTable) Compare(p *Pool, dst, vector []float32) {
	if t.cached {
		t.compare(p, MatrixOf(dst, len(dst)), MatrixOf(vector, len(vector)))
		return
	}
	joined, leads := t.join(dst, vector)
	if !leads {
		<-joined.done
		return
	}
	defer close(joined.done)
	runtime.Gosched() // when the processors are busy, the others have not had the chance to join
	t.turn.Lock()
	defer t.turn.Unlock()
	t.await(joined)

	t.vectors.Resize(len(joined.vectors), len(vector))
	t.scores.Resize(len(joined.vectors), len(dst))
	for i, vector := range joined.vectors {
		copy(t.vectors.Row(i), vector)
	}
	t.compare(p, t.scores, t.vectors)
	for i, scores := range joined.scores {
		copy(scores, t.scores.Row(i))
	}

	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.expected = len(joined.vectors); t.next != nil {
		t.expected += len(t.next.vectors)
	}
}

func (t *SharedTable) compare(p *Pool, dst, x Matrix) {
	p.For(1, func(worker, _, _ int) { p.Worker(worker).comparePacked(dst, x, &t.packed, t.metric) })
}

// join adds a caller to the next pass. The first to join leads it.
func (t *SharedTable) join(dst, vector []float32) (joined *pass, leads bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if leads = t.next == nil; leads {
		t.next = &pass{full: make(chan struct{}, 1), done: make(chan struct{})}
	}
	joined = t.next
	joined.vectors, joined.scores = append(joined.vectors, vector), append(joined.scores, dst)
	if t.enough(joined) {
		select {
		case joined.full <- struct{}{}:
		default:
		}
	}
	if len(joined.vectors) == blockRows {
		t.next = nil
	}
	return joined, leads
}

func (t *SharedTable) enough(p *pass) bool { return len(p.vectors) >= min(t.expected, active.tileRows) }

// await waits a little for the callers who are expected, and then lets no more join.
func (t *SharedTable) await(p *pass) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.enough(p) {
		select {
		case <-p.full: // from before the last pass raised the number
		default:
		}
		t.mutex.Unlock()
		select {
		case <-p.full:
		case <-time.After(patience):
		}
		t.mutex.Lock()
	}
	if t.next == p {
		t.next = nil
	}
}
