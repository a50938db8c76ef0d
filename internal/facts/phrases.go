package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/graph"
)

// ReadPhrases reads textual triples: facts whose relation is a phrase, which may be empty. It gives each one's line.
func ReadPhrases(src *Source, name string) (list *graph.List, lines []int32, _ *Error) {
	t := &table{phrases: true, list: newFiller()}
	err := t.read(src, name, false)
	if err == nil && t.header == "" {
		first := namesOf(&t.list.Entities, &t.list.Relations, t.list.Facts[0])
		if slices.ContainsFunc(first[:], documentColumn.MatchString) && !strings.Contains(first[relation], " ") {
			err = &Error{Line: t.firstLine, Problem: "the columns (" + excerpt(first[:]...) + ") are not those of textual triples", Advice: phrasesAdvice}
		}
	}
	if err != nil && strings.Contains(err.Advice, "--") { // those options are for files of facts
		err.Advice = phrasesAdvice
	}
	return t.list.List, t.lines, err
}

const phrasesAdvice = "start the file with the header head, phrase, tail; give documents as plain text"

// documentColumn matches what heads a table of documents, which could pass for triples.
var documentColumn = regexp.MustCompile(`(?i)^(text|sentence|body|content|abstract)$`)

// StartsWithTriples tells rows of triples from prose, by a header or else by two tabs in each of the first rows.
func StartsWithTriples(text string) bool {
	var r row
	for _, delimiter := range delimiters {
		if r.split(text, delimiter, threeCells) && isKnownHeader(r.cells) {
			return true
		}
	}
	rows := 0
	for r := range sample(text, '\t') {
		if len(r.cells) != 3 || r.cells[head] == "" || r.cells[tail] == "" {
			return false
		}
		rows++
	}
	return rows > 0
}
