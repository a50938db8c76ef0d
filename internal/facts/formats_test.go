package facts

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna/lacuna/internal/testenv"
)

func parquetOf[T any](rows ...T) string {
	var file strings.Builder
	if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(1500)); err != nil {
		panic(err)
	}
	return file.String()
}

type edge struct {
	Weight float64 `parquet:"weight"`
	Target string  `parquet:"target,dict"`
	Source string  `parquet:"source"`
	Type   *string `parquet:"type"`
}

// eachFormat is the same facts in each format.
func eachFormat() map[string]string {
	return map[string]string{
		"N-Triples":   "# a remark\n<x:a> <x:r> <x:b> .\n<x:b> <x:r> <urn:lacuna:C%20d> .",
		"with tabs":   "<x:a>\t<x:r>\t<x:b>\t.\n<x:b>\t<x:r>\t<urn:lacuna:C%20d>\t.\n",
		"N-Quads":     "<x:a> <x:r> <x:b> <x:g> .\r\n<x:b> <x:r> <urn:lacuna:C%20d> .\r\n",
		"Turtle":      "prefix : <x:>\n:a :r :b; :size 3 .\n:b :r <urn:lacuna:C%20d> .",
		"JSON lines":  `{"o": "x:b", "p": "x:r", "s": "x:a", "n": [{}]}` + "\n\n" + `{"s": " x:b", "p": "x:r", "o": "C\u0020d"}`,
		"JSON array":  "[\n\t{\n\t\"head\": \"x:a\", \"relation\": \"x:r\", \"tail\": \"x:b\"},\n" + `{"head":"x:b","relation":"x:r","tail":"C d"}]`,
		"JSON arrays": `["x:a", "x:r", "x:b"]` + "\n" + `["x:b", "x:r", "C d"]`,
		"JSON header": `[["to", "from", "type"], ["x:b", "x:a", "x:r"], ["C d", "x:b", "x:r"]]`,
		"Parquet":     parquetOf(edge{0.5, "x:b", "x:a", new("x:r")}, edge{1, "C d", "x:b", new("x:r")}),
	}
}

func TestFormatsAreKnownByTheirContents(t *testing.T) {
	want := triples{{"x:a", "x:r", "x:b"}, {"x:b", "x:r", "C d"}}
	for name, text := range eachFormat() {
		t.Run(name, func(t *testing.T) {
			wantFacts(t, "facts.csv", text, Options{}, want)
			wantFacts(t, "standard input", gzipped(text), Options{}, want)
			if name != "Parquet" {
				wantFacts(t, "", utf16(unicode.LittleEndian, unicode.UseBOM, text), Options{}, want)
			}
		})
	}
}

func TestTablesThatLookLikeOtherFormats(t *testing.T) {
	for _, first := range [][3]string{{"<a>", "<r>", "<b>"}, {"@base", "follows", "@prefix"}, {"PAR1", "r", "b"}, {`{"a":1}`, "r", "b"}, {"[1,2]", "r", "b"}, {"(19255)_1994_VK8", "r", "b"}} {
		row := strings.Join(first[:], "\t") + "\n"
		wantFacts(t, "", row+row+row, Options{}, triples{first, first, first})
	}
}

func TestColumnsOfRecords(t *testing.T) {
	type numbered struct {
		Drug    int32   `parquet:"drug"`
		Disease uint64  `parquet:"disease"`
		Effect  float64 `parquet:"effect"`
		True    bool    `parquet:"true"`
	}
	for _, text := range []string{
		parquetOf(numbered{-7, 1<<64 - 1, 3, true}), `{"drug": -7, "disease": 18446744073709551615, "effect": 3, "true": true}`,
	} {
		for _, columns := range [][]string{{"Drug", "effect", "disease"}, {"1", "3", "2"}} {
			wantFacts(t, "", text, Options{Columns: columns}, triples{{"-7", "3", "18446744073709551615"}})
			if _, truths, err := ReadJudged(strings.NewReader(text), "", Options{Columns: columns}); err != nil || !slices.Equal(truths, []bool{true}) {
				t.Errorf("got %v and %v", truths, err)
			}
		}
		wantError(t, strings.NewReader(text), Options{}, strings.Count(text[:1], "{"), "4 columns", "--columns")
	}
}

func TestMistakesInOtherFormats(t *testing.T) {
	const row, statement = `{"h":"a","r":"b","t":"c"}` + "\n", "<x:a> <x:b> <x:c> .\r\n"
	edges := slices.Repeat([]edge{{1, "b", "a", new("r")}}, 4000)
	edges[3210].Type = nil
	type dated struct {
		Head, Relation string
		Tail           int32 `parquet:",date"`
	}
	for _, m := range []struct {
		text  string
		line  int
		words string
	}{
		{row + `{"h":"a","r":null,"t":"c"}`, 2, `the relation ("r") is null`},
		{row + `{"h":"a","r":"b"}`, 2, `the tail ("t") is missing`},
		{row + `{"h":"","r":"b","t":"c"}`, 2, "is empty"},
		{row + `{"h":["a"],"r":"b","t":"c"}`, 2, "a list"},
		{row + `{"h":"a","r":"b","t":"c"`, 2, "not closed"},
		{row + `{"h":"a","r":NaN,"t":"c"}`, 2, "not JSON"},
		{row + "a,b,c", 2, "not a row of JSON"},
		{"[" + row, 2, "the array is not closed"},
		{`{"@context": {}, "@id": "a", "b": "c"}`, 1, "JSON-LD"},
		{parquetOf(edges...), 0, `in row 3211, the relation ("type") is null`},
		{parquetOf(edges...)[:300], 0, "whole and undamaged"},
		{parquetOf[edge](), 0, "no facts"},
		{parquetOf(dated{"a", "b", 1}), 0, "neither text nor a whole number"},
		{strings.Repeat(statement, 200_000) + "<x:a> <x:b> c .", 200_001, "expected an object"},
		{"@prefix a: <x:> .", 0, "no facts"},
	} {
		wantError(t, strings.NewReader(m.text), Options{}, m.line, m.words)
	}
}

func TestLabelsAndLiterals(t *testing.T) {
	got := must(Read(strings.NewReader(`
		@prefix : <x:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
		:a skos:prefLabel "Wien"@de ; skos:altLabel "Vindobona" ; <https://schema.org/name> "Vienna"@en-GB ; :in :b ;
			:area 414.8 ; :shape "`+strings.Repeat("1 ", 2<<20)+"\x00\" ."), "", Options{}))
	want := [][2]string{{"x:a", "Vienna"}, {"x:a", "Vindobona"}, {"x:a", "Wien"}}
	if names := BestFirst(got.Labels); !slices.Equal(names, want) || got.Literals != 2 || got.Entities.Len() != 2 {
		t.Errorf("got %v, %d other literals and %d entities", names, got.Literals, got.Entities.Len())
	}
}

func TestBlankNodesBelongToTheirFile(t *testing.T) {
	node := func(text string) string {
		got := must(Read(strings.NewReader(text), "", Options{}))
		if got.Entities.Len() != 2 || got.Labels[0].ID != got.Entities.Name(0) {
			t.Errorf("%s gives %v and %v", text, triplesOf(got), got.Labels)
		}
		return got.Entities.Name(0)
	}
	const text = "_:b a <x:Person> .\n_:b <http://schema.org/name> %q ."
	ann := fmt.Sprintf(text, "Ann")
	if a, again, other := node(ann), node("#\r\n"+ann), node(fmt.Sprintf(text, "Bo")); a != again || a == other {
		t.Errorf("the names are %s, %s and, in another file, %s", a, again, other)
	}
}

func TestW3CFilesAreRead(t *testing.T) {
	for _, path := range must(filepath.Glob(filepath.Join(testenv.Data(t, "rdf", "w3c-tests"), "*", "*"))) {
		text := must(os.ReadFile(path))
		named, err := Read(bytes.NewReader(text), path, Options{})
		if errors.Is(err, ErrNoFacts) {
			continue
		}
		if piped, other := Read(bytes.NewReader(text), "", Options{}); err != nil || other != nil || !slices.Equal(triplesOf(named), triplesOf(piped)) {
			t.Errorf("%s gives %v, and without its name %v", path, err, other)
		}
	}
}

func FuzzOtherFormats(f *testing.F) {
	for name, text := range eachFormat() {
		if name != "Parquet" {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Read(strings.NewReader(text), "", Options{})
		if err != nil {
			return
		}
		for _, fact := range triplesOf(got) {
			if slices.ContainsFunc(fact[:], func(name string) bool { return name == "" || strings.Contains(name, "\x00") }) {
				t.Errorf("got the fact %q", fact)
			}
		}
	})
}

func TestDamagedParquetIsAnErrorAtWorst(t *testing.T) {
	file, refused := []byte(eachFormat()["Parquet"]), 0
	for i := range file {
		damaged := slices.Clone(file)
		damaged[i] ^= 0x55
		if _, err := Read(bytes.NewReader(damaged), "", Options{}); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func BenchmarkFormats(b *testing.B) {
	statements := uncompressed(testenv.Data(b, "rdf", "dbpedia-music", "music.nt.gz"))
	var tsv, jsonl bytes.Buffer
	var edges []edge
	for _, f := range triplesOf(must(Read(bytes.NewReader(statements), "", Options{}))) {
		fmt.Fprintf(&tsv, "%s\t%s\t%s\n", f[0], f[1], f[2])
		fmt.Fprintf(&jsonl, `{"head":%q,"relation":%q,"tail":%q}`+"\n", f[0], f[1], f[2])
		edges = append(edges, edge{Source: f[0], Type: &f[1], Target: f[2]})
	}
	for i, text := range [][]byte{tsv.Bytes(), statements, jsonl.Bytes(), []byte(parquetOf(edges...))} {
		b.Run([]string{"tsv", "nt", "jsonl", "parquet"}[i], func(b *testing.B) {
			facts := 0
			for b.Loop() {
				facts += len(must(Read(bytes.NewReader(text), "", Options{})).Facts)
			}
			b.ReportMetric(float64(facts)/b.Elapsed().Seconds(), "facts/s")
		})
	}
}
