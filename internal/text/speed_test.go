package text

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/facts"
)

// millionNames adds made-up names to those of Re-DocRED. They use its capitalised words, so that text often starts one.
func millionNames(b *testing.B) Options {
	known := &readGraph(b, "redocred", "train.tsv.gz").Entities
	var words []string
	for id := range int32(known.Len()) {
		words = append(words, strings.Split(known.Name(id), "_")...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < 2 || capitalsOf(word) != 1 })
	random := rand.New(rand.NewPCG(1, 2))
	for known.Len() < 1_000_000 {
		name := words[random.IntN(len(words))]
		for range 1 + random.IntN(2) {
			name += "_" + words[random.IntN(len(words))]
		}
		known.Add(name)
	}
	return Options{Known: known}
}

func BenchmarkIndex(b *testing.B) {
	opt := millionNames(b)
	for b.Loop() {
		newIndex(opt)
	}
}

// benchmarkRead starts each round with an empty corpus, so that every triple is new.
func benchmarkRead(b *testing.B, opt Options, name, text string) {
	x := NewReader(opt).linker().index
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		r := new(Reader)
		l := newLinker(x, r.Corpus())
		r.linker = func() *linker { return l }
		if err := r.Read(b.Context(), strings.NewReader(text), name); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(r.Corpus().Triples)), "triples")
	}
}

func BenchmarkProse(b *testing.B) {
	benchmarkRead(b, millionNames(b), "a.md", stripped(b, "redocred", "#"))
}

func BenchmarkJSON(b *testing.B) {
	for _, file := range []string{"corpus.jsonl.gz", "original/dev_revised.json.gz"} {
		b.Run(file, func(b *testing.B) {
			src, problem := facts.NewSource(openData(b, "redocred", file))
			if problem != nil {
				b.Fatal(problem)
			}
			text, err := io.ReadAll(&jsonInput{src: src})
			if err != nil {
				b.Fatal(err)
			}
			benchmarkRead(b, Options{}, file, string(text))
		})
	}
}
