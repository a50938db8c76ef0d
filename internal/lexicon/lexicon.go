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
	index   *index
	vectors *vectors
}

// header is what a lexicon's file holds besides arrays.
type header struct {
	Kind    string   `json:"kind"`
	Format  int      `json:"lexicon"`
	Sources []string `json:"sources"`
	Floats  int      `json:"floats"`
	Offset  float32  `json:"offset"`
}

const format = 1

// english is made by "lacuna lexicon build --dim 80". Every version stays in the history, so commit it rarely.
//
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
	x, v := &index{sources: h.Sources}, &vectors{floats: h.Floats, offset: h.Offset}
	err := cmp.Or(
		get(file, "lemmas.buckets", &x.buckets), get(file, "lemmas.records", &x.records), get(file, "synsets.ends", &x.ends),
		get(file, "vectors.numbers", &v.numbers), get(file, "vectors.scales", &v.scales), get(file, "vectors.relations", &v.relations),
		get(file, "phrases.weights", (*[]float32)(&v.composer)),
	)
	if err != nil {
		return nil, err
	}
	return &Lexicon{x, v}, nil
}

func get[T store.Element](file *store.File, name string, place *[]T) (err error) {
	*place, err = store.Get[T](file, name)
	return err
}

// Save writes the lexicon to a file.
func (l *Lexicon) Save(path string) error {
	x, v := l.index, l.vectors
	return store.Write(path, header{"lexicon", format, x.sources, v.floats, v.offset}, []store.Array{
		store.NewArray("lemmas.buckets", x.buckets), store.NewArray("lemmas.records", x.records), store.NewArray("synsets.ends", x.ends),
		store.NewArray("vectors.numbers", v.numbers), store.NewArray("vectors.scales", v.scales), store.NewArray("vectors.relations", v.relations),
		store.NewArray("phrases.weights", v.composer),
	})
}

// Search looks words up. A link is as likely as its two senses are usual.
func (l *Lexicon) Search() Knowledge { return searcher{l.index} }

// PlainSearch is Search with every link certain, however rare its senses.
func (l *Lexicon) PlainSearch() Knowledge { return plainSearcher{searcher{l.index}} }

// Embedding scores words by their vectors.
func (l *Lexicon) Embedding() Knowledge { return embedder{l} }

// Both is Search, and the embedding for the words that search cannot relate.
func (l *Lexicon) Both() Knowledge { return combined{l} }

// Composition is Embedding as if WordNet lacked the first word, which shows how well phrases are composed.
func (l *Lexicon) Composition() Knowledge { return composition{l} }
