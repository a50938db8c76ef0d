package machine

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Processors is the same text for processes that may run on the same processors.
func Processors() string {
	var set unix.CPUSet
	_ = unix.SchedGetaffinity(0, &set) // then all seem to share them
	return fmt.Sprint(set)
}
