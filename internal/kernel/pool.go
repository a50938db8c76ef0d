package kernel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Pool runs loops on several threads, with denormals flushed. One goroutine uses it at a time.
// No result depends on the number of threads.
type Pool struct {
	current atomic.Pointer[job]
	wake    chan struct{}
	scratch []Worker
	spare   Matrix
}

// job is tasks dealt out in equal runs. A worker does its own run first, so that from one loop to the next it
// meets the rows that its cache holds, and then helps with the others.
type job struct {
	run   func(worker, task int)
	tasks int
	taken []atomic.Int64 // from each worker's run
	done  atomic.Int64
}

// spinTime is how long a thread looks for work before it sleeps. Waking one takes longer than many loops do.
const spinTime = 200 * time.Microsecond

// NewPool starts a pool; 0 threads means one for each processor. The caller must Close it.
func NewPool(threads int) *Pool {
	if processors := runtime.GOMAXPROCS(0); threads <= 0 || threads > processors {
		threads = processors
	}
	p := &Pool{wake: make(chan struct{}, threads-1), scratch: make([]Worker, threads)}
	for worker := 1; worker < threads; worker++ {
		go p.work(worker)
	}
	return p
}

// Close lets the pool's threads go.
func (p *Pool) Close() { close(p.wake) }

// Threads is the number of workers.
func (p *Pool) Threads() int { return len(p.scratch) }

// Worker is for the body of a [Pool.For] that was given this number.
func (p *Pool) Worker(worker int) *Worker { return &p.scratch[worker] }

// Scratch lends a matrix of arbitrary contents, until the next call.
func (p *Pool) Scratch(rows, cols int) Matrix {
	p.spare.Resize(rows, cols)
	return p.spare
}

// For calls body on ranges that together cover 0 up to n. No two calls at once have the same worker.
func (p *Pool) For(n int, body func(worker, lo, hi int)) {
	parts := min(n, 4*p.Threads())
	p.run(parts, func(worker, part int) { body(worker, part*n/parts, (part+1)*n/parts) })
}

func (p *Pool) run(tasks int, run func(worker, task int)) {
	j := &job{run: run, tasks: tasks, taken: make([]atomic.Int64, p.Threads())}
	p.current.Store(j)
	for range min(tasks, p.Threads()) - 1 {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	j.help(0)
	for start := time.Now(); j.done.Load() < int64(tasks); {
		if time.Since(start) > 10*spinTime {
			time.Sleep(spinTime / 4) // the machine is busy: free this processor for the late thread
		}
	}
}

func (p *Pool) work(worker int) {
	var last *job
	for range p.wake {
		for idleSince := time.Now(); time.Since(idleSince) < spinTime; {
			if j := p.current.Load(); j != last {
				j.help(worker)
				last, idleSince = j, time.Now()
			}
		}
	}
}

func (j *job) help(worker int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer restoreDenormals(flushDenormals())
	workers := len(j.taken)
	for i := range workers {
		owner := (worker + i) % workers
		first, end := owner*j.tasks/workers, (owner+1)*j.tasks/workers
		for {
			task := first + int(j.taken[owner].Add(1)) - 1
			if task >= end {
				break
			}
			j.run(worker, task)
			j.done.Add(1)
		}
	}
}
