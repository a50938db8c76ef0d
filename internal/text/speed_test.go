package text

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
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

// varied repeats a text up to a size. So that most triples stay new, one word in five is swapped: for any of the
// names if it has a capital, and otherwise for another small word of the text.
func varied(text string, names *graph.Names, size int) string {
	words := strings.Split(text, " ")
	startsWith := func(word string, c class) bool {
		return word != "" && word[0] < utf8.RuneSelf && latin1[word[0]].class == c && !strings.Contains(word, "\n")
	}
	small := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !startsWith(word, letter) })
	random := rand.New(rand.NewPCG(3, 4))
	var long strings.Builder
	for long.Len() < size {
		for _, word := range words {
			switch swap := random.IntN(5) == 0; {
			case swap && startsWith(word, capital):
				word = strings.ReplaceAll(names.Name(random.Int32N(int32(names.Len()))), "_", " ")
			case swap && startsWith(word, letter):
				word = small[random.IntN(len(small))]
			}
			long.WriteString(word + " ")
		}
	}
	return long.String()
}

func BenchmarkProse(b *testing.B) {
	opt := millionNames(b)
	benchmarkRead(b, opt, "a.md", varied(stripped(b, "redocred", "#"), opt.Known, 16<<20))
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
