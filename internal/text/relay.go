package text

// relay has batches worked off on other goroutines while the next is filled. They go one at a time and in order, so
// the result is always the same. The zero value is ready to use.
type relay[B any] struct {
	batches [8]B             // enough to ride out a slow one, as when a table grows
	done    [8]chan struct{} // nil for a batch that is free
	next    int
}

func (r *relay[B]) filling() *B { return &r.batches[r.next] }

// pass hands on the batch that has been filled, and waits until another is free. The work must empty the batch.
func (r *relay[B]) pass(work func(*B)) {
	batch, earlier, done := r.filling(), r.done[r.previous()], make(chan struct{})
	go func() {
		if earlier != nil {
			<-earlier
		}
		work(batch)
		close(done)
	}()
	r.done[r.next], r.next = done, (r.next+1)%len(r.batches)
	r.wait(r.next)
}

// finish works off the last batch itself, and leaves no goroutine behind.
func (r *relay[B]) finish(work func(*B)) {
	r.wait(r.previous())
	work(r.filling())
}

func (r *relay[B]) previous() int { return (r.next + len(r.batches) - 1) % len(r.batches) }

func (r *relay[B]) wait(i int) {
	if r.done[i] != nil {
		<-r.done[i]
		r.done[i] = nil
	}
}
