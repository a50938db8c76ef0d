package rdf

import (
	"fmt"
	"strings"
)

// Writer spells facts as statements. The zero value writes N-Triples.
type Writer struct {
	Graph  string // if set, the IRI that makes each statement a quad
	Turtle bool   // whether to shorten IRIs with prefixes

	prefixes map[string]string // for each namespace
}

// mostPrefixes keeps a graph whose every IRI has a namespace of its own from doubling in length.
const mostPrefixes = 100

// Append appends a statement with no line end, after lines for any prefixes that are new.
func (w *Writer) Append(dst []byte, fact [3]string) []byte {
	var terms [3]string
	for i, name := range fact {
		if i != 1 && isBlankName(name) {
			terms[i] = name
		} else {
			dst, terms[i] = w.shorten(dst, IRIOf(name))
		}
	}
	for _, term := range terms {
		dst = append(append(dst, term...), ' ')
	}
	if w.Graph != "" {
		dst = append(dst, "<"+w.Graph+"> "...)
	}
	return append(dst, '.')
}

func (w *Writer) shorten(dst []byte, iri string) (_ []byte, term string) {
	cut := strings.LastIndexAny(iri, "/#:") + 1
	space, local := iri[:cut], iri[cut:]
	if !w.Turtle || local == "" || nameLength(local, startsLabel) < len(local) {
		return dst, "<" + iri + ">"
	}
	prefix, declared := w.prefixes[space]
	if !declared {
		if len(w.prefixes) == mostPrefixes {
			return dst, "<" + iri + ">"
		}
		if w.prefixes == nil {
			w.prefixes = map[string]string{}
		}
		if prefix = ":"; space != Base {
			prefix = fmt.Sprintf("ns%d:", len(w.prefixes)+1)
		}
		w.prefixes[space] = prefix
		dst = fmt.Appendf(dst, "@prefix %s <%s> .\n", prefix, space)
	}
	return dst, prefix + local
}
