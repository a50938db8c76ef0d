package facts

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// records is a file whose columns come named and whose cells need no splitting: Parquet or JSON.
type records struct {
	table
	fields []string
	wanted []int // the columns of the head, the relation, the tail, and any truth
}

// setFields finds the columns as it would from a header.
func (t *records) setFields(names []string) *Error {
	header := row{raw: strings.Join(names, ",")}
	for _, name := range names {
		if strings.HasPrefix(name, "__index_level_") { // pandas adds these
			name = ""
		}
		header.cells = append(header.cells, Clean(name))
	}
	if header.filled() < 3 {
		return &Error{Problem: "the only columns are " + excerpt(names...), Advice: "give each row a head, a relation and a tail"}
	}
	if err := t.setHeader(&header, t.opt.Columns); err != nil {
		return err
	}
	t.fields, t.wanted = names, slices.Clone(t.columns[:])
	if !t.judged {
		return nil
	}
	err := t.setTruth(header.cells)
	t.wanted = append(t.wanted, t.truth)
	return err
}

// addRecord takes the wanted cells of a row.
func (t *records) addRecord(cells []string, line int) *Error {
	for i, cell := range cells {
		if cells[i] = Clean(cell); cells[i] == "" {
			return t.badCell(i, "empty", fillAdvice)
		}
		if !isASCII(cell) && !utf8.ValidString(cell) || strings.Contains(cell, "\x00") {
			return t.badCell(i, "not text", "save names as UTF-8, with no zero bytes")
		}
		if len(cell) > maxRowBytes {
			return t.badCell(i, "longer than 1 MiB", "check that this column holds names")
		}
	}
	t.list.Add(cells[head], cells[relation], cells[tail])
	if t.judged {
		return t.judge(cells[3], line)
	}
	return nil
}

const fillAdvice = "fill it in, or delete the row"

// badCell says what the ith wanted cell is.
func (t *records) badCell(i int, is, advice string) *Error {
	role := append(roleNames[:], "judgement")[i]
	return &Error{Problem: "the " + role + " (" + excerpt(t.fields[t.wanted[i]]) + ") is " + is, Advice: advice}
}
