package main

import (
	"os"
	"os/signal"

	"github.com/lacuna/lacuna/entail"
)

type tacticCommand struct{}

func (tacticCommand) Run() error {
	// Ctrl-C in coqtop stops one tactic, and reaches this process too. It ends when Coq closes the pipe.
	signal.Ignore(os.Interrupt)
	return entail.ServeTactic(os.Stdin, os.Stdout)
}
