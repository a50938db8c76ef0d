package rdf

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/testenv"
)

// lines is a source that gives its text whole, or a line at a time.
type lines struct {
	text, last string
	before     int
	single     bool
}

func (l *lines) Lines() (string, error) {
	l.before += strings.Count(l.last, "\n")
	size := len(l.text)
	if i := strings.IndexByte(l.text, '\n'); l.single && i >= 0 {
		size = i + 1
	}
	l.last, l.text = l.text[:size], l.text[size:]
	return l.last, nil
}

func (l *lines) LineOf(offset int) int { return 1 + l.before + strings.Count(l.last[:offset], "\n") }

func parse(source *lines, base string) (all [][3]Term, err error) {
	err = Parse(source, base, func(s Term, p string, o Term) { all = append(all, [3]Term{s, {Value: p}, o}) })
	return all, err
}

// canonical spells a graph with each blank node named after its surroundings.
func canonical(triples [][3]Term) []string {
	colours := map[Term]uint64{}
	spell := func(t Term) string {
		if t.Kind == Blank {
			return fmt.Sprint("_:", colours[t])
		}
		return fmt.Sprintf("%d %q %q %q", t.Kind, t.Value, t.Language, t.Datatype)
	}
	var spelled []string
	for range len(triples) + 2 {
		next := map[Term]uint64{}
		spelled = spelled[:0]
		for _, t := range triples {
			line := spell(t[0]) + spell(t[1]) + spell(t[2])
			spelled = append(spelled, line)
			for place, term := range t {
				h := fnv.New64a()
				_, _ = fmt.Fprint(h, place, line)
				next[term] += h.Sum64()
			}
		}
		colours = next
	}
	slices.Sort(spelled)
	return spelled
}

func TestW3C(t *testing.T) {
	folder := testenv.Data(t, "rdf", "w3c-tests")
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	tests := 0
	for row := range strings.Lines(read("index.tsv")) {
		tests++
		cells := strings.Fields(row)
		base := "https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-turtle/" + filepath.Base(cells[1])
		got, err := parse(&lines{text: read(cells[1]), single: true}, base)
		if err != nil {
			t.Errorf("%s: %v", cells[1], err)
		}
		if cells[2] == "-" {
			continue
		}
		want, err := parse(&lines{text: read(cells[2])}, "")
		if err != nil || len(want) == 0 || !slices.Equal(canonical(got), canonical(want)) {
			t.Errorf("%s gives %v, want %v (error: %v)", cells[1], got, want, err)
		}
	}
	if tests != 260 {
		t.Errorf("found %d tests, want 260", tests)
	}
}

// The W3C's expected graphs go through this parser too, so its escapes need a check of their own.
func TestTerms(t *testing.T) {
	for text, want := range map[string]Term{
		`"a\tb\b\n\r\f\"\'\\"`:     {Kind: Literal, Value: "a\tb\b\n\r\f\"'\\"},
		`'\u00e9\U0001F600'@fr-CA`: {Kind: Literal, Value: "é😀", Language: "fr-CA"},
		`"\uD83D\uDE00"^^<t>`:      {Kind: Literal, Value: "😀", Datatype: "t"},
		"'''a\n''b'''":             {Kind: Literal, Value: "a\n''b"},
		`<x:caf\u00E9%20>`:         {Value: "x:café%20"},
		`<o> <graph>`:              {Value: "o"},
		`_:a.b _:graph`:            {Kind: Blank, Value: "a.b"},
		`-1.e3`:                    {Kind: Literal, Value: "-1.e3", Datatype: schemaSpace + "double"},
	} {
		if got, err := parse(&lines{text: "<s> <p> " + text + ".", single: true}, ""); err != nil || len(got) != 1 || got[0][2] != want {
			t.Errorf("%s gives %v and %v, want %v", text, got, err, want)
		}
	}
}

var mistakes = []struct {
	text    string
	line    int
	problem string
}{
	{"<a> <b> <c> .\n<a> <b> <c>\n<a> <b> <d> .", 3, `expected a "."`},
	{"<a> <b> <c>", 1, "the end of the file"},
	{"<a> <b> .", 1, "expected an object"},
	{"\"a\" <b> <c> .", 1, "expected a subject"},
	{"<a> _:b <c> .", 1, "expected a predicate"},
	{"<a> <b> <c> <d> <e> .", 1, `expected a "."`},
	{"@prefix : <x:> .\n:a :b <c> <d> .", 2, `expected a "."`},
	{"<a> <b> <c>, <d> <e> .", 1, `expected a "."`},
	{"\n<a> ex:b <c> .", 2, `"ex:" is not declared`},
	{"<a b> <c> <d> .", 1, "an IRI has ' '"},
	{`<a\u0020b> <c> <d> .`, 1, "an IRI has ' '"},
	{"<a\n> <c> <d> .", 1, "not closed"},
	{`<a> <b> "\q" .`, 1, "escape"},
	{`<a> <b> "\uD800" .`, 1, "escape"},
	{"<a> <b> \"c\n\" .", 1, "not closed on its line"},
	{"\n<a> <b> '''c\n\n", 2, "not closed"},
	{"<a> <b> \"c\"@1 .", 1, "a language"},
	{"<< <a> <b> <c> >> <d> <e> .", 1, "expected an IRI"},
	{"[] .", 1, "expected a predicate"},
	{"PREFIX : <x:> .", 1, "expected a subject"},
	{"<a> <b> " + strings.Repeat("(", 2000), 1, "nested"},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		_, err := parse(&lines{text: m.text, single: true}, "")
		if e, ok := errors.AsType[*Error](err); !ok || e.Line != m.line || !strings.Contains(e.Problem, m.problem) || e.Advice == "" {
			t.Errorf("%.40q gives %v, want %q on line %d", m.text, err, m.problem, m.line)
		}
	}
}

// FuzzParse checks that nothing panics, and that the size of the pieces changes nothing.
func FuzzParse(f *testing.F) {
	for _, m := range mistakes[:len(mistakes)-1] {
		f.Add(m.text)
	}
	f.Add("<a> <b>\x80\xff")
	f.Add("@base <//h/a/../b?q#f> . PREFIX e: <../c> [ a e:x\\.%41.b ; e: (1 .5e-1 true [] \"\"\"\n\"x\"\"\"@en) ;] . # c\r_:b <> 'x'^^e:t .")
	f.Fuzz(func(t *testing.T, text string) {
		Starts(text)
		if !utf8.ValidString(text) {
			return
		}
		whole, err := parse(&lines{text: text}, "http://a/b/c")
		pieces, other := parse(&lines{text: text, single: true}, "http://a/b/c")
		if !slices.Equal(whole, pieces) || fmt.Sprint(err) != fmt.Sprint(other) {
			t.Errorf("whole it gives %v and %v; by lines, %v and %v", whole, err, pieces, other)
		}
	})
}

func FuzzNamesReadBack(f *testing.F) {
	for _, name := range []string{
		"Paris", "Washington, D.C.", "50%", "a/b#c", "http://x/é", "http://x/a b", "http://x/%zz", "x:", "x:y.", "<a>", "a\n", "_:b1",
		"_:f0123456789ab--1", Base + "Paris", Base + "%00", Base, "a", "true", "7",
	} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x00") {
			return
		}
		for _, w := range []Writer{{}, {Graph: "x:g"}, {Turtle: true}} {
			text := string(w.Append(nil, [3]string{name, name, name}))
			got, err := parse(&lines{text: text}, "http://elsewhere/")
			if err != nil || len(got) != 1 {
				t.Fatalf("%s gives %v and %v", text, got, err)
			}
			for _, term := range got[0] {
				back := NameOf(term.Value)
				if term.Kind == Blank {
					back = BlankName(term.Value, []byte("another"))
				}
				if back != name {
					t.Errorf("%q is written as %s, and read as %q", name, text, back)
				}
			}
		}
	})
}
