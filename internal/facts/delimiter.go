package facts

import (
	"cmp"
	"path/filepath"
	"strings"
)

// sampleRows is how many rows decide the delimiter, and how far down a header may be.
const sampleRows = 100

// delimiters has the rarest in names first, which settles ties such as "Doe, Jane;knows;Roe, Richard".
var delimiters = []byte{'\t', '|', ';', ','}

// declaredDelimiter reads the line "sep=;" that tells Excel the delimiter.
func declaredDelimiter(text string) (delimiter byte, size int) {
	line := FirstLine(text)
	if bare := strings.Trim(line, `"`); len(bare) == 5 && strings.EqualFold(bare[:4], "sep=") {
		return bare[4], len(line) + LineEndSize(text[len(line):])
	}
	return 0, 0
}

// findDelimiter trusts the text over the extension, since many a .csv holds semicolons or tabs.
func findDelimiter(text, fileName string, columnNames []string, columns int) byte {
	var r row
	for _, delimiter := range delimiters {
		if r.split(text, delimiter, threeCells) && !r.looksLikeComment() && isHeader(r.cells, columnNames) {
			return delimiter
		}
	}
	best := surveyRows(text, '\t', columns)
	if best.splitsMost() {
		return '\t'
	}
	for _, delimiter := range delimiters[1:] {
		if s := surveyRows(text, delimiter, columns); cmp.Or(s.alike-best.alike, s.split-best.split, best.rows-s.rows) > 0 {
			best = s
		}
	}
	// Names are full of spaces, so those are the last resort.
	if !best.splitsMost() && !strings.EqualFold(filepath.Ext(fileName), ".csv") && surveyRows(text, ' ', columns).alike > best.split {
		return ' '
	}
	return best.delimiter
}

// survey says how well a delimiter explains the first rows.
type survey struct {
	delimiter byte
	rows      int
	split     int // rows with more than one cell
	alike     int // rows with the commonest number of cells, among those with enough
}

func (s survey) splitsMost() bool { return 2*s.split > s.rows }

func surveyRows(text string, delimiter byte, columns int) survey {
	s := survey{delimiter: delimiter}
	rowsOfWidth := map[int]int{}
	for r := range sample(text, delimiter) {
		if r.looksLikeComment() {
			continue
		}
		s.rows++
		if r.filled() > 1 {
			s.split++
		}
		if width := r.used(); r.filled() >= columns && !r.broken {
			rowsOfWidth[width]++
			s.alike = max(s.alike, rowsOfWidth[width])
		}
	}
	return s
}
