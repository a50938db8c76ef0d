package text

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func knowing(names ...string) Options {
	known := new(graph.Names)
	for _, name := range names {
		known.Add(name)
	}
	return Options{Known: known}
}

func mustRead(t failer, opt Options, name, text string) *Corpus {
	t.Helper()
	r := NewReader(opt)
	if err := r.Read(context.Background(), strings.NewReader(text), name); err != nil {
		t.Fatal(err)
	}
	return r.Corpus()
}

func factRows(list *graph.List) (rows []string) {
	for _, f := range list.Facts {
		rows = append(rows, list.Entities.Name(f.Head)+"|"+list.Relations.Name(f.Relation)+"|"+list.Entities.Name(f.Tail))
	}
	return rows
}

func tripleRows(c *Corpus) []string {
	return factRows(&graph.List{Entities: c.Entities, Relations: c.Phrases, Facts: c.Triples})
}

func mentioned(c *Corpus) (names []string) {
	for _, m := range c.Mentions {
		names = append(names, c.Entities.Name(m.Entity))
	}
	return names
}

func wantSame[T comparable](t failer, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%.300q:\n got %#v\nwant %#v", what, got, want)
	}
}

const (
	wikiText = `{"title": "Seine", "tokens": ["@@START@@", "Paris", "is", "in", "France", ".", "@@END@@", "Lyon", "too", "@@END@@"], "annotations": [` +
		`{"id": "France", "span": [4, 5], "relation": ["P17", "R:P36", "@@REFLEXIVE@@"], "parent_id": ["Paris", "Paris", "France"]}, ` +
		`{"id": "Paris", "span": [1, 2], "relation": ["@@NEW@@"], "parent_id": ["Paris"]}]}`
	earlyWikiText = `{"tokens": [["Hello", "."], ["Paris", "is", "in", "France"]], "nel": [], "annotations": [{"id": "Paris", "span": [2, 3]}, {"id": "France", "span": [5, 6]}]}`
	docRED        = `{"title": "Seine", "sents": [["Paris", "is", "in", "France"], ["In", "1900", "the", "French", "Republic"]], "vertexSet": [
		[{"name": "Paris", "sent_id": 0, "pos": [0, 1], "type": "LOC"}],
		[{"name": "France", "sent_id": 0, "pos": [3, 4], "type": "LOC"}, {"name": "the French Republic", "sent_id": 1, "pos": [2, 5], "type": "LOC"}],
		[{"name": "1900", "sent_id": 1, "pos": [1, 2], "type": "TIME"}]],
		"labels": [{"h": 0, "t": 1, "r": "P17"}, {"h": 0, "t": 2, "r": "P571"}]}`
)

var sameTriple = map[string]string{
	"a.jsonl":    wikiText + "\n\n" + wikiText + "\n",
	"early.json": earlyWikiText,
	"array.json": "[\n" + docRED + ",\n" + docRED + "\n]\n",
	"lines.json": docRED + "\n" + docRED,
	"a.tsv":      "Paris\tIs in\tFrance\nParis\tis\tParis\n",
	"a.csv":      "tail,count,Phrase,head\nFrance,3,is in,Paris\n",
	"a.txt":      "Paris is\nin France.\n",
	"a.md":       "# Notes\n\n[Paris](paris.md) is *in* France.\n",
}

func TestFormatsAndEncodings(t *testing.T) {
	encodings := map[string]func(string) string{
		"plain": func(s string) string { return s },
		"CRLF":  func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":    func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"gzip": func(s string) string {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = io.WriteString(w, s)
			_ = w.Close()
			return packed.String()
		},
	}
	for file, text := range sameTriple {
		for encoding, encode := range encodings {
			for _, name := range []string{file, file + ".gz", "stdin"} {
				c := mustRead(t, knowing("Paris", "France"), name, encode(text))
				wantSame(t, file+" in "+encoding+" as "+name, tripleRows(c), []string{"Paris|is in|France"})
			}
		}
	}
}

func TestAnnotations(t *testing.T) {
	c := mustRead(t, Options{}, "a.jsonl", "\n"+wikiText+"\n"+wikiText)
	wantSame(t, "facts", factRows(&c.Facts)[:2], []string{"Paris|P17|France", "France|P36|Paris"})
	wantSame(t, "counts", c.Counts, []int32{2})
	wantSame(t, "mentions", c.Mentions, []Mention{{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 1, 2}, {1, 1, 1, 2}})
	wantSame(t, "quotes", quotes(c), []string{"a.jsonl:2 (Seine): Paris is in France ."})

	wantSame(t, "DocRED", factRows(&mustRead(t, Options{}, "a.json", docRED).Facts), []string{"Paris|P17|French_Republic"})
	aliased := Options{Aliases: []Alias{{"Q142", "france"}}}
	wantSame(t, "DocRED with an alias", tripleRows(mustRead(t, aliased, "a.json", docRED)), []string{"Paris|is in|Q142"})

	overlapping := `{"tokens": ["Bank", "of", "Italy", "Rome"], "annotations": [{"id": "B", "span": [0, 3]}, {"id": "I", "span": [2, 3]}, {"id": "R", "span": [3, 4]}]}`
	wantSame(t, "overlap", tripleRows(mustRead(t, Options{}, "a.json", overlapping)), []string{"B||R", "I||R"})
}

func quotes(c *Corpus) (all []string) {
	for i := range c.Triples {
		sentence, source := c.Quotes.Of(i)
		all = append(all, source+": "+sentence)
	}
	return all
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
		says       string
	}{
		{"a.txt", "", 0, "no text"},
		{"a.json", " \n", 0, "no text"},
		{"stdin", "[]", 0, "no text"},
		{"a.md", "```\ncode\n```\n", 0, "no text"},
		{"a.txt", "fine\ncaf\xe9\n", 2, "UTF-8"},
		{"a.txt", "fine\n\x00\x01", 2, "binary"},
		{"a.txt", "\x89LACUNA\n\x00", 0, "a model, not text; give plain text"},
		{"a.pdf", "%PDF-1.4\n\xe2\xe3", 0, "PDF"},
		{"a.txt", wikiText + "\n" + wikiText[:60], 2, "cut short"},
		{"stdin", "[" + docRED + ",", 5, "cut short"},
		{"stdin", wikiText + "\n{'tokens': []}", 2, "broken"},
		{"stdin", "{tokens: []}", 1, "broken"},
		{"a.json", "Paris is in France.", 1, "broken"},
		{"a.json", wikiText + "\n]", 2, "broken"},
		{"a.json", strings.Replace(docRED, `"TIME"`, "TIME", 1), 4, "starts on line 1"},
		{"stdin", `{"text": "Paris is in France."}`, 1, "known layout"},
		{"stdin", `["Paris is in France.", "Lyon too."]`, 1, "known layout"},
		{"a.json", `{"tokens": ["a", 1], "annotations": []}`, 1, "/tokens/1"},
		{"a.json", wikiText + "\n" + strings.Replace(wikiText, "[4, 5]", "[4, 11]", 1), 2, `in "Seine", the span [4 11] of "France"`},
		{"a.json", strings.Replace(wikiText, "[4, 5]", "[4]", 1), 1, "span [4]"},
		{"a.json", strings.Replace(wikiText, `"id": "Paris"`, `"id": " "`, 1), 1, `no "id"`},
		{"a.json", strings.Replace(wikiText, `["Paris"]`, `[]`, 1), 1, "differ in length"},
		{"a.json", "[" + docRED + ",\n" + strings.Replace(docRED, `"sent_id": 1`, `"sent_id": 2`, 1) + "]", 6, "sentence 2"},
		{"a.json", strings.Replace(docRED, `[2, 5]`, `[2, 6]`, 1), 1, "span [2 6]"},
		{"a.json", strings.Replace(docRED, `"t": 2`, `"t": 3`, 1), 1, "label"},
		{"a.tsv", "head\tphrase\ttail\na\tb\n", 2, "2 cells"},
		{"a.tsv", "a\tb\tc\td\n", 1, "head, phrase, tail"},
		{"a.csv", "id,title,text\n1,Paris,Paris is in France\n", 1, "plain text"},
	} {
		err := NewReader(Options{}).Read(t.Context(), strings.NewReader(c.text), c.name)
		if e, ok := errors.AsType[*facts.Error](err); !ok || e.File != c.name || e.Line != c.line || !strings.Contains(e.Error(), c.says) {
			t.Errorf("%.60q: got %v, want line %d and %q", c.text, err, c.line, c.says)
		}
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"b.txt": "B and C.", "a/deep/z.MD": "A and B.", "c/README": "C and D.", "empty.txt": "",
		".hidden.txt": "A or D.", ".git/config": "A or D.", "photo.png": "A or D.", "program": "\x7fELF\x00",
	} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	r := NewReader(knowing("B", "C", "D"))
	if err := r.ReadPath(t.Context(), folder); err != nil {
		t.Fatal(err)
	}
	c := r.Corpus()
	wantSame(t, "mentions", c.Mentions, []Mention{{0, 0, 0, 0}, {0, 1, 1, 1}, {1, 1, 1, 1}, {1, 2, 2, 2}, {2, 2, 2, 2}})
	wantSame(t, "stats", []Stats{c.Stats}, []Stats{{Files: 4, SkippedFiles: 4, Documents: 3, Bytes: 24, Sentences: 3, PairedSentences: 2, Mentions: 5}})
	if err := r.ReadPath(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "no text") {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := NewReader(Options{}).Read(ctx, strings.NewReader("Some text."), "a.txt"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTriplesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]byte{'\t', ','}).Draw(t, "delimiter")
		file, want := facts.AppendHeader(nil, delimiter, []string{"head", "phrase", "tail"}), []string{}
		for i, text := range rapid.SliceOfN(awkwardText, 1, 5).Draw(t, "phrases") {
			cells := []string{fmt.Sprint("Head ", i), Phrase(text), `12" single`}
			want = append(want, strings.Join(cells, "|"))
			if delimiter == ',' {
				cells[1] = facts.GuardFormula(cells[1])
			}
			file = facts.AppendRow(file, delimiter, cells)
		}
		wantSame(t, string(file), tripleRows(mustRead(t, Options{}, "stdin", string(file))), want)
	})
}

func TestLimits(t *testing.T) {
	var names []string
	for i := range 10_000 {
		names = append(names, fmt.Sprint("E", i))
	}
	c := mustRead(t, knowing(names...), "a.txt", strings.Join(names, ", ")+".")
	if s := c.Stats; s.Mentions != len(names) || len(c.Triples) != len(names)-s.Sentences || s.CutSentences != 1 || s.DroppedPairs == 0 {
		t.Errorf("a long list gave %d triples and %+v", len(c.Triples), s)
	}

	far := "E1 " + strings.Repeat("and ", maxPhraseTokens) + "E2 E3."
	if c = mustRead(t, knowing(names...), "a.txt", far); len(c.Triples) != 2 || c.Stats.DroppedPairs != 1 {
		t.Errorf("far mentions gave %d triples and %+v", len(c.Triples), c.Stats)
	}

	huge := io.MultiReader(strings.NewReader(wikiText+"\n"+`{"title": "`), strings.NewReader(strings.Repeat("x", 2*maxDocumentBytes)))
	if err := NewReader(Options{}).Read(t.Context(), huge, "a.json"); err == nil || !strings.Contains(err.Error(), "a.json:2: the document is longer") {
		t.Errorf("a huge document gave %v", err)
	}
}

func TestLongParagraphsLoseNothing(t *testing.T) {
	const repeats = 30_000
	for _, unit := range []string{"St. Louis is far from **Zürich**. ", "St. Louis is far\r\nfrom Zürich.\r\n", "St. Louis Zürich "} {
		c := mustRead(t, knowing("St._Louis", "Zürich", "Oslo"), "a.md", strings.Repeat(unit, repeats)+"\n\nOslo or Zürich")
		_, source := c.Quotes.Of(len(c.Triples) - 1)
		line := repeats*strings.Count(unit, "\n") + 3
		if c.Stats.Mentions != 2*repeats+2 || len(c.Triples) > 3 || source != fmt.Sprint("a.md:", line) {
			t.Errorf("%q: got %q, the last at %s, and %+v", unit, tripleRows(c), source, c.Stats)
		}
	}
}

func FuzzRead(f *testing.F) {
	for name, text := range sameTriple {
		f.Add(filepath.Ext(name), text)
	}
	f.Add(".md", markdownSample)
	opt := knowing("Paris", "France", "St._Louis", "東京", "It", "a_b_(c)")
	f.Fuzz(func(t *testing.T, ext, text string) {
		if once := Phrase(text); Phrase(once) != once {
			t.Errorf("the phrase %q becomes %q", once, Phrase(once))
		}
		r := NewReader(opt)
		if err := r.Read(t.Context(), strings.NewReader(text), "a"+ext); err != nil {
			if _, ok := errors.AsType[*facts.Error](err); !ok {
				t.Errorf("got a %T", err)
			}
			return
		}
		c := r.Corpus()
		for i, triple := range c.Triples {
			phrase := c.Phrases.Name(triple.Relation)
			if _, source := c.Quotes.Of(i); triple.Head == triple.Tail || Phrase(phrase) != phrase || c.Counts[i] < 1 || !strings.HasPrefix(source, "a") {
				t.Errorf("bad triple %q from %q", tripleRows(c)[i], source)
			}
		}
	})
}
