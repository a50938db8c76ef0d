package facts

import (
	"io"
	"regexp"
	"slices"
	"strings"
)

// ReadPairs returns the rows of a file that gives entities a name or a type: an id, and then its value. Further
// columns, such as a description, are ignored. An error is always an *Error.
func ReadPairs(r io.Reader, name string) ([][2]string, error) { return readPairs(r, name, false) }

// ReadNames is ReadPairs for names, which may also be the labels in a file of RDF.
func ReadNames(r io.Reader, name string) ([][2]string, error) { return readPairs(r, name, true) }

func readPairs(r io.Reader, name string, labels bool) ([][2]string, error) {
	t := pairTable{id: 0, value: 1, labels: labels}
	if err := t.read(r, name); err != nil {
		err.File = name
		return nil, err
	}
	return t.pairs, nil
}

// pairTable is a file of pairs, part read.
type pairTable struct {
	layout
	id, value int  // columns
	labels    bool // whether RDF is taken
	headerRow []string
	pairs     [][2]string
}

// The words of a header. Where several columns could be the value, the earliest pattern wins.
var (
	idWord     = regexp.MustCompile(`(?i)^[#?:]?\s*((entity|node|item|wikidata)[ _-]?(id|uri|iri)?|[qm]?id|uri|iri|key|code|identifier|subject)$`)
	valueWords = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^[?:]?((entity|node|item|pref)[ _-]?)?(name|label|title)s?$`),
		regexp.MustCompile(`(?i)^[?:]?((entity|node|item)[ _-]?)?(alias(es)?|synonyms?|mention|text|(types?|class|category)([ _-]?id)?)$`),
	}
)

func (t *pairTable) read(r io.Reader, name string) *Error {
	src, err := NewSource(r)
	if err != nil {
		return err
	}
	defer src.Close()
	if kind, err := src.kind(name); err != nil {
		return err
	} else if kind == rdfKind && t.labels {
		return t.readLabels(src)
	} else if kind == rdfKind {
		return notRows()
	}
	text, err := src.firstRows()
	if err != nil {
		return err
	}
	if err := t.findLayout(text, name); err != nil {
		return err
	}
	src.Skip(t.start)
	if err := src.eachRow(t.delimiter, t.width, t.add); err != nil {
		return err
	}
	if len(t.pairs) == 0 {
		return &Error{Problem: "there are no rows", Advice: "give an id and its name or type on each line, with a tab or a comma between them"}
	}
	return nil
}

func (t *pairTable) readLabels(src *Source) *Error {
	contents, err := readRDF(src)
	if err != nil {
		return err
	}
	if t.pairs = BestFirst(contents.Labels); len(t.pairs) == 0 {
		return &Error{Problem: "there are no labels", Advice: "give names with rdfs:label, skos:prefLabel or schema:name"}
	}
	return nil
}

func (t *pairTable) findLayout(text, name string) *Error {
	if t.delimiter, t.start = declaredDelimiter(text); t.start == 0 {
		t.delimiter = findDelimiter(text, name, nil, 2)
	}
	if t.delimiter != '\t' && otherFormat.MatchString(text) {
		return notRows()
	}
	rows := slices.Collect(sample(text[t.start:], t.delimiter))
	isPair := func(r *sampled) bool { return r.filled() >= 2 && !r.looksLikeComment() }
	t.width = width{2, 2}
	for i, r := range rows {
		if t.takeHeader(r.cells) {
			t.start += r.offset + r.size
			if i+1 < len(rows) && hasRowNames(r, rows[i+1]) {
				t.id, t.value, t.width.most = t.id+1, t.value+1, t.width.most+1
			}
			break
		}
		if isPair(r) {
			t.id = slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
			t.value, t.width.most = t.id+1, t.id+2
			// A description is in most rows. In a few, more cells mean a name that lacks its quotes.
			wider := slices.DeleteFunc(slices.Clone(rows), func(r *sampled) bool { return r.used() <= t.width.most })
			if t.delimiter != ' ' && 2*len(wider) > len(rows) {
				t.width.most = r.used()
			}
			break
		}
	}
	t.width.least = max(t.id, t.value) + 1
	if t.delimiter == '\t' { // no name holds one
		t.width.most = maxRowBytes
	}
	return nil
}

// takeHeader finds the columns by their names, and reports whether it could.
func (t *pairTable) takeHeader(cells []string) bool {
	id := slices.IndexFunc(cells, idWord.MatchString)
	for _, word := range valueWords {
		if value := slices.IndexFunc(cells, word.MatchString); id >= 0 && value >= 0 {
			t.id, t.value, t.headerRow, t.width.most = id, value, cells, len(cells)
			return true
		}
	}
	return false
}

func (t *pairTable) add(r *row, wellQuoted bool, _ int) *Error {
	switch {
	case r.isBlank(), r.looksLikeComment(), slices.EqualFunc(r.cells, t.headerRow, strings.EqualFold):
		return nil
	case !wellQuoted:
		return brokenQuote()
	case !t.width.fits(r):
		return t.wrongWidth(r, t.width)
	case r.cells[t.id] == "":
		return &Error{Problem: "the id is empty", Advice: fillAdvice}
	case r.cells[t.value] == "":
		return &Error{Problem: "the cell for " + excerpt(r.cells[t.id]) + " is empty", Advice: fillAdvice}
	}
	// Copies, or each pair would keep a whole window of the file alive.
	t.pairs = append(t.pairs, [2]string{strings.Clone(r.cells[t.id]), strings.Clone(r.cells[t.value])})
	return nil
}
