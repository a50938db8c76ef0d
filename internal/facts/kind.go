package facts

import (
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"encoding/json/jsontext"

	"github.com/lacuna/lacuna/internal/rdf"
)

// kind is a family of formats.
type kind int

const (
	delimitedKind kind = iota
	rdfKind
	jsonKind
	parquetKind
)

// parquetStart has the byte after the magic too, since PAR1 is also the name of a gene.
const parquetStart = "PAR1\x15"

var startsRecords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[?\s*\{\s*"[^"]*"\s*:|\[\s*\[\s*("|\d+\s*,))`)
})

// kindOf goes by a file's start. The extension only decides whose error a damaged start gets.
func kindOf(start, fileName string) kind {
	text := strings.TrimLeftFunc(start, isSpace)
	line, extension := FirstLine(text), Extension(fileName)
	opens := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	switch {
	case strings.HasPrefix(start, parquetStart):
		return parquetKind
	case rdf.Starts(start):
		return rdfKind
	case opens && (jsontext.Value(line).IsValid() && strings.Contains(line, ",") || startsRecords().MatchString(text) && !strings.Contains(line, "\t")):
		return jsonKind
	case extension == ".nt" || extension == ".nq" || extension == ".ttl":
		return rdfKind
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json":
		return jsonKind
	}
	return delimitedKind
}

// Extension is a file's extension in lower case, without that of any compression.
func Extension(fileName string) string { return filepath.Ext(uncompressedName(fileName)) }

func uncompressedName(fileName string) string {
	name := strings.ToLower(fileName)
	if extension := filepath.Ext(name); extension == ".gz" || extension == ".zst" || extension == ".zstd" {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// kind must come before any reading.
func (s *Source) kind(fileName string) (kind, *Error) {
	const enough = 256 << 10 // for the comments at the top of an ontology
	var start strings.Builder
	if _, err := io.CopyN(&start, s.r, enough); err != nil && !errors.Is(err, io.EOF) {
		return 0, unreadable(err)
	}
	s.r = io.MultiReader(strings.NewReader(start.String()), s.r)
	return kindOf(start.String(), fileName), nil
}
