// Package mpi supplies a team's collectives through Open MPI, which it loads at run time.
package mpi

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"unsafe"

	"github.com/lacuna/lacuna/internal/native"
	"github.com/lacuna/lacuna/internal/team"
)

// World is the ranks that mpirun started. If a call fails or a rank dies, MPI ends them all.
type World struct {
	Team *team.Team

	allreduce, allgatherv, finalize uintptr
	everyone, float, bytes, add     uintptr // Open MPI's handles are the addresses of its variables
	sizes, starts                   []int32
}

const (
	inPlace          = 1 // MPI_IN_PLACE
	threadSerialized = 2 // MPI_THREAD_SERIALIZED: a goroutine moves from thread to thread
)

// Launched reports a process that is one of several under mpirun.
func Launched() bool { return count("OMPI_COMM_WORLD_SIZE") > 1 || byHydra() }

// byHydra reports the mpirun of MPICH and its kin, whose library has another interface.
func byHydra() bool { return count("PMI_SIZE") > 1 && os.Getenv("MPI_LOCALNRANKS") != "" }

func count(variable string) int {
	n, _ := strconv.Atoi(os.Getenv(variable))
	return n
}

// Join meets the other ranks. A process can do so once.
func Join() (*World, error) {
	if byHydra() {
		return nil, errors.New("this mpirun is MPICH's, and Lacuna needs Open MPI's")
	}
	library, err := native.Open("libmpi.so.40", "libmpi.so")
	if err != nil {
		return nil, fmt.Errorf("mpirun started this process, but Open MPI cannot be loaded: %w; put its lib folder in LD_LIBRARY_PATH", err)
	}
	w := &World{
		allreduce: library.Symbol("MPI_Allreduce"), allgatherv: library.Symbol("MPI_Allgatherv"), finalize: library.Symbol("MPI_Finalize"),
		everyone: library.Symbol("ompi_mpi_comm_world"), float: library.Symbol("ompi_mpi_float"),
		bytes: library.Symbol("ompi_mpi_byte"), add: library.Symbol("ompi_mpi_op_sum"),
	}
	initialise, ownRank, ranks := library.Symbol("MPI_Init_thread"), library.Symbol("MPI_Comm_rank"), library.Symbol("MPI_Comm_size")
	if err := library.Err(); err != nil {
		return nil, fmt.Errorf("%w, so it is not Open MPI's; put that first in LD_LIBRARY_PATH", err)
	}
	var level, rank, size int32
	if native.Call(initialise, 0, 0, threadSerialized, uintptr(unsafe.Pointer(&level))) != 0 || level < threadSerialized {
		return nil, errors.New("this Open MPI does not start with support for threads")
	}
	native.Call(ownRank, w.everyone, uintptr(unsafe.Pointer(&rank)))
	native.Call(ranks, w.everyone, uintptr(unsafe.Pointer(&size)))
	w.Team, w.sizes, w.starts = team.New(int(rank), int(size), w), make([]int32, size), make([]int32, size)
	return w, nil
}

// Sum is [team.Collectives.Sum].
func (w *World) Sum(x []float32) {
	native.Call(w.allreduce, inPlace, uintptr(unsafe.Pointer(&x[0])), uintptr(len(x)), w.float, w.add, w.everyone)
}

// Share is [team.Collectives.Share], of less than 2 GiB.
func (w *World) Share(data []byte, sizes []int) {
	if len(data) > math.MaxInt32 {
		panic("mpi: the ranks cannot share 2 GiB at once; use fewer")
	}
	start := 0
	for rank, size := range sizes {
		w.starts[rank], w.sizes[rank], start = int32(start), int32(size), start+size
	}
	native.Call(w.allgatherv, inPlace, 0, w.bytes, uintptr(unsafe.Pointer(&data[0])),
		uintptr(unsafe.Pointer(&w.sizes[0])), uintptr(unsafe.Pointer(&w.starts[0])), w.bytes, w.everyone)
}

// Leave waits, asleep, for the other ranks to leave too.
func (w *World) Leave() { native.Call(w.finalize) }
