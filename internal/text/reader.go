package text

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// Alias is a name by which text may mention an entity.
type Alias struct{ Entity, Name string }

// Options say which entities to look for.
type Options struct {
	Known   *graph.Names // the graph's entities; may be empty or nil; never changed
	Aliases []Alias
}

// Reader gathers files into one corpus.
type Reader struct {
	opt     Options
	builder builder
	scratch tokenised
}

// NewReader returns a reader with an empty corpus.
func NewReader(opt Options) *Reader {
	if opt.Known == nil {
		opt.Known = new(graph.Names)
	}
	return &Reader{opt: opt, builder: builder{places: map[graph.Fact]int32{}}}
}

// Corpus is all that has been read. Further reading changes it.
func (r *Reader) Corpus() *Corpus { return &r.builder.Corpus }

// ReadPath reads a file.
func (r *Reader) ReadPath(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return r.Read(ctx, file, path)
}

// Read reads one file. The name is for messages and sources, and its extension is a hint.
func (r *Reader) Read(ctx context.Context, in io.Reader, name string) error {
	src, problem := facts.NewSource(in)
	if problem != nil {
		problem.File = name
		return problem
	}
	defer src.Close()
	r.builder.Stats.Files++
	err := r.readJSON(&input{ctx, src, name, &r.builder.Stats})
	if errors.As(err, &problem) {
		problem.File = name
	}
	return err
}
