// Package rows writes results as a table for people, or as TSV, CSV, JSON, Parquet or RDF for programs.
//
// A value is a string, an int, an int64, a bool, a float32, a float64 or nil. NaN counts as nil.
package rows

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
)

// Format is a way to write rows.
type Format string

// The formats, as --format names them.
const (
	Table   Format = "table"
	TSV     Format = "tsv"
	CSV     Format = "csv"
	JSON    Format = "json"
	JSONL   Format = "jsonl"
	Parquet Format = "parquet"

	// These are for rows that start with a head, a relation and a tail.
	NTriples Format = "nt"
	NQuads   Format = "nq"
	Turtle   Format = "ttl"
)

// IsRDF reports a format that holds only facts.
func (f Format) IsRDF() bool { return f == NTriples || f == NQuads || f == Turtle }

// Write writes rows, each with one value per field. All formats but Table stream, and the caller may reuse a row's slice.
// A Table is wrapped to fit when w is a terminal.
func Write(w io.Writer, format Format, fields []string, rows iter.Seq[[]any]) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var err error
	switch format {
	case Table:
		err = writeTable(out, terminalWidth(w), fields, rows)
	case TSV:
		err = writeDelimited(out, '\t', fields, rows)
	case CSV:
		err = writeDelimited(out, ',', fields, rows)
	case JSON:
		err = writeJSONArray(out, fields, rows)
	case JSONL:
		err = writeJSONLines(out, fields, rows)
	case Parquet:
		err = writeParquet(out, fields, rows)
	case NTriples, NQuads, Turtle:
		err = writeRDF(out, format, fields, rows)
	default:
		err = fmt.Errorf("unknown format %q; use table, tsv, csv, json, jsonl or parquet", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// WriteOne writes a result that is a single record: one object in JSON, and a line for each field in a table.
func WriteOne(w io.Writer, format Format, fields []string, values []any) error {
	switch format {
	case Table:
		return writeRecord(w, terminalWidth(w), fields, values)
	case JSON:
		format = JSONL
	}
	return Write(w, format, fields, slices.Values([][]any{values}))
}
