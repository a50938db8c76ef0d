package text

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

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
	builder  builder
	linker   func() *linker // built on first use, as a corpus that marks its own mentions needs none
	scratch  tokenised
	finder   finder
	passages relay[passages]
}

// NewReader returns a reader with an empty corpus.
func NewReader(opt Options) *Reader {
	if opt.Known == nil {
		opt.Known = new(graph.Names)
	}
	r := new(Reader)
	r.linker = sync.OnceValue(func() *linker { return newLinker(newIndex(opt), &r.builder.Corpus) })
	return r
}

// Corpus is all that has been read. Further reading changes it.
func (r *Reader) Corpus() *Corpus { return &r.builder.Corpus }

// ReadPath reads a file, or the files in and below a folder in order of name. A fault in a file is a *facts.Error.
func (r *Reader) ReadPath(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	read := r.readFile
	if info.IsDir() {
		read = r.readFolder
	}
	return r.requireText(path, func() error { return read(ctx, path) })
}

// Read reads one file. The name is for messages and sources, and its extension is a hint.
func (r *Reader) Read(ctx context.Context, in io.Reader, name string) error {
	return r.requireText(name, func() error { return r.read(ctx, in, name) })
}

func (r *Reader) requireText(name string, read func() error) error {
	before := r.builder.Stats.Sentences
	err := read()
	if err == nil && r.builder.Stats.Sentences == before {
		return &facts.Error{File: name, Problem: "there is no text in it", Advice: formatsAdvice}
	}
	return err
}

const formatsAdvice = "give plain text (.txt), Markdown (.md), annotated JSON (.json, .jsonl) or triples (.tsv, .csv), in UTF-8"

func (r *Reader) readFolder(ctx context.Context, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch hidden := isHidden(path); {
		case !hidden && entry.IsDir():
			err = r.readFolder(ctx, path)
		case !hidden && holdsText(path):
			err = r.readFile(ctx, path)
		default:
			r.builder.Stats.SkippedFiles++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// Includes reports that reading a corpus would read a file, or will once that is written.
func Includes(corpus, file string) bool {
	root, err := os.Stat(corpus)
	if err != nil {
		return false
	}
	path, err := filepath.Abs(file)
	for err == nil {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, root) {
			return !root.IsDir() || formats[extension(file)] != unknownFormat || holdsText(file)
		}
		if isHidden(path) || path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	return false
}

// holdsText picks the files of a folder by extension, and those that have none by their first bytes.
func holdsText(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if ext := extension(path); ext != "" {
		return formats[ext] != unknownFormat
	}
	file, err := os.Open(path)
	if err != nil {
		return true // reading will report it
	}
	defer func() { _ = file.Close() }()
	src, problem := facts.NewSource(file)
	if problem == nil {
		defer src.Close()
		_, problem = src.Peek()
	}
	return problem == nil
}

func (r *Reader) readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return r.read(ctx, file, path)
}

func (r *Reader) read(ctx context.Context, in io.Reader, name string) error {
	problem := r.readAnyFormat(interruptible{ctx, in}, name)
	if problem == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	problem.File = name
	return problem
}

type interruptible struct {
	ctx context.Context
	in  io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, errors.New("interrupted")
	}
	return r.in.Read(p)
}

func (r *Reader) readAnyFormat(in io.Reader, name string) *facts.Error {
	src, err := facts.NewSource(in)
	if err != nil {
		return err
	}
	defer src.Close()
	src.Advice = formatsAdvice
	start, err := src.Peek()
	if err != nil {
		return err
	}
	r.builder.Stats.Files++
	defer func() {
		r.builder.Stats.Bytes += src.Offset()
		r.builder.triples.finish(r.Corpus())
	}()
	if strings.TrimSpace(start) == "" && len(start) < maxLinePiece {
		return nil
	}
	switch f := formats[extension(name)]; {
	case f == jsonFormat || startsLikeJSON.MatchString(start[:min(len(start), 1000)]):
		return r.readJSON(src, name)
	case f == triplesFormat || f != markdownFormat && facts.StartsWithTriples(start):
		return r.readTriples(src, name)
	default:
		return r.readProse(src, name, f != plainFormat)
	}
}

type format int

const (
	unknownFormat format = iota
	plainFormat
	markdownFormat
	jsonFormat
	triplesFormat
)

var formats = map[string]format{
	".txt": plainFormat, ".text": plainFormat, ".tokens": plainFormat, ".rst": plainFormat,
	".md": markdownFormat, ".markdown": markdownFormat, ".mdx": markdownFormat,
	".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	".tsv": triplesFormat, ".csv": triplesFormat,
}

// extension looks past that of compression.
func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
}

// startsLikeJSON matches broken JSON too, but not a Markdown link or a {{template}}.
var startsLikeJSON = regexp.MustCompile(`^[\s\[]*(\{\s*(["'}]|\w+\s*:|$)|\[\s*("[^"]*"\s*,|\]\s*$))`)
