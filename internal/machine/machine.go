// Package machine tells what this process may use of its machine.
package machine

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is the bytes for one of so many processes that share the machine or its container. GOMEMLIMIT lowers it.
func Memory(processes int) int64 {
	shared := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil && limit > 0 {
			shared = min(shared, limit)
		}
	}
	return min(int64(shared)/int64(processes), debug.SetMemoryLimit(-1))
}
