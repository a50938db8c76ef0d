package mine

import (
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/team"
)

// each runs this rank's share of some tasks of very unequal size, until the context ends. Each thread makes its own
// task function, to hold its scratch memory. All ranks then agree on whether mining goes on.
func (m *miner) each(tasks int, newWorker func() func(task int)) {
	if m.err != nil {
		return
	}
	var taken atomic.Int64
	next := func() int { return m.Team.Rank() + m.Team.Size()*int(taken.Add(1)-1) }
	m.pool.For(m.pool.Threads(), func(_, _, _ int) {
		run := newWorker()
		for task := next(); task < tasks && m.ctx.Err() == nil; task = next() {
			run(task)
		}
	})
	m.err = m.Team.Stopped(m.ctx)
}

// share completes the results of [miner.each], a list without pointers for each task, with those of the other ranks.
func share[T any](t *team.Team, results [][]T) {
	if t.Size() == 1 {
		return
	}
	var own []T
	var ownSizes []int32
	for task := t.Rank(); task < len(results); task += t.Size() {
		own, ownSizes = append(own, results[task]...), append(ownSizes, int32(len(results[task])))
	}
	lists, sizes := team.Gather(t, own), team.Gather(t, ownSizes)
	for task := range results {
		rank := task % t.Size()
		size := sizes[rank][task/t.Size()]
		results[task], lists[rank] = lists[rank][:size:size], lists[rank][size:]
	}
}

// collect gives every rank the result of every task.
func collect[T any](m *miner, tasks int, newWorker func() func(task int) []T) [][]T {
	results := make([][]T, tasks)
	m.each(tasks, func() func(int) {
		run := newWorker()
		return func(task int) { results[task] = run(task) }
	})
	share(m.Team, results)
	return results
}
