package main

import (
	"context"
	"os"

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
	return s.ServeLines(context.Background(), os.Stdin, os.Stdout)
}
