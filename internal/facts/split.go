package facts

import (
	"strings"
)

// row is the cells on one line, or on several when a quoted cell holds a line break.
//
// encoding/csv cannot stand in for this file: its lazy quotes merge TSV rows, it knows no CR line ends, and it rewrites
// CRLF inside a cell.
type row struct {
	cells  []string // cleaned
	raw    string   // as written, without the line end
	size   int      // bytes, with the line end
	lines  int
	quoted int // cells that were in quotes
}

// width is the number of cells that a row may have. Empty ones after those do not count.
type width struct{ least, most int }

var threeCells = width{3, 3}

func (w width) fits(r *row) bool { return len(r.cells) >= w.least && r.used() <= w.most }

// used is the number of cells up to the last that holds something.
func (r *row) used() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// split parses the row at the start of text. It reports false when a quote is broken, and r is then the first line,
// split as if quotes meant nothing.
func (r *row) split(text string, delimiter byte, want width) bool {
	if line := FirstLine(text); delimiter != ' ' && !strings.Contains(line, `"`) {
		r.splitPlain(line, delimiter)
		r.size = len(line) + LineEndSize(text[len(line):])
		return true
	}
	ok := r.splitQuoted(text, delimiter, false)
	if !ok || delimiter == '\t' && r.quoted > 0 && r.swallowsCells(want) {
		r.splitQuoted(text, delimiter, true)
	}
	return ok
}

// splitPlain is the fast path, for a line with no quotes.
func (r *row) splitPlain(line string, delimiter byte) {
	r.cells, r.raw, r.lines, r.quoted = r.cells[:0], line, 1, 0
	for {
		end := strings.IndexByte(line, delimiter)
		if end < 0 {
			r.cells = append(r.cells, unguardFormula(Clean(line), delimiter))
			return
		}
		r.cells = append(r.cells, unguardFormula(Clean(line[:end]), delimiter))
		line = line[end+1:]
	}
}

// swallowsCells reports whether two stray quotes in TSV, as in "Heroes and 12", have passed for one quoted cell.
// A cell with both tabs and line breaks could hide whole rows, so it counts only where every cell is in quotes.
func (r *row) swallowsCells(want width) bool {
	hidesTabs := strings.Count(r.raw, "\t") >= len(r.cells)
	return !want.fits(r) || r.lines > 1 && hidesTabs && r.quoted < len(r.cells)
}

// splitQuoted lets quotes enclose delimiters and line breaks, unless confined.
func (r *row) splitQuoted(text string, delimiter byte, confined bool) bool {
	r.cells, r.lines, r.quoted = r.cells[:0], 1, 0
	for rest := text; ; rest = rest[1:] {
		if delimiter == ' ' {
			rest = strings.TrimLeft(rest, " ")
		}
		size := cellEnd(rest, delimiter)
		cell := Clean(rest[:size])
		if strings.HasPrefix(cell, `"`) {
			within := rest
			if confined {
				within = rest[:size]
			}
			if content, end, ok := unquote(within, delimiter); ok {
				cell, size = Clean(content), end
				r.lines += CountLineEnds(content)
				r.quoted++
			} else if delimiter != '\t' && !confined {
				return false
			}
		}
		r.cells = append(r.cells, unguardFormula(cell, delimiter))
		if rest = rest[size:]; rest == "" || rest[0] != delimiter {
			r.raw = text[:len(text)-len(rest)]
			r.size = len(r.raw) + LineEndSize(rest)
			return true
		}
	}
}

func cellEnd(text string, delimiter byte) int {
	for i := range len(text) {
		if c := text[i]; c == delimiter || c == '\n' || c == '\r' {
			return i
		}
	}
	return len(text)
}

// LineEndSize measures the line end that text starts with, if it is not empty.
func LineEndSize(text string) int {
	if strings.HasPrefix(text, "\r\n") {
		return 2
	}
	return min(1, len(text))
}

// FirstLine is text up to its first line end.
// It searches a block at a time, or each line of a file with CR line ends would cost a search of all the text.
func FirstLine(text string) string {
	const blockSize = 256
	for start := 0; start < len(text); start += blockSize {
		block := text[start:min(start+blockSize, len(text))]
		end := strings.IndexByte(block, '\n')
		if end >= 0 {
			block = block[:end]
		}
		if cr := strings.IndexByte(block, '\r'); cr >= 0 {
			end = cr
		}
		if end >= 0 {
			return text[:start+end]
		}
	}
	return text
}

// unquote reads the quoted cell at the start of text, and the spaces round it.
func unquote(text string, delimiter byte) (content string, size int, ok bool) {
	for _, escaped := range []string{`""`, `\"`} { // R writes the second
		open := strings.IndexByte(text, '"')
		end := closingQuote(text, open+1, escaped)
		if end < 0 {
			continue
		}
		size = end + 1 + cellEnd(text[end+1:], delimiter)
		if Clean(text[end+1:size]) == "" {
			return strings.ReplaceAll(text[open+1:end], escaped, `"`), size, true
		}
	}
	return "", 0, false
}

// closingQuote finds the first quote from start on that is not part of an escaped one, or gives -1.
func closingQuote(text string, start int, escaped string) int {
	for {
		i := strings.IndexByte(text[start:], '"')
		if i < 0 {
			return -1
		}
		switch i += start; {
		case strings.HasPrefix(text[i:], escaped):
			start = i + 2
		case i > start && text[i-1:i+1] == escaped:
			start = i + 1
		default:
			return i
		}
	}
}

// isBlank counts in the rule under the header of a Markdown table.
func (r *row) isBlank() bool {
	return r.used() == 0 || strings.HasPrefix(r.raw, "|") && strings.Contains(r.raw, "---") && strings.Trim(r.raw, "|-: ") == ""
}

// looksLikeComment tells "# a remark" from a name such as #hashtag.
func (r *row) looksLikeComment() bool {
	if !strings.HasPrefix(r.cells[0], "#") {
		return false
	}
	text := strings.TrimLeftFunc(r.raw, isSpace)
	return startsComment(text) || strings.HasPrefix(text, "#") && r.used() == 1
}

func startsComment(text string) bool {
	return strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
}

// filled is the number of cells that hold something.
func (r *row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// firstRows is the text that a layout is worked out from.
func (s *Source) firstRows() (string, *Error) {
	text, err := s.Peek()
	if err == nil && len(FirstLine(text)) > maxRowBytes {
		return "", tooLong(1)
	}
	return text, err
}

// eachRow hands the rest of the rows to take, and gives the line to its error.
func (s *Source) eachRow(delimiter byte, want width, take func(r *row, wellQuoted bool, line int) *Error) *Error {
	var r row
	for {
		text, err := s.Peek()
		if err != nil || text == "" {
			return err
		}
		ok := r.split(text, delimiter, want)
		if r.size > maxRowBytes {
			return tooLong(s.line)
		}
		if err := take(&r, ok, s.line); err != nil {
			err.Line = s.line
			return err
		}
		s.skip(r.size, r.lines)
	}
}
