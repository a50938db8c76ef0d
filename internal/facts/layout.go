package facts

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layout is how a file is arranged, as its first rows show.
type layout struct {
	delimiter byte
	columns   columns
	width     width
	header    string // as written; empty when there is none
	start     int    // the bytes before the first fact
	title     title
	judged    bool // whether each row also says if its fact is true
	truth     int  // the column that says so
}

// title is a skipped row that has the shape of a fact. Only the rest of the file can show that it is not one.
type title struct {
	cells [3]string
	line  int // 0 when there is none
}

// sampled is one of the first rows, and where it starts.
type sampled struct {
	row
	offset int
	broken bool
}

// sample yields the first rows of text that are not blank.
func sample(text string, delimiter byte) iter.Seq[*sampled] {
	return func(yield func(*sampled) bool) {
		for offset, count := 0, 0; offset < len(text) && count < sampleRows; {
			r := &sampled{offset: offset}
			r.broken = !r.split(text[offset:], delimiter, threeCells)
			offset += r.size
			if r.isBlank() {
				continue
			}
			if count++; !yield(r) {
				return
			}
		}
	}
}

// otherFormat matches the start of JSON, XML, Turtle and N-Triples, which could otherwise split into three cells.
var otherFormat = regexp.MustCompile(`^\s*(\[?\s*\{\s*"[^"]*"\s*:|\[\s*\[\s*"|<\?xml|<!DOCTYPE|@prefix |@base |<\S+> <\S+> .+ \.\s*(\n|$))`)

// findLayout works out the layout from the start of a file.
func findLayout(text, fileName string, opt Options, judged bool) (layout, *Error) {
	chosen := chosenColumns(opt.Columns)
	delimiter, start := declaredDelimiter(text)
	if start == 0 {
		delimiter = findDelimiter(text, fileName, chosen.names(), 3)
	}
	if delimiter != '\t' && len(chosen) == 0 && otherFormat.MatchString(text) {
		return layout{}, notRows()
	}
	rows := slices.Collect(sample(text[start:], delimiter))
	at, isHeader := findFirstRow(rows, opt)
	if at < 0 {
		return layout{delimiter: delimiter, columns: columns{0, 1, 2}, width: threeCells, start: start}, nil
	}
	first := rows[at]
	l := layout{delimiter: delimiter, start: start, judged: judged}
	lineOf := func(r *sampled) int { return 1 + CountLineEnds(text[:start+r.offset]) }
	if i := findFactAbove(rows, at, opt); i >= 0 {
		cells := slices.DeleteFunc(slices.Clone(rows[i].cells), func(cell string) bool { return cell == "" })
		if i != at-1 || len(cells) != 3 {
			return l, titleOrFact(lineOf(rows[i]), cells)
		}
		l.title = title{[3]string(cells), lineOf(rows[i])}
	}
	var err *Error
	switch {
	case first.broken:
		err = brokenQuote()
	case isHeader:
		l.start += first.offset + first.size
		if err = l.setHeader(&first.row, chosen); err == nil && judged {
			err = l.setTruth(first.cells)
		}
		if at+1 < len(rows) && hasRowNames(first, rows[at+1]) {
			l.columns = columns{l.columns[0] + 1, l.columns[1] + 1, l.columns[2] + 1}
			l.width = width{l.width.least + 1, l.width.most + 1}
			l.truth++
		}
	default:
		if err = l.setColumns(&first.row, chosen); err == nil && judged {
			err = l.setTruth(first.cells)
		}
	}
	if err != nil {
		err.Line = lineOf(first)
	}
	return l, err
}

// isHeader looks for the names given in --columns, or else for the usual words.
func isHeader(cells, names []string) bool {
	if len(names) == 0 {
		return isKnownHeader(cells)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return indexOfName(cells, name) < 0 })
}

// isSureHeader is isHeader for words that hardly ever make a fact.
func isSureHeader(cells, names []string) bool {
	if len(names) == 0 {
		return isFirstChoiceHeader(cells)
	}
	return isHeader(cells, names)
}

// findFactAbove finds a row that could be a fact, were rows[at] the header. It gives -1 when there is none.
func findFactAbove(rows []*sampled, at int, opt Options) int {
	byNumber := len(opt.Columns) > 0 && len(chosenColumns(opt.Columns).names()) == 0
	return slices.IndexFunc(rows[:at], func(r *sampled) bool {
		return r.hasCellsOfFact() && (r.filled() == 3 || r.used() <= rows[at].used() || byNumber)
	})
}

func (r *row) hasCellsOfFact() bool { return r.filled() >= 3 && !r.looksLikeComment() }

// findFirstRow finds the header, or else the first fact. It gives -1 when there is neither.
func findFirstRow(rows []*sampled, opt Options) (at int, header bool) {
	names := chosenColumns(opt.Columns).names()
	if opt.Header != NoHeader {
		// A title may have commas enough to look like one fact. Two such rows mean that the facts have begun.
		facts := 0
		for i := 0; i < len(rows) && facts < 2; i++ {
			// Where spaces split cells, any comment with the right words would pass for a header.
			spaced := rows[i].cells[0] == "#" && rows[i].looksLikeComment()
			if !spaced && isHeader(rows[i].cells, names) && (isSureHeader(rows[i].cells, names) || findFactAbove(rows, i, opt) < 0) {
				return i, true
			}
			if rows[i].hasCellsOfFact() {
				facts++
			}
		}
		at = slices.IndexFunc(rows, func(r *sampled) bool { return !r.isTitle() })
		if at >= 0 && (opt.Header == HasHeader || len(names) > 0 || hasUnnamedIndex(rows[at:])) {
			return at, true
		}
	}
	return slices.IndexFunc(rows, func(r *sampled) bool { return !r.looksLikeComment() }), false
}

func (r *row) isTitle() bool { return len(r.cells) < 3 || r.filled() < 2 || r.looksLikeComment() }

// hasUnnamedIndex spots pandas' header, whose first cell is empty and stands over row numbers.
func hasUnnamedIndex(rows []*sampled) bool {
	if len(rows) < 2 || len(rows[0].cells) < 4 || rows[0].cells[0] != "" {
		return false
	}
	_, err := strconv.Atoi(rows[1].cells[0])
	return err == nil
}

// hasRowNames spots R's tables, where each row starts with a quoted number that has no cell in the header.
func hasRowNames(header, next *sampled) bool {
	_, err := strconv.Atoi(next.cells[0])
	return err == nil && strings.HasPrefix(next.raw, `"`) && len(next.cells) == len(header.cells)+1
}

func (l *layout) setHeader(header *row, chosen chosenColumns) *Error {
	l.header = header.raw
	found, ambiguous, known := recogniseHeader(header.cells)
	if known && len(chosen) == 0 {
		if ambiguous {
			return &Error{Problem: "two columns could play the same part among " + excerpt(header.cells...), Advice: columnsAdvice}
		}
		l.columns, l.width = found, width{header.used(), header.used()}
		return nil
	}
	if err := l.setColumns(header, chosen); err != nil {
		return err
	}
	// Drug,Disease,Relation: one telling name is enough to put three columns in order.
	switch c := l.columns; {
	case len(chosen) > 0 || namesRelation(header.cells[c[1]]):
	case namesRelation(header.cells[c[0]]):
		l.columns = columns{c[1], c[0], c[2]}
	case namesRelation(header.cells[c[2]]):
		l.columns = columns{c[0], c[2], c[1]}
	}
	return nil
}

// setColumns takes the chosen columns, or else the only three there are.
func (l *layout) setColumns(first *row, chosen chosenColumns) (err *Error) {
	used, n := first.used(), l.cellsOfFact()
	if len(chosen) > 0 {
		l.columns, err = chosen.find(first.cells)
		l.width = width{max(used, slices.Max(l.columns[:])+1), len(first.cells)}
		return err
	}
	switch {
	case len(first.cells) < 3 || used == 1:
		err = l.wrongWidth(&row{cells: first.cells[:used]}, threeCells)
		err.Advice += "; if this line is a title, start it with # or use --header"
	case used <= 3:
		l.columns, l.width = columns{0, 1, 2}, threeCells
	case !slices.ContainsFunc(first.cells[:used-n], func(cell string) bool { return cell != "" }):
		l.columns, l.width = columns{used - n, used - n + 1, used - n + 2}, width{used, used}
	default:
		err = tooManyColumns(first)
	}
	return err
}
