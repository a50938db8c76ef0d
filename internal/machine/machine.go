// Package machine tells what this process may use of its machine.
package machine

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is the bytes for one of so many processes that share the machine or its container. GOMEMLIMIT overrides it.
func Memory(processes int) int64 {
	if given := debug.SetMemoryLimit(-1); given != math.MaxInt64 {
		return given
	}
	shared := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil && limit > 0 {
			shared = min(shared, limit)
		}
	}
	return int64(shared) / int64(processes)
}
