package text

import (
	"context"
	"io"

	"github.com/lacuna/lacuna/internal/facts"
)

// input is a file being read.
type input struct {
	ctx   context.Context
	src   *facts.Source
	name  string
	stats *Stats
}

// peek returns at least the next 1 MiB of text, or all that is left.
func (in *input) peek() (string, error) {
	text, problem := in.src.Peek()
	if problem != nil {
		return "", problem
	}
	return text, in.ctx.Err()
}

func (in *input) skip(size int) {
	in.src.Skip(size)
	in.stats.Bytes += int64(size)
}

func (in *input) Read(p []byte) (int, error) {
	text, err := in.peek()
	if err != nil {
		return 0, err
	}
	if text == "" {
		return 0, io.EOF
	}
	size := copy(p, text)
	in.skip(size)
	return size, nil
}
