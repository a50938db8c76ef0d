package store

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/kernel"
)

const (
	blockSize = 1 << 20
	// minBlocksPerWorker keeps small arrays on one thread: waking another costs about as much as a block.
	minBlocksPerWorker = 2
)

func checksum(data []byte) uint32 { return kernel.Checksum(data) }

func blockCount(size int64) int64 {
	return (size + blockSize - 1) / blockSize
}

// blockChecksums gives the checksum of each block. It reports false if data is mapped from a file that cannot be read.
func blockChecksums(data []byte) (sums []uint32, readable bool) {
	sums = make([]uint32, blockCount(int64(len(data))))
	workers := max(1, min(runtime.GOMAXPROCS(0), len(sums)/minBlocksPerWorker))
	var failed atomic.Bool
	// A worker takes adjacent blocks, so that reading a cold file stays sequential.
	work := func(worker int) {
		if faults(func() {
			for i := len(sums) * worker / workers; i < len(sums)*(worker+1)/workers; i++ {
				rest := data[i*blockSize:]
				sums[i] = checksum(rest[:min(len(rest), blockSize)])
			}
		}) {
			failed.Store(true)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return sums, !failed.Load()
}

// verifier checks an array against its checksums, and remembers the blocks that have passed.
type verifier struct {
	entry
	data  []byte
	sound []atomic.Bool
}

// verify checks the blocks that hold some bytes.
func (v *verifier) verify(lo, hi int) error {
	first, end := lo/blockSize, int(blockCount(int64(hi)))
	for first < end && v.sound[first].Load() {
		first++
	}
	for first < end && v.sound[end-1].Load() {
		end--
	}
	if first >= end {
		return nil
	}
	sums, readable := blockChecksums(v.data[first*blockSize : min(end*blockSize, len(v.data))])
	if !readable {
		return errUnreadable
	}
	if !slices.Equal(sums, v.Checksums[first:end]) {
		return damaged("array %q fails its checksum", v.Name)
	}
	for block := first; block < end; block++ {
		v.sound[block].Store(true)
	}
	return nil
}

// faults runs read and reports whether it hit a memory fault, which would otherwise end the process. That is how a
// mapping signals a disk error, or a file that was cut short after it was opened.
func faults(read func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if _, faulted = r.(interface{ Addr() uintptr }); r != nil && !faulted {
			panic(r)
		}
	}()
	read()
	return false
}
