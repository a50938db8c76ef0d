package facts

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/graph"
)

// Write writes facts as TSV that Read, with default options, gives back. Other tools expect no header, so there is one
// only where the first rows would be misread without it. A name that Read could never have given is an error.
func Write(w io.Writer, entities, relations *graph.Names, facts []graph.Fact) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if len(facts) > 0 && needsHeader(entities, relations, facts) {
		if _, err := out.Write(AppendHeader(nil, '\t', roleNames[:])); err != nil {
			return err
		}
	}
	var line []byte
	for _, f := range facts {
		names := namesOf(entities, relations, f)
		for _, name := range names {
			if name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x00") || name != Clean(name) {
				return fmt.Errorf("cannot write the name %s: it would not read back the same", excerpt(name))
			}
		}
		if line = AppendRow(line[:0], '\t', names[:]); len(line) > maxRowBytes {
			return fmt.Errorf("cannot write the fact %s: it is longer than 1 MiB", excerpt(names[:]...))
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

// needsHeader puts the reader's own questions to the start of the file, so the two cannot drift apart.
func needsHeader(entities, relations *graph.Names, facts []graph.Fact) bool {
	var start []byte
	for i := 0; i < len(facts) && len(start) < lookahead; i++ {
		names := namesOf(entities, relations, facts[i])
		start = AppendRow(start, '\t', names[:])
	}
	found, err := findLayout(string(start[:min(len(start), lookahead)]), "", Options{}, false)
	plain := layout{delimiter: '\t', columns: columns{0, 1, 2}, width: threeCells}
	return err != nil || found != plain || isZstd(start) || kindOf(string(start), "") != delimitedKind ||
		startsWithStranger(entities, relations, facts)
}
