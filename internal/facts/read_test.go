package facts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

type triples = [][3]string

func triplesOf(list *Contents) (all triples) {
	for _, f := range list.Facts {
		all = append(all, namesOf(&list.Entities, &list.Relations, f))
	}
	return all
}

func wantFacts(t *testing.T, name, text string, opt Options, want triples) {
	t.Helper()
	list, err := Read(strings.NewReader(text), name, opt)
	if err != nil {
		t.Fatal(err)
	}
	if got := triplesOf(list); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantError(t *testing.T, r io.Reader, opt Options, line int, words ...string) {
	t.Helper()
	_, err := Read(r, "facts.txt", opt)
	var e *Error
	if !errors.As(err, &e) {
		t.Fatalf("got %v, want an *Error", err)
	}
	if e.File != "facts.txt" || e.Line != line || e.Advice == "" {
		t.Errorf("got %#v, want advice about facts.txt:%d", e, line)
	}
	for _, word := range words {
		if !strings.Contains(e.Error(), word) {
			t.Errorf("%q does not mention %q", e, word)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return b.String()
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(text))
}

// chain is n facts in which every name occurs again.
func chain(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "é%d,treats,é%d\n", i, (i+1)%n)
	}
	return text.String()
}

const twoFacts = "Zoë,knows,Bob\nBob,likes,Eve\n"

func TestFormsOfTheSameFacts(t *testing.T) {
	with := func(old, replacement string) string { return strings.ReplaceAll(twoFacts, old, replacement) }
	const header = "head,relation,tail\n"
	for form, text := range map[string]string{
		"commas":                twoFacts,
		"tabs":                  with(",", "\t"),
		"semicolons":            with(",", ";"),
		"pipes":                 with(",", "|"),
		"CRLF":                  with("\n", "\r\n"),
		"CR":                    with("\n", "\r"),
		"BOM":                   "\ufeff" + header + twoFacts,
		"UTF-16LE":              utf16(unicode.LittleEndian, unicode.UseBOM, twoFacts),
		"UTF-16BE":              utf16(unicode.BigEndian, unicode.UseBOM, twoFacts),
		"gzip":                  gzipped(twoFacts),
		"gzip in two parts":     gzipped(twoFacts[:7]) + gzipped(twoFacts[7:]),
		"zstd":                  string(must(zstd.NewWriter(nil)).EncodeAll([]byte(twoFacts), nil)),
		"blank rows":            "\n" + with("\n", "\n \n\n"),
		"rows of delimiters":    ",,\n" + with("\n", "\n,,,\n"),
		"no last newline":       strings.TrimSpace(twoFacts),
		"trailing columns":      with("\n", ",,\n"),
		"trailing tabs":         with("\n", "\t\n"),
		"leading column":        ",Zoë,knows,Bob\n,Bob,likes,Eve\n",
		"spaces round cells":    with(",", " , "),
		"non-breaking spaces":   with(",", "\u00a0,\u202f"),
		"decomposed":            with("ë", "e\u0308"),
		"spaces round quotes":   "\"Zoë\" , \"knows\", \" Bob\"\nBob,likes,Eve",
		"sep line":              "sep=;\r\n" + with(",", ";"),
		"rare delimiter":        "sep=~\n" + with(",", "~"),
		"header":                header + twoFacts,
		"capital header":        "Subject;Predicate;Object\n" + with(",", ";"),
		"reordered header":      "source,TARGET,type\nZoë,Bob,knows\nBob,Eve,likes\n",
		"header with suffixes":  "head_id,Relation Type,tail-id\n" + twoFacts,
		"Neo4j header":          ":START_ID,:TYPE,:END_ID\n" + twoFacts,
		"header of letters":     "?s\t?p\t?o\n" + with(",", "\t"),
		"commented header":      "# head,tail,relation\nZoë,Bob,knows\nBob,Eve,likes\n",
		"more columns":          "source,subject,predicate,object,note\nweb,Zoë,knows,Bob,\nweb,Bob,likes,Eve,new\n",
		"title":                 "Links from source to target by type\n\n" + header + twoFacts,
		"padded title":          "People,,\n,,\n" + header + twoFacts,
		"title with commas":     "Monday, 3 May, 2024\nhead;relation;tail\n" + with(",", ";"),
		"title like a fact":     "Monday, 3 May, 2024\n" + header + twoFacts,
		"comments":              "# one, two, three\n#four\n" + header + with("\n", "\n# done, \"so far\n"),
		"comments, no header":   "# people\n" + twoFacts,
		"repeated header":       header + with("\n", "\n\ufeff"+header),
		"repeat in capitals":    header + with("\n", "\nHead, Relation, Tail\n"),
		"title of four cells":   "People, places, things, 2024\nsource,type,target\n" + twoFacts,
		"padded, with a comma":  "People, 2024,\nBy us, for you,\nsource,type,target\n" + twoFacts,
		"pandas index":          ",head,relation,tail\n0,Zoë,knows,Bob\n1,Bob,likes,Eve\n",
		"pandas, unknown words": ",0,1,2\n0,Zoë,knows,Bob\n1,Bob,likes,Eve\n",
		"R row names":           "\"head\"\t\"relation\"\t\"tail\"\n\"1\"\t\"Zoë\"\t\"knows\"\t\"Bob\"\n\"2\"\t\"Bob\"\t\"likes\"\t\"Eve\"\n",
		"Markdown":              "| head | relation | tail |\n|---|---|---|\n| Zoë | knows | Bob |\n| Bob | likes | Eve |\n",
	} {
		for _, name := range []string{"stdin", "facts.csv", "facts.tsv"} {
			t.Run(form+"/"+name, func(t *testing.T) {
				wantFacts(t, name, text, Options{}, triples{{"Zoë", "knows", "Bob"}, {"Bob", "likes", "Eve"}})
			})
		}
	}
}

func TestCells(t *testing.T) {
	for about, c := range map[string]struct {
		text string
		want triples
	}{
		"one fact": {"a,r,b", triples{{"a", "r", "b"}}},
		"repeats":  {"a,r,b\na,r,b\n", triples{{"a", "r", "b"}, {"a", "r", "b"}}},
		"names that other tools convert": {"NA,x,nan\nnull,x_inverse,007\n7,x,1e3\n",
			triples{{"NA", "x", "nan"}, {"null", "x_inverse", "007"}, {"7", "x", "1e3"}}},
		"IRIs":                 {"http://a.org/x#y,http://a.org/p.q,#z\n#z,p,y", triples{{"http://a.org/x#y", "http://a.org/p.q", "#z"}, {"#z", "p", "y"}}},
		"quoted comma":         {`"Washington, D.C.",in,USA`, triples{{"Washington, D.C.", "in", "USA"}}},
		"quoted line break":    {"a,r,\"b\r\nc\"\nd,r,e", triples{{"a", "r", "b\r\nc"}, {"d", "r", "e"}}},
		"bare quote in CSV":    {"12\" single,r,b\n7\" single,r,b", triples{{`12" single`, "r", "b"}, {`7" single`, "r", "b"}}},
		"bare quote in TSV":    {"a\tr\t12\" single\nb\tr\t7\" single", triples{{"a", "r", `12" single`}, {"b", "r", `7" single`}}},
		"nickname in TSV":      {"\"Weird Al\" Yankovic\tr\tb", triples{{`"Weird Al" Yankovic`, "r", "b"}}},
		"stray quotes, a row":  {"\"a\tr\t12\"", triples{{`"a`, "r", `12"`}}},
		"stray quotes, heads":  {"\"a\tr\tb\n12\"\tr\tc", triples{{`"a`, "r", "b"}, {`12"`, "r", "c"}}},
		"stray quotes, tails":  {"a\tr\t\"b\nc\tr\t12\"", triples{{"a", "r", `"b`}, {"c", "r", `12"`}}},
		"stray quotes, across": {"a\tr\t\"b\n12\"\tr\tc", triples{{"a", "r", `"b`}, {`12"`, "r", "c"}}},
		"Excel's TSV":          {"\"12\"\" single\"\t\"r\ts\"\tb\na\tr\t\"b\nc\"", triples{{`12" single`, "r\ts", "b"}, {"a", "r", "b\nc"}}},
		"R's TSV":              {"\"12\\\" single\"\t\"r\"\t\"7\\\"\"\n\"a\"\t\"r\"\t\"b\"", triples{{`12" single`, "r", `7"`}, {"a", "r", "b"}}},
		"last backslash":       {`"C:\",r,"D:\"`, triples{{`C:\`, "r", `D:\`}}},
		"commas in TSV":        {"Doe, Jane\tknows\tRoe, Richard", triples{{"Doe, Jane", "knows", "Roe, Richard"}}},
		"commas in semicolons": {"Doe, Jane;knows;Roe, Richard", triples{{"Doe, Jane", "knows", "Roe, Richard"}}},
		"semicolons in CSV":    {"a;b;c,r,d\ne,r,f", triples{{"a;b;c", "r", "d"}, {"e", "r", "f"}}},
		"spaces":               {"# head relation tail\na  r b \n \"New York\" r b,c\nd r e", triples{{"a", "r", "b"}, {"New York", "r", "b,c"}, {"d", "r", "e"}}},
		"guarded formulas":     {"'=1+1,''-x,'tis", triples{{"=1+1", "'-x", "'tis"}}},
		"no-break space":       {"New\u00a0York,r,New York", triples{{"New York", "r", "New York"}}},
		"facts like headers":   {"s,edge,t\nnode1,edge,node2\ne1,r,e2\ns,p,o", triples{{"s", "edge", "t"}, {"node1", "edge", "node2"}, {"e1", "r", "e2"}, {"s", "p", "o"}}},
		"no guard in TSV":      {"'=1+1\tr\tb", triples{{"'=1+1", "r", "b"}}},
	} {
		t.Run(about, func(t *testing.T) { wantFacts(t, "stdin", c.text, Options{}, c.want) })
	}
}

func TestOptions(t *testing.T) {
	aspirin := triples{{"aspirin", "treats", "pain"}}
	for about, c := range map[string]struct {
		text string
		opt  Options
		want triples
	}{
		"header":             {"Drugs\nDrug,Effect,Disease\naspirin,treats,pain\nDrug,Effect,Disease", Options{Header: HasHeader}, aspirin},
		"half-known header":  {"Drug,Disease,Relation\naspirin,pain,treats", Options{Header: HasHeader}, aspirin},
		"no header":          {"head,relation,tail", Options{Header: NoHeader}, triples{{"head", "relation", "tail"}}},
		"names":              {"Drugs\nDisease;Year;Drug;Effect\npain;1899;aspirin;treats", Options{Columns: []string{"drug", " Effect", "Disease"}}, aspirin},
		"numbers":            {"pain,1899,aspirin,treats,", Options{Columns: []string{"3", "4", "1"}}, aspirin},
		"numbers and header": {"head,relation,tail\npain,treats,aspirin", Options{Columns: []string{"3", "2", "1"}}, aspirin},
	} {
		t.Run(about, func(t *testing.T) { wantFacts(t, "stdin", c.text, c.opt, c.want) })
	}
}

func TestErrors(t *testing.T) {
	for about, c := range map[string]struct {
		text  string
		line  int
		words string
	}{
		"empty file":          {"", 0, "no facts"},
		"only blanks":         {"\n ,,\n", 0, "no facts"},
		"only a header":       {"head,relation,tail\n", 0, "no facts"},
		"empty cell":          {twoFacts + "a, ,b\n", 3, "relation is empty"},
		"empty first tail":    {"a\tr\t\n", 1, "tail is empty"},
		"short row":           {twoFacts + "\r\n\ra,b\n", 5, "2 cells"},
		"short first row":     {"a,b\n" + twoFacts, 1, "2 cells"},
		"title, no header":    {"People,,\n" + twoFacts, 1, "title"},
		"short under header":  {"head,relation,tail,weight\na,b,1\n", 2, "not 4"},
		"long row":            {twoFacts + "Washington, D.C.,in,USA\n", 3, "double quotes"},
		"after a line break":  {"a,r,\"b\nc\"\nd\n", 3, "1 cell"},
		"unclosed quote":      {twoFacts + "\"a,r,b\nc,r,d\n", 3, "quote"},
		"closed by another":   {twoFacts + "\"a,r,b\n\"c\",r,d\n", 3, "quote"},
		"Latin-1":             {twoFacts + "caf\xe9,r,b\n", 3, "UTF-8"},
		"UTF-16, no BOM":      {utf16(unicode.LittleEndian, unicode.IgnoreBOM, twoFacts), 1, "UTF-16"},
		"xlsx":                {"PK\x03\x04\x14\x00\x06\x00", 0, "spreadsheet"},
		"model":               {"\x89LACUNA\n\x01\x00", 0, "a model must be given as the path"},
		"late header":         {twoFacts + "head,relation,tail\n", 3, "header or a fact"},
		"second header":       {"head,relation,tail\na,r,b\nObject,Predicate,Subject\n", 3, "header or a fact"},
		"late, out of order":  {twoFacts + "source,target,type\na,b,r\n", 3, "header or a fact"},
		"title that recurs":   {"\nAl,knows,Jo\nhead,relation,tail\n" + twoFacts, 2, `"knows" occurs again`},
		"fact above a title":  {"a,r,b\nPeople\nhead,relation,tail\n" + twoFacts, 1, "title or a fact"},
		"wide fact on top":    {"a,r,b,1\nhead,relation,tail,weight\nc,s,d,2\n", 1, "title or a fact"},
		"cut gzip":            {gzipped(chain(100))[:200], 0, "cannot read"},
		"four columns":        {"a,r,b,1\n", 1, "--columns"},
		"filled margin":       {",r,b,x\na,r,b,x\n", 2, "--columns"},
		"two columns":         {"1\tstool, solid, brown\n2\tone, two, three\n", 1, "tabs"},
		"two, with spaces":    {"New York City,USA\nRio de Janeiro,Brazil\n", 1, "commas"},
		"two relation titles": {"Source,Target,Type,Label\na,b,Directed,r\n", 1, "--columns"},
		"comment or fact":     {twoFacts + "# a,r,b\n", 3, "comment"},
		"half-known header":   {"Drug,Relation,Disease\n" + twoFacts, 1, "--header"},
	} {
		t.Run(about, func(t *testing.T) { wantError(t, strings.NewReader(c.text), Options{}, c.line, c.words) })
	}
}

func TestFactsOfHeaderWords(t *testing.T) {
	for _, fact := range []string{"object,type,subject", "source,type,target", "s,p,o", "r,s,t"} {
		for _, above := range []string{"a,r,b\n", "head,relation,tail\n", "head,relation,tail\na,r,b\n", chain(300)} {
			want := triplesOf(must(Read(strings.NewReader(above+"c,d,e\n"), "stdin", Options{})))
			want = slices.Insert(want, len(want)-1, [3]string(strings.Split(fact, ",")))
			wantFacts(t, "stdin", above+fact+"\nc,d,e\n", Options{}, want)
		}
	}
}

func TestAnotherHeaderWithOptions(t *testing.T) {
	wantError(t, strings.NewReader("Export,of facts,2024\nsource,type,target\n"+twoFacts), Options{Header: HasHeader}, 2, "header or a fact")
	wantError(t, strings.NewReader("A,B,C\n"+twoFacts+"C,B,A\n"), Options{Columns: []string{"A", "B", "C"}}, 4, "header or a fact")
}

func TestFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("reading a folder gives no error of its own on Windows")
	}
	folder := must(os.Open(t.TempDir()))
	defer func() { _ = folder.Close() }()
	wantError(t, folder, Options{}, 0, "this is a folder", "files of facts in it")
}

func TestBadColumns(t *testing.T) {
	for _, c := range []struct {
		columns string
		header  Header
		line    int
		words   string
	}{
		{"1,2", DetectHeader, 0, "three columns"},
		{"0,1,2", DetectHeader, 0, "from 1"},
		{"a,b,c", NoHeader, 0, "--no-header"},
		{"1,2,4", DetectHeader, 1, `no column "4"`},
		{"1,2,2", DetectHeader, 1, "twice"},
		{"Zoë,knows,Bib", DetectHeader, 1, `no column "Bib" among "Zoë", "knows", "Bob"`},
	} {
		t.Run(c.columns, func(t *testing.T) {
			wantError(t, strings.NewReader(twoFacts), Options{c.header, strings.Split(c.columns, ",")}, c.line, c.words)
		})
	}
}

func TestErrorText(t *testing.T) {
	_, err := Read(strings.NewReader(twoFacts+"\x1b[2J,b"), "facts.csv", Options{})
	if want := `facts.csv:3: the row has 2 cells ("\x1b[2J", "b"), not 3; give every cell, with commas between them`; fmt.Sprint(err) != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestStrangeFirstRow(t *testing.T) {
	const header = "Drug,Effect,Disease\n"
	for _, text := range []string{"\n" + header + chain(30), "\n" + header + chain(30) + header + chain(30)} {
		wantError(t, strings.NewReader(text), Options{}, 2, "--header", "--no-header", "--columns")
	}
	var sparse strings.Builder
	for i := range 30 {
		fmt.Fprintf(&sparse, "a%d,r%d,b%d\n", i, i, i)
	}
	for about, c := range map[string]struct {
		text   string
		header Header
		facts  int
	}{
		"said to be a header": {header + chain(30), HasHeader, 30},
		"said to be a fact":   {header + chain(30), NoHeader, 31},
		"small file":          {header + chain(3), DetectHeader, 4},
		"relation recurs":     {"x,treats,y\n" + chain(30), DetectHeader, 31},
		"entity recurs":       {"x,rare,é7\n" + chain(30), DetectHeader, 31},
		"many lone relations": {sparse.String(), DetectHeader, 30},
	} {
		list, err := Read(strings.NewReader(c.text), "stdin", Options{Header: c.header})
		if err != nil || len(list.Facts) != c.facts {
			t.Errorf("%s: got error %v, or not %d facts", about, err, c.facts)
		}
	}
}

func TestRowsAcrossWindows(t *testing.T) {
	row := "\"" + strings.Repeat("語", 300) + "\r\n語\",r,b\r\n"
	n := 7 * maxRowBytes / len(row)
	for shift := range 3 { // so that a window ends inside a character
		text := strings.Repeat(" ", shift) + strings.Repeat(row, n)
		list, err := Read(strings.NewReader(text), "stdin", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(list.Facts) != n || list.Entities.Len() != 2 {
			t.Errorf("got %d facts and %d entities, want %d and 2", len(list.Facts), list.Entities.Len(), n)
		}
	}
	wantError(t, strings.NewReader(strings.Repeat(row, n)+"\xff"), Options{}, 2*n+1, "UTF-8")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("x"), len(p))), nil }

func TestEndlessLine(t *testing.T) {
	wantError(t, endless{}, Options{}, 1, "1 MiB")
	wantError(t, io.MultiReader(strings.NewReader(twoFacts), endless{}), Options{}, 3, "1 MiB")
}

func TestFailingReader(t *testing.T) {
	wantError(t, io.MultiReader(strings.NewReader(twoFacts), iotest.ErrReader(errors.New("disk on fire"))), Options{}, 0, "disk on fire")
}
