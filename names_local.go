package lacuna

import (
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rdf"
)

// withLocalName is the ids whose IRIs end in a name.
func withLocalName(names *graph.Names, name string) (ids []int32) {
	for id := range int32(names.Len()) {
		if name != "" && rdf.LocalName(names.Name(id)) == name {
			ids = append(ids, id)
		}
	}
	return ids
}

// withLocalNames adds a row of an id and its local name for each IRI that has no row, so that reasons can be read.
// It leaves out a local name that could mean something else, or that text would have as a mere number.
func withLocalNames(ids *graph.Names, rows [][2]string) [][2]string {
	var locals [][2]string
	uses := map[string]int{}
	for id := range int32(ids.Len()) {
		name := ids.Name(id)
		if local := rdf.LocalName(name); strings.ContainsFunc(local, unicode.IsLetter) && !has(ids, local) {
			locals = append(locals, [2]string{name, local})
			uses[local]++
		}
	}
	if len(locals) == 0 {
		return rows
	}
	named := map[string]bool{}
	for _, row := range rows {
		named[facts.Clean(row[0])] = true
		uses[facts.Clean(row[1])]++
	}
	for _, row := range locals {
		if !named[row[0]] && uses[row[1]] == 1 {
			rows = append(rows, row)
		}
	}
	return rows
}
