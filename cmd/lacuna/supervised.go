package main

import (
	"context"
	"io"
	"os"
	"time"
)

// supervisedVariable is set by a program that runs a command for its own user, as the Python package does. The console
// then writes events, and the end of standard input interrupts the command. Unlike a signal, that works on every
// system, and also comes when the program is killed.
const supervisedVariable = "LACUNA_SUPERVISED"

// event is a line of JSON on standard error, with one of a note, an error or progress.
type event struct {
	Note   string  `json:"note,omitempty"`
	Error  string  `json:"error,omitempty"`
	Stage  string  `json:"stage,omitempty"`
	Status string  `json:"status,omitempty"`
	Share  float64 `json:"share,omitempty"`
}

// context is that of the whole command.
func (c *console) context() context.Context {
	if c.events == nil {
		return context.Background()
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
		time.Sleep(time.Minute) // for training to save itself
		os.Exit(failed)
	}()
	return ctx
}
