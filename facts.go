package lacuna

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rows"
	"github.com/lacuna/lacuna/internal/store"
)

// Fact says that Head stands in Relation to Tail.
type Fact struct{ Head, Relation, Tail string }

func (f Fact) String() string { return "(" + f.Head + ", " + f.Relation + ", " + f.Tail + ")" }

// clean gives the names the form that they have when read from a file.
func (f Fact) clean() Fact {
	return Fact{facts.Clean(f.Head), facts.Clean(f.Relation), facts.Clean(f.Tail)}
}

// Facts is a list of facts, in the order given and with any repeats. From RDF it also has the labels, which training
// and linking take as names, after any that they are given.
type Facts struct {
	list     graph.List
	labels   []facts.Label
	literals int
}

// NewFacts makes a list. As in a file, spaces round a name are dropped and accents are composed.
func NewFacts(list []Fact) (*Facts, error) {
	all := &Facts{}
	for i, f := range list {
		if f = f.clean(); f.Head == "" || f.Relation == "" || f.Tail == "" {
			return nil, fmt.Errorf("fact %d, %s, has an empty name", i+1, f)
		}
		all.list.Add(f.Head, f.Relation, f.Tail)
	}
	return all, nil
}

// Header says whether a file's first row names its columns.
type Header = facts.Header

// The choices of [Header].
const (
	DetectHeader = facts.DetectHeader
	HasHeader    = facts.HasHeader
	NoHeader     = facts.NoHeader
)

// FileError is what is wrong with a file of facts, and where.
type FileError = facts.Error

// Layout settles what a file of facts leaves open. The zero value suits most files.
type Layout struct {
	Header  Header
	Columns []string // the head, relation and tail columns: three names, or numbers from 1
}

// ReadFacts reads files in the formats of docs/input.md, one after another. The path "-" is standard input.
func ReadFacts(paths ...string) (*Facts, error) { return Layout{}.ReadFacts(paths...) }

// ReadFacts reads files that have this layout.
func (l Layout) ReadFacts(paths ...string) (*Facts, error) {
	all := &Facts{}
	for i, path := range paths {
		part, err := readPath(path, "facts", l.read)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			all = part
			continue
		}
		for f := range part.All() {
			all.add(f)
		}
		all.labels, all.literals = append(all.labels, part.labels...), all.literals+part.literals
	}
	if len(paths) > 0 && all.Len() == 0 {
		return nil, onlyLiterals(strings.Join(paths, ", "))
	}
	return all, nil
}

func onlyLiterals(name string) error {
	return &FileError{
		File: name, Problem: ErrNoFacts.Error(),
		Advice: "every statement ends in a literal, and a fact links two IRIs; give labels beside a file of facts, or with --names",
	}
}

// ErrNoFacts matches the error for a file that holds none.
var ErrNoFacts = facts.ErrNoFacts

// Folder is the paths of a data set's three parts. Valid and Test are empty if it lacks them.
type Folder = facts.Folder

// ReadFolder finds the files in a folder that are called train, valid or dev, and test.
func ReadFolder(path string) (Folder, error) { return facts.ReadFolder(path) }

// readPath opens a path, or standard input for "-", for read. The contents are named for whoever gives a model instead.
func readPath[T any](path, contents string, read func(r io.Reader, name string) (T, error)) (none T, err error) {
	if path == "-" {
		return read(os.Stdin, "standard input")
	}
	if IsModel(path) {
		return none, &FileError{File: path, Problem: "this is a model", Advice: "give a file of " + contents + " here"}
	}
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }()
	return read(file, path)
}

// Read reads facts from r. The name is for messages.
func (l Layout) Read(r io.Reader, name string) (*Facts, error) {
	all, err := l.read(r, name)
	if err == nil && all.Len() == 0 {
		return nil, onlyLiterals(name)
	}
	return all, err
}

func (l Layout) read(r io.Reader, name string) (*Facts, error) {
	contents, err := facts.Read(r, name, facts.Options(l))
	if err != nil {
		return nil, err
	}
	return &Facts{contents.List, contents.Labels, contents.Literals}, nil
}

// Literals counts the statements of RDF that did not become facts: labels, and those with any other value.
func (f *Facts) Literals() (labels, others int) { return len(f.labels), f.literals }

// labelsOf is the labels of those ids that some names have, each one's best first. f may be nil.
func (f *Facts) labelsOf(ids ...*graph.Names) (names []Name) {
	for _, row := range facts.BestFirst(cmp.Or(f, &Facts{}).labels) {
		if slices.ContainsFunc(ids, func(ids *graph.Names) bool { return has(ids, row[0]) }) {
			names = append(names, Name{Entity: row[0], Name: row[1]})
		}
	}
	return names
}

// Len is the number of facts, counting repeats.
func (f *Facts) Len() int { return len(f.list.Facts) }

// All yields the facts in order.
func (f *Facts) All() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		names := f.vocabulary()
		for _, fact := range f.list.Facts {
			if !yield(names.spell(fact)) {
				return
			}
		}
	}
}

// Distinct is the list without its repeats.
func (f *Facts) Distinct() *Facts {
	distinct := *f
	distinct.list.Facts = graph.Distinct(f.list.Facts, f.list.Entities.Len())
	return &distinct
}

// vocabulary is the names so far. It does not point into f, and so does not keep the facts alive.
func (f *Facts) vocabulary() vocabulary {
	return vocabulary{new(f.list.Entities), new(f.list.Relations)}
}

// Stats counts what a list holds.
type Stats struct {
	Facts               int // distinct ones
	Entities, Relations int
	Repeats             int // rows that repeat an earlier one
}

// Stats counts the facts and their names.
func (f *Facts) Stats() Stats {
	distinct := graph.New(f.list.Entities.Len(), f.list.Facts).Len()
	return Stats{distinct, f.list.Entities.Len(), f.list.Relations.Len(), f.Len() - distinct}
}

// Save writes the facts as the extension says: .csv, .json, .jsonl, .parquet, .nt, .nq or .ttl, and otherwise as TSV.
// If that fails, a file already at path is untouched.
func (f *Facts) Save(path string) error {
	return store.WriteAtomically(path, func(w io.Writer) error {
		format := rows.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
		if format.IsRDF() || slices.Contains([]rows.Format{rows.CSV, rows.JSON, rows.JSONL, rows.Parquet}, format) {
			return rows.Write(w, format, []string{"head", "relation", "tail"}, f.rows)
		}
		return facts.Write(w, &f.list.Entities, &f.list.Relations, f.list.Facts)
	})
}

func (f *Facts) rows(yield func([]any) bool) {
	for fact := range f.All() {
		if !yield([]any{fact.Head, fact.Relation, fact.Tail}) {
			return
		}
	}
}
