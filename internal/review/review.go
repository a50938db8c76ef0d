// Package review keeps what people have decided about proposed facts, in a log that only grows.
package review

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/lacuna/lacuna"
)

// Verdict is what was decided.
type Verdict string

// The verdicts.
const (
	Accept Verdict = "accept"
	Reject Verdict = "reject"
	undo   Verdict = "undo" // only in the log
)

// Decision is a line of the log. A later one about the same fact replaces it.
type Decision struct {
	Head     string    `json:"head"`
	Relation string    `json:"relation"`
	Tail     string    `json:"tail"`
	Verdict  Verdict   `json:"decision"`
	Time     time.Time `json:"time"`

	line int
}

// Fact is what the decision is about.
func (d Decision) Fact() lacuna.Fact {
	return lacuna.Fact{Head: d.Head, Relation: d.Relation, Tail: d.Tail}
}

// Log is the decisions in one file, which is made at the first of them. Any number of goroutines and processes may
// share one.
type Log struct {
	path  string
	mutex sync.Mutex
	state
}

// Open reads the log at path, if there is one.
func Open(path string) (*Log, error) {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("decisions cannot be kept in %s: %w", path, err)
	}
	l := &Log{path: path}
	return l, l.refresh()
}

// Decisions lists those that stand, the latest first.
func (l *Log) Decisions() ([]Decision, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	err := l.refresh()
	return l.latestFirst(), err
}

func (s *state) latestFirst() []Decision {
	return slices.SortedFunc(maps.Values(s.standing), func(a, b Decision) int { return cmp.Compare(b.line, a.line) })
}

// Decide returns once the decision is on disk.
func (l *Log) Decide(f lacuna.Fact, v Verdict) (Decision, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	d := Decision{Head: f.Head, Relation: f.Relation, Tail: f.Tail, Verdict: v, Time: now()}
	if !d.valid() || v == undo {
		return d, fmt.Errorf("%q about %s is no decision", v, f)
	}
	return d, l.append(func() (Decision, bool) { return d, true })
}

// Undo withdraws the decision about a fact, or the latest that stands if the fact is zero. It gives that decision,
// and reports whether there was one.
func (l *Log) Undo(f lacuna.Fact) (undone Decision, found bool, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.refresh(); err != nil || len(l.standing) == 0 {
		return undone, false, err
	}
	err = l.append(func() (Decision, bool) {
		if f == (lacuna.Fact{}) && len(l.standing) > 0 {
			f = l.latestFirst()[0].Fact()
		}
		undone, found = l.standing[f]
		return Decision{Head: f.Head, Relation: f.Relation, Tail: f.Tail, Verdict: undo, Time: now()}, found
	})
	return undone, found, err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// AddTo adds the decisions at path to some changes: the accepted facts as true, and the rejected as false.
func AddTo(changes *lacuna.Changes, path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	log, err := Open(path)
	if err != nil {
		return err
	}
	for _, d := range slices.Backward(log.latestFirst()) {
		changes.Add(d.Fact(), d.Verdict == Accept)
	}
	return nil
}
