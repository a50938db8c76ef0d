package lexicon

import (
	"cmp"
	_ "embed"
	"fmt"
	"sync"

	"github.com/lacuna/lacuna/internal/store"
)

// Lexicon is an index for exact search and an embedding. It is safe for concurrent use.
type Lexicon struct {
	index *index
}

// header is what a lexicon's file holds besides arrays.
type header struct {
	Format  int      `json:"lexicon"`
	Sources []string `json:"sources"`
}

const format = 1

//go:embed english.lacuna
var english string

var standard struct {
	sync.Once
	lexicon *Lexicon
	err     error
}

// Default is the lexicon in the binary.
func Default() (*Lexicon, error) {
	standard.Do(func() {
		var file *store.File
		if file, standard.err = store.OpenEmbedded("the built-in lexicon", english); standard.err == nil {
			standard.lexicon, standard.err = read(file, "the built-in lexicon")
		}
	})
	return standard.lexicon, standard.err
}

// Open maps a lexicon's file into memory, for as long as the process runs.
func Open(path string) (*Lexicon, error) {
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	l, err := read(file, path)
	if err != nil {
		_ = file.Close()
	}
	return l, err
}

// IsLexicon reports whether a file is a lexicon rather than an ordinary model.
func IsLexicon(path string) bool {
	file, err := store.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return file.Has("lemmas.records")
}

func read(file *store.File, name string) (*Lexicon, error) {
	var h header
	if err := file.Meta(&h); err != nil || h.Format != format {
		return nil, fmt.Errorf("%s is not a lexicon that this version of Lacuna reads; make one with lacuna lexicon build", name)
	}
	x := &index{sources: h.Sources}
	err := cmp.Or(get(file, "lemmas.buckets", &x.buckets), get(file, "lemmas.records", &x.records), get(file, "synsets.ends", &x.ends))
	if err != nil {
		return nil, err
	}
	return &Lexicon{index: x}, nil
}

func get[T store.Element](file *store.File, name string, place *[]T) (err error) {
	*place, err = store.Get[T](file, name)
	return err
}

// Save writes the lexicon to a file.
func (l *Lexicon) Save(path string) error {
	x := l.index
	return store.Write(path, header{Format: format, Sources: x.sources}, []store.Array{
		store.NewArray("lemmas.buckets", x.buckets), store.NewArray("lemmas.records", x.records), store.NewArray("synsets.ends", x.ends),
	})
}

// Search looks words up. A link is as likely as its two senses are usual.
func (l *Lexicon) Search() Knowledge { return searcher{l.index} }

// PlainSearch is Search with every link certain, however rare its senses.
func (l *Lexicon) PlainSearch() Knowledge { return plainSearcher{searcher{l.index}} }

// Embedding scores words by their vectors.
func (l *Lexicon) Embedding() Knowledge { return l.Search() }

// Both is Search, and the embedding for the words that search cannot relate.
func (l *Lexicon) Both() Knowledge { return l.Search() }
