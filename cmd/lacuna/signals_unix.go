//go:build unix

package main

import (
	"os"
	"syscall"
)

// mpirun passes SIGUSR1 on and waits, whereas it kills its ranks a second after the others.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGUSR1}
