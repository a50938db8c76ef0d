package facts

import "strings"

// AppendHeader appends a line of column names, which must be plain words.
func AppendHeader(dst []byte, delimiter byte, names []string) []byte {
	return append(append(dst, strings.Join(names, string(delimiter))...), '\n')
}

// AppendRow appends a line of TSV or CSV that Read splits into the same cells. It quotes only where it must.
func AppendRow(dst []byte, delimiter byte, cells []string) []byte {
	quoteAll := hidesRows(cells, delimiter) || isKnownHeader(cells) || len(cells) == 1 && cells[0] == ""
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, delimiter)
		}
		if quoteAll || needsQuotes(cell, delimiter) || i == 0 && startsComment(cell) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		dst = append(dst, cell...)
	}
	return append(dst, '\n')
}

// hidesRows is the writer's side of swallowsCells.
func hidesRows(cells []string, delimiter byte) bool {
	tab, lineBreak := false, false
	for _, cell := range cells {
		tab = tab || strings.Contains(cell, "\t")
		lineBreak = lineBreak || len(FirstLine(cell)) < len(cell)
	}
	return delimiter == '\t' && tab && lineBreak
}

func needsQuotes(cell string, delimiter byte) bool {
	if delimiter != '\t' {
		// In many countries a spreadsheet splits at semicolons, which would uncover a formula after one.
		return strings.ContainsAny(cell, ",;\"\t\r\n")
	}
	if cellEnd(cell, '\t') < len(cell) {
		return true
	}
	// "Weird Al" Yankovic reads back as it is. A cell that passes for quoted, or leaves a quote open, does not.
	cell = strings.TrimFunc(cell, isSpace)
	if !strings.HasPrefix(cell, `"`) {
		return false
	}
	end := closingQuote(cell, 1, `""`)
	return end < 0 || end == len(cell)-1 || strings.Contains(cell, `\"`)
}

// GuardFormula puts an apostrophe before text that a spreadsheet would run as a formula, for a CSV cell. Text that
// already looks guarded gets one too, so that Read can always take one off.
func GuardFormula(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

// unguardFormula takes semicolons too, which is how many spreadsheets save a CSV file again.
func unguardFormula(cell string, delimiter byte) string {
	if (delimiter == ',' || delimiter == ';') && strings.HasPrefix(cell, "'") && isFormula(cell) {
		return Clean(cell[1:])
	}
	return cell
}

func isFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	return text != "" && strings.IndexByte("=+-@", text[0]) >= 0
}
