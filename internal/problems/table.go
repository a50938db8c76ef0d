package problems

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/facts"
)

// table is how a file of rows is laid out.
type table struct {
	columns
	delimiter byte
	width     int
	header    []string // none, if the file has none
	start     int      // the bytes before the first problem
}

// mostTitleRows is how far down a header may be.
const mostTitleRows = 10

const headerAdvice = "add a header that names the columns premise and hypothesis, and id and label if there are such"

// findTable works out the layout from the start of a file. It gives nil for a file that is not a table.
func findTable(start, name string) (*table, *facts.Error) {
	for _, delimiter := range facts.Delimiters() {
		rows := facts.FirstRows(start, delimiter)
		for _, row := range rows[:min(len(rows), mostTitleRows)] {
			if c, found := findColumns(row.Cells); found {
				return &table{columns: c, delimiter: delimiter, width: row.Width, header: row.Cells, start: row.End}, nil
			}
		}
	}
	rows := facts.FirstRows(start, '\t')
	if slices.ContainsFunc(rows, hasTwoCells) {
		return guessTable(rows)
	}
	// Sentences have commas too, so without a header it takes more to make a table, and that is not read by guess.
	for _, delimiter := range facts.Delimiters()[1:] {
		if rows := facts.FirstRows(start, delimiter); looksDelimited(rows, name) {
			return nil, &facts.Error{Line: rows[0].Line, Problem: "this looks like a table, and no row names its columns", Advice: headerAdvice}
		}
	}
	return nil, nil
}

// hasTwoCells is not misled by a sentence with tabs before or after it.
func hasTwoCells(row facts.Row) bool {
	return slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }) < len(row.Cells)-1
}

func looksDelimited(rows []facts.Row, name string) bool {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row facts.Row) bool { return row.Width < 2 }) {
		return false
	}
	last := func(row facts.Row) string { return row.Cells[len(row.Cells)-1] }
	first := func(row facts.Row) string { return row.Cells[0] }
	return strings.Contains(strings.ToLower(name), ".csv") || looksLikeHeader(rows) || all(rows, last, isLabel) || all(rows, first, isNumber)
}

// looksLikeHeader reports a first row of bare names over rows that are more than that.
func looksLikeHeader(rows []facts.Row) bool {
	hasText := func(row facts.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return !isName(cell) })
	}
	return !hasText(rows[0]) && slices.ContainsFunc(rows[1:], hasText)
}

// guessTable lays out TSV with no header: perhaps an id, the two sentences, and then perhaps scores, a label and more.
func guessTable(rows []facts.Row) (*table, *facts.Error) {
	t := &table{id: -1, label: -1, group: -1, delimiter: '\t'}
	for _, row := range rows {
		t.width = max(t.width, len(row.Cells))
	}
	column := func(i int, is func(string) bool) bool {
		return all(rows, func(row facts.Row) string { return cellAt(row.Cells, i) }, is)
	}
	unclear := &facts.Error{Line: rows[0].Line, Problem: "it is not clear which columns hold the premise and the hypothesis", Advice: headerAdvice}
	switch {
	case column(0, func(cell string) bool { return isLabel(cell) && !isNumber(cell) }):
		t.label, t.premise = 0, 1
	case column(0, isLabel) && repeatsFirstCell(rows): // numbers that could be labels as well as ids
		return nil, unclear
	case column(0, isID):
		t.id, t.premise = 0, 1
	}
	t.hypothesis = t.premise + 1
	next := t.hypothesis + 1
	for ; t.label < 0 && next < t.width; next++ {
		if mostly(rows, next, isLabel) {
			t.label = next
		} else if !column(next, isNumber) {
			break
		}
	}
	if looksLikeHeader(rows) || t.width <= t.hypothesis || t.label < 0 && next < t.width || column(t.premise, isNumber) || column(t.hypothesis, isLabel) {
		return nil, unclear
	}
	return t, nil
}

func repeatsFirstCell(rows []facts.Row) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		seen[row.Cells[0]] = true
	}
	return len(seen) < len(rows)
}

// all reports that a cell is filled in some row, and passes a test wherever it is.
func all(rows []facts.Row, cell func(facts.Row) string, is func(string) bool) bool {
	passed, filled := count(rows, cell, is)
	return filled > 0 && passed == filled
}

// mostly lets a column have a few slips, which are then reported with their lines.
func mostly(rows []facts.Row, column int, is func(string) bool) bool {
	passed, filled := count(rows, func(row facts.Row) string { return cellAt(row.Cells, column) }, is)
	return 4*passed > 3*filled
}

func count(rows []facts.Row, cell func(facts.Row) string, is func(string) bool) (passed, filled int) {
	for _, row := range rows {
		if text := cell(row); text != "" {
			if filled++; is(text) {
				passed++
			}
		}
	}
	return passed, filled
}

func isLabel(cell string) bool {
	_, err := readLabel(cell)
	return err == nil
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

func isName(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// isID reports a cell that is neither a sentence nor a formula.
func isID(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && !strings.ContainsAny(cell, " (")
}

func (t *table) read(source *facts.Source) (problems []Problem, _ *facts.Error) {
	source.Skip(t.start)
	err := source.EachRow(t.delimiter, t.width, func(row facts.Row) *facts.Error {
		switch {
		case t.header != nil && slices.Equal(row.Cells, t.header): // files that were joined
			return nil
		case row.Width <= max(t.premise, t.hypothesis):
			return &facts.Error{Problem: fmt.Sprintf("the row has %d of its %d cells", row.Width, t.width), Advice: "give every cell, and one problem a row"}
		case len(row.Cells) > t.width:
			return &facts.Error{
				Problem: fmt.Sprintf("the row has %d cells, not %d", len(row.Cells), t.width),
				Advice:  fmt.Sprintf("put a sentence that holds %q in double quotes", t.delimiter),
			}
		}
		p, err := t.problem(row.Cells, row.Line)
		if p.Premises[0].Text != "" || p.Hypothesis.Text != "" || p.Gold != "" { // not a row of totals or units
			problems = append(problems, p)
		}
		return err
	})
	return problems, err
}
