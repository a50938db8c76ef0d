package text

import (
	"os"
	"slices"
	"strings"
	"testing"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/testenv"
)

func readData(t testing.TB, opt Options, parts ...string) *Corpus {
	t.Helper()
	r := NewReader(opt)
	if err := r.ReadPath(t.Context(), testenv.Data(t, append([]string{"text"}, parts...)...)); err != nil {
		t.Fatal(err)
	}
	return r.Corpus()
}

func openData(t testing.TB, parts ...string) *os.File {
	t.Helper()
	file, err := os.Open(testenv.Data(t, append([]string{"text"}, parts...)...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func readGraph(t testing.TB, parts ...string) *graph.List {
	t.Helper()
	list, err := facts.Read(openData(t, parts...), parts[len(parts)-1], facts.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &list.List
}

func TestPublicCorpora(t *testing.T) {
	for _, c := range []struct {
		folder, file                            string
		documents, sentences, mentions, triples int
	}{
		{"redocred", "corpus.jsonl.gz", 1000, 8076, 20741, 32065},
		{"redocred", "original", 1000, 8076, 20741, 32065},
		{"webnlg", "corpus.jsonl.gz", 25268, 35442, 111656, 96400},
		{"linked-wikitext-2-sample", "current-format.jsonl", 3, 6, 19, 42},
		{"linked-wikitext-2-sample", "early-format.jsonl.gz", 4, 295, 595, 624},
	} {
		got := readData(t, Options{}, c.folder, c.file)
		t.Logf("%s/%s: %d triples, %+v", c.folder, c.file, len(got.Triples), got.Stats)
		near := func(got, want int) bool { return 100*max(got-want, want-got) <= want }
		if s := got.Stats; s.Documents != c.documents || s.Sentences != c.sentences || !near(s.Mentions, c.mentions) || !near(len(got.Triples), c.triples) {
			t.Errorf("got %d triples and %+v, want about %+v", len(got.Triples), s, c)
		}
	}
}

func TestDocREDLabelsGiveTheGraph(t *testing.T) {
	distinct := func(list *graph.List) []string {
		rows := factRows(list)
		slices.Sort(rows)
		return slices.Compact(rows)
	}
	got, want := distinct(&readData(t, Options{}, "redocred", "original").Facts), distinct(readGraph(t, "redocred", "kg.tsv.gz"))
	if precision, recall := overlap(got, want); min(precision, recall) < 0.99 {
		t.Errorf("the labels give the graph with a precision of %v and a recall of %v", precision, recall)
	}
}

// stripped is an annotated corpus as text: each document's tokens joined by spaces, after a line such as a heading.
func stripped(t testing.TB, folder, before string) string {
	t.Helper()
	src, problem := facts.NewSource(openData(t, folder, "corpus.jsonl.gz"))
	if problem != nil {
		t.Fatal(problem)
	}
	var text strings.Builder
	for decoder := jsontext.NewDecoder(&jsonInput{src: src}); decoder.PeekKind() != 0; {
		var d document
		if err := json.UnmarshalDecode(decoder, &d); err != nil {
			t.Fatal(err)
		}
		words := slices.DeleteFunc(d.Tokens[0], func(word string) bool { return word == startMarker || word == endMarker })
		text.WriteString(before + "\n" + strings.Join(words, " ") + "\n")
	}
	return text.String()
}

// overlap is precision and recall, with repeats counted.
func overlap[T comparable](got, want []T) (precision, recall float64) {
	left, right := map[T]int{}, 0
	for _, item := range want {
		left[item]++
	}
	for _, item := range got {
		if left[item]--; left[item] >= 0 {
			right++
		}
	}
	return float64(right) / float64(len(got)), float64(right) / float64(len(want))
}

func TestLinkingAgreesWithAnnotations(t *testing.T) {
	for _, c := range []struct {
		folder, graph, before string
		precision, recall     float64
	}{
		{"redocred", "train.tsv.gz", "#", 0.88, 0.88},
		{"redocred", "train.tsv.gz", "", 0.88, 0.88}, // all one document
		{"webnlg", "train.tsv", "#", 0.88, 0.74},
	} {
		known := &readGraph(t, c.folder, c.graph).Entities
		gold := readData(t, Options{}, c.folder, "corpus.jsonl.gz")
		linked := mustRead(t, Options{Known: known}, "corpus.md", stripped(t, c.folder, c.before))
		if c.before == "" {
			for i, m := range linked.Mentions {
				linked.Mentions[i].Document = m.Line / 2
			}
		}
		type place struct {
			entity   string
			document int32
		}
		places := func(c *Corpus) (all []place) {
			for _, m := range c.Mentions {
				if name := c.Entities.Name(m.Entity); has(known, name) {
					all = append(all, place{name, m.Document})
				}
			}
			return all
		}
		triples := func(c *Corpus) []string {
			amongKnown := slices.DeleteFunc(slices.Clone(c.Triples), func(f graph.Fact) bool {
				return !has(known, c.Entities.Name(f.Head)) || !has(known, c.Entities.Name(f.Tail))
			})
			return factRows(&graph.List{Entities: c.Entities, Relations: c.Phrases, Facts: amongKnown})
		}
		precision, recall := overlap(places(linked), places(gold))
		triplePrecision, tripleRecall := overlap(triples(linked), triples(gold))
		t.Logf("%s: mentions %.3f precision, %.3f recall; triples %.3f, %.3f; %+v", c.folder, precision, recall, triplePrecision, tripleRecall, linked.Stats)
		if precision < c.precision || recall < c.recall {
			t.Errorf("%s: want a precision of %v and a recall of %v", c.folder, c.precision, c.recall)
		}
	}
}

func has(names *graph.Names, name string) bool {
	_, ok := names.ID(name)
	return ok
}
