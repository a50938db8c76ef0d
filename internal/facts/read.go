// Package facts reads and writes files of facts.
//
// The reader takes what spreadsheets, data frames and RDF stores write. Where a file could mean two things it stops
// and says how to choose, since a guess would change the facts unseen.
package facts

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/graph"
)

// Header says whether the first row names the columns.
type Header int

const (
	DetectHeader Header = iota // a header is known by its words, such as head, relation and tail
	HasHeader                  // the first row, after any title, is a header
	NoHeader                   // every row is a fact
)

// Options settle what a file leaves open. The zero value suits most files.
type Options struct {
	Header  Header
	Columns []string // the head, relation and tail columns: three names, or numbers from 1
}

// Contents is what a file holds.
type Contents struct {
	graph.List // in order, with repeats kept
	Labels     []Label
	Literals   int // statements about other values, which are left out

	truths []bool
}

// Read reads a file in any format. The name is for messages, and its extension is a hint. An error is always an *Error.
// Only RDF with literals may have no facts, as a dump has its labels in a file of their own.
func Read(r io.Reader, name string, opt Options) (*Contents, error) {
	contents, err := read(r, name, opt, false)
	if err != nil {
		err.File = name
		return nil, err
	}
	return contents, nil
}

func read(r io.Reader, name string, opt Options, judged bool) (*Contents, *Error) {
	if err := chosenColumns(opt.Columns).check(opt.Header); err != nil {
		return nil, err
	}
	src, err := NewSource(r)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	kind, err := src.kind(name)
	t := &records{judged: judged, opt: opt, list: newFiller()}
	switch {
	case err != nil:
	case kind == rdfKind && judged:
		err = &Error{Problem: "RDF does not say whether a fact is true", Advice: "give rows with a true/false column"}
	case kind == rdfKind:
		return readRDF(src)
	case kind == parquetKind:
		err = t.readParquet(src, r)
	case kind == jsonKind:
		err = t.readJSON(src)
	default:
		err = t.read(src, name, judged)
	}
	if t.list.Flush(); err == nil && len(t.list.Facts) == 0 {
		err = noFacts("give a row for each: head, relation and tail")
	}
	return &Contents{List: *t.list.List, truths: t.judgements.truths}, err
}

// table is a file of delimited rows, part read.
type table struct {
	layout
	opt         Options
	columnNames []string
	headerRow   row
	list        *graph.Filler
	firstLine   int // of the first fact
	judgements  judgements
	phrases     bool    // whether the relations are phrases, which may be empty
	lines       []int32 // of each row with a phrase
}

func (t *table) read(src *Source, name string, judged bool) *Error {
	text, err := src.firstRows()
	if err != nil {
		return err
	}
	t.columnNames = chosenColumns(t.opt.Columns).names()
	if t.layout, err = findLayout(text, name, t.opt, judged); err != nil {
		return err
	}
	t.headerRow.split(t.header, t.delimiter, t.width)
	src.Skip(t.start)
	if err := src.eachRow(t.delimiter, t.width, t.add); err != nil {
		return err
	}
	t.list.Flush()
	return t.finish()
}

func newFiller() *graph.Filler { return &graph.Filler{List: new(graph.List)} }

// add takes a row as a fact, skips it, or says what is wrong with it.
func (t *table) add(r *row, wellQuoted bool, line int) *Error {
	switch {
	case r.isBlank(), t.repeatsHeader(r):
		return nil
	case r.looksLikeComment():
		if t.delimiter == ' ' || r.used() < t.width.least || !t.width.fits(r) {
			return nil
		}
		return &Error{Problem: "this could be a comment or a fact", Advice: "delete the line, or put its first cell in double quotes"}
	case !wellQuoted:
		return brokenQuote()
	case t.mayBeAnotherHeader(r):
		return headerOrFact(r)
	case !t.width.fits(r):
		return t.wrongWidth(r, t.width)
	case t.header == "" && len(t.opt.Columns) == 0 && r.filled() > t.cellsOfFact():
		return tooManyColumns(r)
	}
	for role, column := range t.columns {
		if r.cells[column] == "" && (role != relation || !t.phrases) {
			return &Error{Problem: "the " + roleNames[role] + " is empty", Advice: fillAdvice}
		}
	}
	if len(t.list.Facts) == 0 {
		t.firstLine = line
	}
	if t.phrases {
		t.lines = append(t.lines, int32(line))
	}
	t.list.Add(r.cells[t.columns[head]], r.cells[t.columns[relation]], r.cells[t.columns[tail]])
	if t.judged {
		return t.judge(r.cells[t.truth], line)
	}
	return nil
}

// repeatsHeader spots the header of a second file of the same kind, joined to the first.
func (t *table) repeatsHeader(r *row) bool {
	if t.header == "" {
		return false
	}
	return strings.TrimPrefix(r.raw, "\ufeff") == t.header ||
		r.quoted == 0 && slices.EqualFunc(r.cells, t.headerRow.cells, strings.EqualFold)
}

// mayBeAnotherHeader tells the rows of header words that are unsafe to take as facts. Quotes mark a row as a fact.
func (t *table) mayBeAnotherHeader(r *row) bool {
	letters := len(t.columnNames) == 0 && len(r.raw) <= len("r,s,t") // in a toy graph, one more fact
	if t.opt.Header == NoHeader || r.quoted > 0 || letters || !isHeader(r.cells, t.columnNames) {
		return false
	}
	// object,type,subject reads as a fact. source,target,type does not, and the rows under it would be misread.
	found, _, _ := recogniseHeader(r.cells)
	// What --header took for the header may have been a title.
	underTitle := t.opt.Header == HasHeader && len(t.list.Facts) == 0 && !isKnownHeader(t.headerRow.cells)
	return isSureHeader(r.cells, t.columnNames) || found[relation] != t.columns[relation] || underTitle
}

func (t *table) finish() *Error {
	list := t.list
	if len(list.Facts) == 0 {
		return noFacts("give one fact a line: head, relation and tail, with tabs or commas between them")
	}
	if t.title.line > 0 {
		for _, cell := range t.title.cells {
			_, isEntity := list.Entities.ID(cell)
			if _, isRelation := list.Relations.ID(cell); isEntity || isRelation {
				err := titleOrFact(t.title.line, t.title.cells[:])
				err.Problem += ", as " + excerpt(cell) + " occurs again"
				return err
			}
		}
	}
	if t.header == "" && t.opt.Header == DetectHeader && startsWithStranger(&list.Entities, &list.Relations, list.Facts) {
		first := namesOf(&list.Entities, &list.Relations, list.Facts[0])
		return &Error{
			Line:    t.firstLine,
			Problem: fmt.Sprintf("the first row (%s) may be a header, as none of its values occurs again", excerpt(first[:]...)),
			Advice:  "use --header if it is one, --no-header if it is a fact, or --columns a,b,c to pick columns by name",
		}
	}
	return nil
}

func namesOf(entities, relations *graph.Names, f graph.Fact) [3]string {
	return [3]string{entities.Name(f.Head), relations.Name(f.Relation), entities.Name(f.Tail)}
}
