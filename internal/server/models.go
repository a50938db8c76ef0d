package server

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lacuna/lacuna"
)

// model is one version of the model file.
type model struct {
	*lacuna.Model
	version  int
	loaded   time.Time
	users    sync.WaitGroup
	searches *searches
}

// models holds the current version, and watches the file for the next.
type models struct {
	opt      Options
	mutex    sync.Mutex
	current  *model
	stop     context.CancelFunc
	tasks    sync.WaitGroup
	refusals atomic.Uint64 // of replacements
}

const watchInterval = 250 * time.Millisecond

func openModels(opt Options) (*models, error) {
	ms := &models{opt: opt}
	seen, _ := os.Stat(opt.Model) // before reading, so that no change is missed
	if err := ms.load(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	if ms.stop = stop; !opt.Local {
		ms.tasks.Go(func() { ms.watch(ctx, seen) })
	}
	return ms, nil
}

// load works on a private copy, as cp over a mapped file would bring the process down.
func (ms *models) load() error {
	loaded, err := lacuna.Load(ms.opt.Model)
	if err != nil {
		return err
	}
	if err := loaded.Prepare(); err != nil {
		return errors.Join(err, loaded.Close())
	}
	if loaded.Threads = ms.opt.Threads; !loaded.Info().Finished {
		ms.opt.Note(ms.opt.Model + " is from an interrupted run; train with --resume to finish it")
	}
	next := &model{Model: loaded, version: 1, loaded: time.Now(), searches: newSearches()}
	ms.mutex.Lock()
	defer ms.mutex.Unlock()
	if old := ms.current; old != nil {
		next.version = old.version + 1
		ms.tasks.Go(old.retire)
	}
	ms.current = next
	return nil
}

func (m *model) retire() {
	m.users.Wait()
	_ = m.Close()
}

// borrow gives the current model. The caller must call its users.Done.
func (ms *models) borrow() *model {
	ms.mutex.Lock()
	defer ms.mutex.Unlock()
	ms.current.users.Add(1)
	return ms.current
}

// watch tries each state of the file once, when it has stayed the same for an interval.
func (ms *models) watch(ctx context.Context, tried fs.FileInfo) {
	last, ticks := tried, time.Tick(watchInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now, _ := os.Stat(ms.opt.Model)
		if settled := same(now, last); settled && !same(now, tried) {
			tried = now
			if err := ms.load(); err != nil {
				ms.refusals.Add(1)
				ms.opt.Note("keeping the model that is loaded: " + err.Error())
			} else {
				ms.opt.Note("loaded the new " + ms.opt.Model)
			}
		}
		last = now
	}
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (ms *models) close() {
	ms.stop()
	ms.tasks.Wait()
	ms.current.retire()
}
