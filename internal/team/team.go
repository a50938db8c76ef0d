// Package team lets several processes, its ranks, work on one job. They all run the same code, and meet in collectives:
// every rank must make the same calls in the same order. A nil Team is one process alone.
package team

import (
	"context"
	"errors"
	"slices"
	"unsafe"
)

// Collectives is all that a transport supplies.
type Collectives interface {
	// Sum sets x, on every rank, to the sum of all the ranks' x.
	Sum(x []float32)
	// Share fills data with every rank's part of it. The parts lie end to end, and have the given sizes.
	Share(data []byte, sizes []int)
}

// Team is one rank's view of the others. One goroutine uses it at a time.
type Team struct {
	rank, size int
	wire       Collectives
	traffic    int64
}

// New is rank number rank of so many.
func New(rank, size int, wire Collectives) *Team { return &Team{rank: rank, size: size, wire: wire} }

// Rank counts from 0.
func (t *Team) Rank() int {
	if t == nil {
		return 0
	}
	return t.rank
}

// Size is the number of ranks.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return t.size
}

// Leads reports the rank that speaks for all, and writes what they share.
func (t *Team) Leads() bool { return t.Rank() == 0 }

// Traffic is the bytes of every collective so far.
func (t *Team) Traffic() int64 {
	if t == nil {
		return 0
	}
	return t.traffic
}

// Sum is [Collectives.Sum].
func (t *Team) Sum(x []float32) {
	if t != nil && len(x) > 0 {
		t.traffic += 4 * int64(len(x))
		t.wire.Sum(x)
	}
}

// Share is [Collectives.Share] for elements without pointers, of which each rank has so many.
func Share[T any](t *Team, data []T, counts []int) {
	if t == nil || len(data) == 0 {
		return
	}
	size, sizes := int(unsafe.Sizeof(data[0])), make([]int, len(counts))
	for rank, count := range counts {
		sizes[rank] = count * size
	}
	t.traffic += int64(len(data) * size)
	t.wire.Share(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), len(data)*size), sizes)
}

// Each is every rank's value, of a type without pointers.
func Each[T any](t *Team, mine T) []T {
	all := make([]T, t.Size())
	all[t.Rank()] = mine
	Share(t, all, slices.Repeat([]int{1}, t.Size()))
	return all
}

// Gather is every rank's list, of a type without pointers.
func Gather[T any](t *Team, mine []T) [][]T {
	counts, total := Each(t, len(mine)), 0
	for _, count := range counts {
		total += count
	}
	all, lists := make([]T, total), make([][]T, t.Size())
	for rank, rest := 0, all; rank < len(lists); rank++ {
		lists[rank], rest = rest[:counts[rank]:counts[rank]], rest[counts[rank]:]
	}
	copy(lists[t.Rank()], mine)
	Share(t, all, counts)
	return lists
}

// Any sets each flag that some rank has set.
func Any(t *Team, flags ...*bool) {
	if t == nil {
		return
	}
	votes := make([]float32, len(flags))
	for i, flag := range flags {
		if *flag {
			votes[i] = 1
		}
	}
	t.Sum(votes)
	for i, flag := range flags {
		*flag = votes[i] > 0
	}
}

// Stopped is the error of a context that has ended on some rank.
func (t *Team) Stopped(ctx context.Context) error {
	err := ctx.Err()
	late := errors.Is(err, context.DeadlineExceeded)
	cancelled := err != nil && !late
	switch Any(t, &cancelled, &late); {
	case cancelled:
		return context.Canceled
	case late:
		return context.DeadlineExceeded
	}
	return nil
}

// Agree gives every rank an error if some rank has one, so that none goes on alone.
func (t *Team) Agree(err error) error {
	failed := err != nil
	if Any(t, &failed); !failed || t == nil {
		return err
	}
	var message []byte
	if err != nil {
		message = []byte(err.Error())
	}
	if messages := Gather(t, message); err == nil {
		return errors.New(string(messages[max(slices.IndexFunc(messages, func(m []byte) bool { return len(m) > 0 }), 0)]))
	}
	return err
}
