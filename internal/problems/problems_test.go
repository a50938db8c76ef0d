package problems

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna/lacuna/internal/testenv"
)

// show gives each problem as id|premises...|hypothesis|gold|group, with a sentence's formulas after its text.
func show(problems []Problem) string {
	var lines []string
	for _, p := range problems {
		parts := []string{p.ID}
		for _, s := range append(p.Premises, p.Hypothesis) {
			parts = append(parts, strings.Join(append([]string{s.Text}, s.Formulas...), "=")+strings.Repeat("+", len(s.Parses)))
		}
		lines = append(lines, strings.Join(append(parts, p.Gold, p.Group), "|"))
	}
	return strings.Join(lines, "\n")
}

func jiggSentence(word, semantics string) string {
	return `<sentence><tokens><token id="t" surf="` + word + `"/></tokens><ccg root="r"><span id="r" terminal="t" category="S"/></ccg>` + semantics + `</sentence>`
}

var examples = []struct{ name, text, want string }{
	{"SICK", "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n7\tOtters dive\tOtters swim\t4.5\tENTAILMENT\n", "7|Otters dive|Otters swim|yes|"},
	{"SICK with no labels", "pair_ID\tsentence_A\tsentence_B\n7\tOtters dive\tOtters swim\nTotal\t\t", "7|Otters dive|Otters swim||"},
	{
		"SICK's first release", "pair_ID\tsentence_A\tsentence_B\tentailment_label\trelatedness_score\tentailment_AB\tsentence_A_original\n7\ta b\tc d\tNEUTRAL\t2\tA_neutral_B\te f\n",
		"7|a b|c d|unknown|",
	},
	{
		"MultiNLI with bare quotes", "gold_label\tsentence1_parse\tsentence1\tsentence2\tpairID\tgenre\tlabel1\n" +
			"-\t( a )\t\"Stop, he said\tA 12\"\t1e\tfiction\t\ncontradiction\t( a )\t\"No\" is \"no\"\t\"Go\t2c\ttravel\nneutral\t( a )\ta b\tOn\"\t3n\ttravel\t\n",
		"1e|\"Stop, he said|A 12\"||fiction\n2c|\"No\" is \"no\"|\"Go|no|travel\n3n|a b|On\"|unknown|travel",
	},
	{
		"CSV with a title, and joined", "My pairs, new\n\nLabel,Hypothesis,Premise\n2,\"Yes, \"\"sir\"\"\",a b\nLabel,Hypothesis,Premise\n-1,,c d\n# the end\n",
		"1|a b|Yes, \"sir\"|no|\n2|c d|||",
	},
	{"semicolons", "sep=;\ntext;hypothesis;label\na, b;c d;Unknown\n", "1|a, b|c d|unknown|"},
	{"LexSICK", "3\ta b\tc d\tENTAILMENT\tsynonym\n3\ta b\t\tCONTRADICTION\tantonym\n", "3|a b|c d|yes|\n3|a b||no|"},
	{"SICK with no header", "3\ta b\tc d\t4.5\tNEUTRAL\n", "3|a b|c d|unknown|"},
	{"pairs", "a b\tc d\n\n_p(x1)\t\n", "1|a b|c d||\n2|_p(x1)|||"},
	{"pairs with labels", "a b\tc d\tno\ne f\tg h\n", "1|a b|c d|no|\n2|e f|g h||"},
	{"labels first", "neutral\ta b\tc d\n", "1|a b|c d|unknown|"},
	{
		"JSON lines", `{"annotator_labels": ["neutral"], "genre": "fiction", "gold_label": "-", "pairID": "1n", "sentence1": " caf\u00e9 ", "sentence2": "c d"}` + "\n\n" +
			`{"idx": 12, "premise": "a b", "hypothesis": null, "label": 0}`,
		"1n|café|c d||fiction\n12|a b||yes|",
	},
	{"a JSON array", "[\n {\"premises\": [\"a b\", \"c d\"],\n  \"hypothesis\": \"e f\"},\n {\"premise\": \"g\", \"hypothesis\": \"h\"}\n]\n", "1|a b|c d|e f||\n2|g|h||"},
	{
		"FraCaS", `<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE fracas-problems SYSTEM "absent.dtd">
<fracas-problems><comment class="section"> 2 PLURALS </comment><comment class="subsection"> 2.1 Bare </comment>
<problem id="001" fracas_answer="no"><p idx="1">
  Ann&apos;s otters
  dive. </p><p idx="2">b</p><q>c?</q><h>c</h></problem>
<problem id="002" fracas_answer="undef"><p>a</p><h> </h></problem></fracas-problems>`,
		"001|Ann's otters dive.|b|c|no|plurals\n002|a|||plurals",
	},
	{"lines", "Ann, Bo and Cy dive.\n\n\tAll who dive, swim.\t\nAnn, too, swims.", "some|Ann, Bo and Cy dive.|All who dive, swim.|Ann, too, swims.||"},
	{"lines of formulas", "ccg(a,b)\nexists x.ccg(x,b)\n", "some|ccg(a,b)|exists x.ccg(x,b)||"},
	{"AUTO", "ID=1\n(<L S _ _ a S>)\nID=1\n(<L NP _ _ a NP>)\nID=2\n\nID=3\n(<L S _ _ b S>)\n", "some|a++||b+||"},
	{"a parser that failed on all", "<candc>\n</candc>", "some|||"},
	{
		"ccg2lambda's formulas", `<root><document pair_id="p9" rte_label="yes">` + jiggSentence("a", `<semantics status="success"><span sem="_a"/></semantics>`) +
			jiggSentence("b", `<semantics status="failed"/>`) + "</document>\n<document>" + jiggSentence("c", "") + jiggSentence("d", "") + "</document></root>",
		"p9|a=_a+|b+|yes|\n2|c+|d+||",
	},
}

func TestFormatsHoweverTheyAreSaved(t *testing.T) {
	for _, example := range examples {
		text := example.text
		wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), wide, packed.String()} {
			problems, err := Read(strings.NewReader(saved), "folder/some.sem.txt")
			if got := show(problems); err != nil || got != example.want {
				t.Fatalf("%s: %v\n got %s\nwant %s", example.name, err, got, example.want)
			}
		}
	}
}

func TestLinesAreRightPastTheFirstMegabytes(t *testing.T) {
	const rows = 6000
	long := strings.Repeat("word ", 150)
	for _, text := range []string{
		"premise,hypothesis\r\n" + strings.Repeat(long+",b\r\n", rows),
		"\r\n" + strings.Repeat(`{"premise": "`+long+`", "hypothesis": "b"}`+"\r\n", rows),
	} {
		problems, err := Read(strings.NewReader(text), "in")
		if err != nil || len(problems) != rows || problems[rows-1].Line != rows+1 {
			t.Errorf("%.20q: %d problems, %v", text, len(problems), err)
		}
	}
}

func TestErrors(t *testing.T) {
	const object = `{"premise": "a", "hypothesis": "b"}`
	for text, want := range map[string]string{
		"\n \n":                                    "in: there are no problems",
		"premise\thypothesis\n":                    "in: there are no problems",
		"premise,hypothesis\na,b\n\xff,c":          "in:3: the text is not UTF-8",
		"premise,hypothesis\na,b\nc\n":             "in:3: the row has 1 of its 2 cells",
		"premise,hypothesis\na, b,c\n":             "in:2: the row has 3 cells, not 2",
		"premise,hypothesis\n\"a,b\nc,d\n":         "in:2: a quote opens a cell",
		"premise,hypothesis,label\na,b,maybe\n":    `in:2: "maybe" is not a label`,
		"first\tsecond\na b\tc d\n":                "in:1: it is not clear which columns",
		"a b\tc d\te f\n":                          "in:1: it is not clear which columns",
		"1\ta b\n2\tc d\n":                         "in:1: it is not clear which columns",
		"a b\tyes\nc d\tno\n":                      "in:1: it is not clear which columns",
		"0\ta b\tc d\n2\te f\tg h\n0\ti j\tk l\n":  "in:1: it is not clear which columns",
		"first,second\na b,c d\n":                  "in:1: this looks like a table",
		"a b;c d;yes\n":                            "in:1: this looks like a table",
		object + "\n{\"premise\": \"a\"}":          "in:2: the object lacks",
		object + "\n{\"premise\": \"a\n" + object:  "in:2: the JSON is broken",
		"[" + object + ",\n":                       "in:2: the JSON array is not closed",
		`{"premise": {}, "hypothesis": "b"}`:       `in:1: "premise" is not text`,
		"<a>\n<problem>\n<p>R&D</p></problem></a>": "in:3: the XML is broken",
		"<a>\n<problem fracas_answer='so'/></a>":   `in:2: "so" is not a label`,
		"// saved today\n" + object:                "in:2: this line is markup",
		"<html/>":                                  "in: the XML has no <problem>",
		"ID=1\n(<T S 0 1>":                         "in:2: the file ends",

		strings.Repeat("a b\n", mostSentences+1):            "in:1: this is read as one problem",
		strings.Repeat("a", 2<<20):                          "in:1: the line is longer than 1 MiB",
		`{"premise": "` + strings.Repeat("a", 2<<20) + `"}`: "in:1: the JSON object is longer than 1 MiB",
	} {
		if _, err := Read(strings.NewReader(text), "in"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	if _, err := ReadFile(folder); err == nil || !strings.Contains(err.Error(), "no files of problems") {
		t.Errorf("an empty folder: %v", err)
	}
	for name, text := range map[string]string{
		"p10.sem.txt": "e\nf", "p2.txt": "a\nb", "p2.answer": "no\n", "p2.1.txt": "c\nd", "q.tsv": "g h\ti j\nk l\tm n", ".hidden": "\x00", "deeper/p1.txt": "x\ny",
	} {
		path := filepath.Join(folder, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	problems, err := ReadFile(folder)
	if got, want := show(problems), "p2|a|b|no|\np2.1|c|d||\np10|e|f||\nq-1|g h|i j||\nq-2|k l|m n||"; err != nil || got != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

func TestPublicSets(t *testing.T) {
	for path, want := range map[string]map[string]int{
		"entailment/sick/SICK_train.txt.gz": {"yes": 1299, "no": 665, "unknown": 2536, "premises": 4500},
		"entailment/lexsick/lexsick.txt":    {"yes": 29, "no": 29, "premises": 58},
		"entailment/fracas/fracas.xml":      {"yes": 203, "no": 33, "unknown": 98, "": 12, "premises": 536, "empty": 4, "plurals": 33},
		"ccg/format-samples/jigg-sem-xml":   {"": 1, "premises": 1, "formulas": 1},
	} {
		problems, err := ReadFile(testenv.Data(t, path))
		got := map[string]int{}
		for _, p := range problems {
			got[p.Gold]++
			got["premises"] += len(p.Premises)
			for name, is := range map[string]bool{"empty": p.Hypothesis.Text == "", "plurals": p.Group == "plurals", "formulas": len(p.Hypothesis.Formulas) == 1} {
				if is {
					got[name]++
				}
			}
		}
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: %v\n got %v\nwant %v", path, err, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, example := range examples {
		f.Add(example.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		problems, err := Read(strings.NewReader(text), "in")
		if (err == nil) == (len(problems) == 0) || err != nil && !strings.HasPrefix(fmt.Sprint(err), "in:") {
			t.Errorf("%d problems, and the error %v", len(problems), err)
		}
	})
}
