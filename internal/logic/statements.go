package logic

import (
	"iter"
	"strings"
)

// Statements goes through a file of formulas, giving each statement with the number of its first line. An indented
// line goes on from the one before. Blank lines, and lines that start with #, are passed over.
func Statements(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var lines []string
		number, first := 0, 0
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			number++
			trimmed := strings.TrimSpace(line)
			if trimmed == "" || trimmed[0] == '#' {
				continue
			}
			if lines == nil || line[0] != ' ' && line[0] != '\t' {
				if lines != nil && !yield(first, strings.Join(lines, " ")) {
					return
				}
				lines, first = nil, number
			}
			lines = append(lines, trimmed)
		}
		if lines != nil {
			yield(first, strings.Join(lines, " "))
		}
	}
}
