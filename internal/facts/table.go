package facts

// Delimiters lists what may stand between cells, the rarest in text first.
func Delimiters() []byte { return delimiters }

// Row is a row of any table, with its cells cleaned.
type Row struct {
	Cells []string // up to the last that holds something
	Width int      // the number of cells, empty ones too
	Line  int
	End   int // in FirstRows, the bytes of text up to the next row
}

func (r *row) public(line int) Row {
	return Row{Cells: r.cells[:r.used()], Width: len(r.cells), Line: line}
}

// FirstRows splits the first hundred rows of a text, and leaves out blank ones and comments.
func FirstRows(text string, delimiter byte) (rows []Row) {
	for line, offset := 1, 0; offset < len(text) && len(rows) < sampleRows; {
		var r row
		// No width is known, so quotes in TSV are believed only where they hide no tab.
		r.split(text[offset:], delimiter, width{})
		if offset += r.size; !r.isBlank() && !r.isRemark() {
			rows = append(rows, r.public(line))
			rows[len(rows)-1].End = offset
		}
		line += r.lines
	}
	return rows
}

// EachRow hands the remaining rows of a table with that many columns to take, and gives the line to its error. It
// leaves out blank rows and comments. The cells last only for the call.
func (s *Source) EachRow(delimiter byte, columns int, take func(Row) *Error) *Error {
	return s.eachRow(delimiter, width{columns, columns}, func(r *row, wellQuoted bool, line int) *Error {
		switch {
		case r.isBlank(), r.isRemark():
			return nil
		case !wellQuoted:
			return brokenQuote()
		}
		return take(r.public(line))
	})
}

// isRemark is a comment that cannot be a row of the table, such as a header that starts with "#".
func (r *row) isRemark() bool { return r.used() == 1 && r.looksLikeComment() }
