package facts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// readParquet takes the source, and the reader that it was made from.
func (t *records) readParquet(src *Source, raw io.Reader) (trouble *Error) {
	defer func() {
		if r := recover(); r != nil { // the library trusts what a file says of itself
			trouble = unreadable(fmt.Errorf("%v", r))
		}
	}()
	file, err := openParquet(src, raw)
	if err != nil {
		return unreadable(err)
	}
	all := file.Root().Columns()
	names := make([]string, len(all))
	for i, column := range all {
		names[i] = column.Name()
	}
	if err := t.setFields(names); err != nil {
		return err
	}
	cursors := make([]cursor, len(t.wanted))
	for i, at := range t.wanted {
		if !all[at].Leaf() || all[at].Repeated() {
			return t.badCell(i, "a list or a struct", "give one string or integer, and a row for each fact")
		}
		cursors[i] = newCursor(all[at])
		defer func() { _ = cursors[i].pages.Close() }()
	}
	cells := make([]string, len(cursors))
	for row := 1; int64(row) <= file.NumRows(); row++ {
		if err := t.addParquetRow(cursors, cells, row); err != nil {
			err.Problem = fmt.Sprintf("in row %d, %s", row, err.Problem)
			return err
		}
	}
	return nil
}

func (t *records) addParquetRow(cursors []cursor, cells []string, row int) *Error {
	for i := range cursors {
		value, err := cursors[i].next()
		if err != nil {
			return unreadable(err)
		}
		if value.IsNull() {
			return t.badCell(i, "null", fillAdvice)
		}
		var ok bool
		if cells[i], ok = cursors[i].spell(value); !ok {
			return t.badCell(i, "neither text nor a whole number", "convert the column to strings")
		}
	}
	return t.addRecord(cells, row)
}

// openParquet must start from the file's end, so what is piped or compressed is first read whole.
func openParquet(src *Source, raw io.Reader) (*parquet.File, error) {
	options := []parquet.FileOption{parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)}
	if file, isFile := raw.(*os.File); isFile {
		start := make([]byte, len(parquetStart))
		_, _ = file.ReadAt(start, 0) // a pipe refuses
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && string(start) == parquetStart {
			return parquet.OpenFile(file, info.Size(), options...)
		}
	}
	data, err := io.ReadAll(src.r)
	if err != nil {
		return nil, err
	}
	return parquet.OpenFile(bytes.NewReader(data), int64(len(data)), options...)
}

// cursor steps through a column, so that the others are never decoded.
type cursor struct {
	pages   parquet.Pages
	page    parquet.Page
	values  parquet.ValueReader // of the page
	buffer  []parquet.Value
	ready   []parquet.Value
	logical string // what the column's bits mean, if the file says
}

func newCursor(column *parquet.Column) cursor {
	c := cursor{pages: column.Pages(), buffer: make([]parquet.Value, 1024)}
	if logical := column.Type().LogicalType(); logical != nil {
		c.logical = logical.String()
	}
	return c
}

func (c *cursor) next() (value parquet.Value, err error) {
	for len(c.ready) == 0 {
		if c.values == nil {
			parquet.Release(c.page)
			if c.page, err = c.pages.ReadPage(); err != nil {
				return value, err
			}
			c.values = c.page.Values()
		}
		n, err := c.values.ReadValues(c.buffer)
		if c.ready = c.buffer[:n]; errors.Is(err, io.EOF) {
			c.values = nil
		} else if err != nil || n == 0 {
			return value, errors.Join(err, io.ErrNoProgress)
		}
	}
	value, c.ready = c.ready[0], c.ready[1:]
	return value, nil
}

// spell refuses dates, decimals and fractions, whose stored form is not what the user sees.
func (c *cursor) spell(v parquet.Value) (name string, ok bool) {
	integer, unsigned := c.logical == "" || strings.HasPrefix(c.logical, "INT("), strings.HasSuffix(c.logical, "false)")
	switch kind := v.Kind(); {
	case kind == parquet.ByteArray:
		return string(v.ByteArray()), !strings.HasPrefix(c.logical, "DECIMAL")
	case kind == parquet.Int32 && unsigned:
		return strconv.FormatUint(uint64(v.Uint32()), 10), integer
	case kind == parquet.Int64 && unsigned:
		return strconv.FormatUint(v.Uint64(), 10), integer
	case kind == parquet.Int32 || kind == parquet.Int64 || kind == parquet.Boolean:
		return v.String(), integer
	case kind == parquet.Double: // as pandas makes of integers that once had a null among them
		x := v.Double()
		return strconv.FormatInt(int64(x), 10), x == math.Trunc(x) && math.Abs(x) < 1<<53
	case c.logical == "UUID":
		b := v.ByteArray()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), true
	}
	return "", false
}
