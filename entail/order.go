package entail

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
)

// inOrder does so many jobs on several threads, and gives their results in order. The context's error ends the sequence.
func inOrder[T any](ctx context.Context, count, threads int, job func(context.Context, int) (T, error)) iter.Seq2[T, error] {
	type outcome struct {
		value T
		err   error
	}
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		threads := min(cmp.Or(threads, runtime.GOMAXPROCS(0)), count)
		// Only a window of jobs is under way, so that memory does not grow with their number.
		window := min(64*threads, count)
		outcomes, jobs := make([]chan outcome, window), make(chan int, window)
		var workers sync.WaitGroup
		defer func() {
			cancel()
			close(jobs)
			workers.Wait()
		}()
		for i := range outcomes {
			outcomes[i] = make(chan outcome, 1)
			jobs <- i
		}
		for range threads {
			workers.Go(func() {
				for i := range jobs {
					var o outcome
					if ctx.Err() == nil {
						o.value, o.err = job(ctx, i)
					}
					outcomes[i%window] <- o
				}
			})
		}
		for i := range count {
			o := <-outcomes[i%window]
			if i+window < count {
				jobs <- i + window
			}
			if stopped := ctx.Err(); !yield(o.value, cmp.Or(stopped, o.err)) || stopped != nil {
				return
			}
		}
	}
}
