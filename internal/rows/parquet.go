package rows

import (
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
)

const (
	typingRows = 4096    // the first rows, which give the columns their types
	groupRows  = 1 << 20 // are held in memory at once
)

func writeParquet(w io.Writer, fields []string, rows iter.Seq[[]any]) error {
	t := parquetTable{w: w, fields: fields}
	for values := range rows {
		if t.waiting = append(t.waiting, slices.Clone(values)); len(t.waiting) == typingRows {
			if err := t.flush(); err != nil {
				return err
			}
		}
	}
	if err := t.flush(); err != nil {
		return err
	}
	return t.writer.Close()
}

type parquetTable struct {
	w       io.Writer
	fields  []string
	waiting [][]any
	types   []reflect.Type
	writer  *parquet.GenericWriter[any]
}

// start describes the columns by a struct, since a parquet.Group would sort them.
func (t *parquetTable) start() {
	var columns []reflect.StructField
	for i, field := range t.fields {
		t.types = append(t.types, t.typeOf(i))
		tag := reflect.StructTag(fmt.Sprintf("parquet:%q", field))
		columns = append(columns, reflect.StructField{Name: fmt.Sprint("Column", i), Type: reflect.PointerTo(t.types[i]), Tag: tag})
	}
	schema := parquet.NewSchema("rows", parquet.SchemaOf(reflect.New(reflect.StructOf(columns)).Interface()))
	t.writer = parquet.NewGenericWriter[any](t.w, schema, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows))
}

// typeOf is the type that a column's values share, or else string.
func (t *parquetTable) typeOf(column int) (shared reflect.Type) {
	for _, values := range t.waiting {
		if own := reflect.TypeOf(values[column]); shared == nil {
			shared = own
		} else if own != nil && own != shared {
			return reflect.TypeFor[string]()
		}
	}
	if shared == nil {
		return reflect.TypeFor[string]()
	}
	return shared
}

func (t *parquetTable) flush() error {
	if t.writer == nil {
		t.start()
	}
	batch := make([]parquet.Row, len(t.waiting))
	for i, values := range t.waiting {
		batch[i] = make(parquet.Row, len(values))
		for column, value := range values {
			switch {
			case isMissing(value):
				batch[i][column] = parquet.NullValue().Level(0, 0, column)
			case t.types[column].Kind() == reflect.String:
				batch[i][column] = parquet.ByteArrayValue([]byte(exact(value))).Level(0, 1, column)
			case t.types[column] == reflect.TypeOf(value):
				batch[i][column] = parquet.ValueOf(value).Level(0, 1, column)
			default:
				return fmt.Errorf("the field %s changes its type, which Parquet does not allow; use --format jsonl", t.fields[column])
			}
		}
	}
	t.waiting = t.waiting[:0]
	_, err := t.writer.WriteRows(batch)
	return err
}
