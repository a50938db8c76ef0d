package rows

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/lacuna/lacuna/internal/rdf"
)

// scoredGraph keeps a model's opinions apart in a store. No name's IRI has a slash after the base.
const scoredGraph = rdf.Base + "graph/scored"

func writeRDF(w io.Writer, format Format, fields []string, rows iter.Seq[[]any]) error {
	if len(fields) < 3 || !slices.Equal(fields[:3], []string{"head", "relation", "tail"}) {
		return fmt.Errorf("these rows are not facts, so they cannot be written as %s", format)
	}
	statements := rdf.Writer{Turtle: format == Turtle}
	if format == NQuads && len(fields) > 3 {
		statements.Graph = scoredGraph
	}
	var line []byte
	for values := range rows {
		line = statements.Append(line[:0], [3]string{exact(values[0]), exact(values[1]), exact(values[2])})
		before := " #"
		for i := 3; format == Turtle && i < len(fields); i++ {
			if text := exact(values[i]); text != "" {
				line, before = fmt.Appendf(line, "%s %s: %s", before, fields[i], Printable(text)), ";"
			}
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
