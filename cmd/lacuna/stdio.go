package main

import (
	"context"
	"os"
	"runtime"

	"github.com/lacuna/lacuna/internal/server"
)

type stdioCommand struct {
	Model string `arg:"" help:"A saved model."`
	threadsFlag
}

// Run does not take the command's context, which under supervision would read standard input too.
func (c *stdioCommand) Run(out *console) error {
	s, err := server.New(server.Options{Model: c.Model, Threads: int(c.Threads), Note: out.note, Local: true})
	if err != nil {
		return err
	}
	defer s.Close()
	// With a small model the collector would run for every other question, and take longer than the answers.
	// These bytes space its runs out, and cost no memory as they are never touched.
	ballast := make([]byte, 128<<20)
	defer runtime.KeepAlive(ballast)
	return s.ServeLines(context.Background(), os.Stdin, os.Stdout)
}
