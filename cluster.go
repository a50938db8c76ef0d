package lacuna

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/machine"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/team/mpi"
)

// Cluster is the processes that mpirun started, called ranks. Each must make the same calls with it, on the same facts,
// one at a time. A nil Cluster is one process alone.
type Cluster struct {
	ranks      *team.Team
	leave      func()
	neighbours int // the ranks on this machine, with this one
	sharers    int // those of them on the same processors
}

// ErrOtherRank is what [Train], [Complete] and [Tune] return on all ranks but the first, once their share is done.
var ErrOtherRank = errors.New("the first rank has the result")

// UnderMPI reports whether mpirun started this process as one of several.
func UnderMPI() bool { return mpi.Launched() }

// JoinCluster meets the other ranks, or gives nil if there are none. A process can call it once.
func JoinCluster() (*Cluster, error) {
	if !mpi.Launched() {
		return nil, nil
	}
	world, err := mpi.Join()
	if err != nil {
		return nil, err
	}
	return newCluster(world.Team, world.Leave), nil
}

func newCluster(ranks *team.Team, leave func()) *Cluster {
	type place struct{ host, processors uint32 }
	host, _ := os.Hostname() // without one, all count as neighbours, which is cautious
	c, own := &Cluster{ranks: ranks, leave: leave}, place{crc32.ChecksumIEEE([]byte(host)), crc32.ChecksumIEEE([]byte(machine.Processors()))}
	for _, other := range team.Each(ranks, own) {
		if other.host == own.host {
			c.neighbours++
		}
		if other == own {
			c.sharers++
		}
	}
	return c
}

// Rank counts from 0.
func (c *Cluster) Rank() int { return c.team().Rank() }

// Size is the number of ranks.
func (c *Cluster) Size() int { return c.team().Size() }

// Leave waits for the other ranks to finish. After an error, exit without it: mpirun then ends them.
func (c *Cluster) Leave() {
	if c != nil {
		c.leave()
	}
}

func (c *Cluster) team() *team.Team {
	if c == nil {
		return nil
	}
	return c.ranks
}

// threads is those that were asked for, or this rank's share of its processors.
func (c *Cluster) threads(given int) int {
	if c == nil || given > 0 {
		return given
	}
	return max(runtime.GOMAXPROCS(0)/c.sharers, 1)
}

// ofFirstRank is the value that the first rank has.
func ofFirstRank[T any](t *team.Team, own T) (first T, err error) {
	if t == nil {
		return own, nil
	}
	text, _ := json.Marshal(own) // a failure leaves it empty, which fails below on every rank alike
	return first, json.Unmarshal(team.Gather(t, text)[0], &first)
}

// checkCluster makes sure that the ranks have one job, and one that they can divide.
func (r *run) checkCluster() error {
	if r.Cluster == nil {
		return nil
	}
	if r.settings().Paired() || r.Inject == injectInfer {
		return optionErrorf("universal schema and --inject infer run as one process; leave out mpirun")
	}
	r.Budget = team.Each(r.team(), r.Budget)[0] // each rank took its own time to read
	return checkSameJob(r.team(), fmt.Sprint(r.fingerprint(), r.Output == "", r.Resume, r.blends()))
}

// checkSameJob fails on all ranks unless they describe their job alike.
func checkSameJob(t *team.Team, own string) error {
	first, err := ofFirstRank(t, own)
	if err == nil && first != own {
		err = fmt.Errorf("rank %d has other facts or options than rank 0; every rank must see the same files", t.Rank())
	}
	return t.Agree(err)
}

func (o Options) team() *team.Team { return o.Cluster.team() }

func (o Options) newPool() *kernel.Pool { return kernel.NewPool(o.Cluster.threads(o.Threads)) }
