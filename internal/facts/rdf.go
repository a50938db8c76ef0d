package facts

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rdf"
)

// Label is something that a file of RDF calls an entity or a relation.
type Label struct {
	ID, Name string
	rank     int // the lowest is the one to show
}

// BestFirst gives rows of an id and a name, in which each id's first is the one to show.
func BestFirst(labels []Label) (rows [][2]string) {
	for _, l := range slices.SortedStableFunc(slices.Values(labels), func(a, b Label) int { return cmp.Compare(a.rank, b.rank) }) {
		rows = append(rows, [2]string{l.ID, l.Name})
	}
	return rows
}

// labelRank puts English and untagged labels before all others, and then names before aliases.
func labelRank(predicate, language string) (rank int, isLabel bool) {
	const skos, foaf = "www.w3.org/2004/02/skos/core#", "xmlns.com/foaf/0.1/"
	_, predicate, _ = strings.Cut(predicate, "://") // schema.org is written with and without the s
	switch predicate {
	case skos + "prefLabel":
	case "www.w3.org/2000/01/rdf-schema#label":
		rank = 1
	case "schema.org/name", foaf + "name", "rdf.freebase.com/ns/type.object.name":
		rank = 2
	case "purl.org/dc/terms/title", "purl.org/dc/elements/1.1/title":
		rank = 3
	case skos + "altLabel", skos + "hiddenLabel", "schema.org/alternateName", foaf + "nick", "purl.org/dc/terms/alternative",
		"rdf.freebase.com/ns/common.topic.alias", "www.geneontology.org/formats/oboInOwl#hasExactSynonym":
		rank = 4
	default:
		return 0, false
	}
	switch first, region, _ := strings.Cut(strings.ToLower(language), "-"); {
	case first == "en" && region == "":
		return 3 * rank, true
	case first == "" || first == "en" || first == "mul":
		return 3*rank + 1, true
	}
	return 100 + rank, true
}

// statements is a file of RDF, part read.
type statements struct {
	Contents
	digest  hash.Hash // of the triples with a blank node; nil if there are none
	scratch []byte
}

// unscoped starts the name of a blank node until the whole file is known. No IRI can have it.
const unscoped = "\x00"

func readRDF(src *Source) (*Contents, *Error) {
	src.allowZero = true // a literal may hold one
	t := &statements{}
	err := rdf.Parse(&pieces{src: src}, "", t.add)
	if syntax, ok := errors.AsType[*rdf.Error](err); ok {
		return nil, &Error{Line: syntax.Line, Problem: syntax.Problem, Advice: syntax.Advice}
	}
	if trouble, ok := errors.AsType[*Error](err); ok {
		return nil, trouble
	}
	if len(t.Facts)+len(t.Labels)+t.Literals == 0 {
		return nil, noFacts("give statements that link two IRIs")
	}
	if t.digest != nil {
		t.scopeBlanks()
	}
	return &t.Contents, nil
}

func (t *statements) add(subject rdf.Term, predicate string, object rdf.Term) {
	if subject.Kind == rdf.Blank || object.Kind == rdf.Blank {
		if t.digest == nil {
			t.digest = sha256.New()
		}
		t.scratch = t.scratch[:0]
		for _, part := range [...]string{subject.Value, predicate, object.Value, object.Language, object.Datatype} {
			t.scratch = append(append(t.scratch, part...), 0)
		}
		t.digest.Write(t.scratch)
	}
	if object.Kind != rdf.Literal {
		t.Add(nameOf(subject), nameOf(rdf.Term{Value: predicate}), nameOf(object))
		return
	}
	if rank, isLabel := labelRank(predicate, object.Language); isLabel && Clean(object.Value) != "" {
		// Copies, or each label would keep a whole piece of the file alive.
		t.Labels = append(t.Labels, Label{strings.Clone(nameOf(subject)), strings.Clone(Clean(object.Value)), rank})
	} else {
		t.Literals++
	}
}

func nameOf(t rdf.Term) string {
	if t.Kind == rdf.Blank {
		return unscoped + Clean(t.Value)
	}
	return cmp.Or(Clean(rdf.NameOf(t.Value)), "<>") // with no base, the document's own IRI is empty
}

// scopeBlanks names blank nodes after what the file says of them, so the same file always gives the same names.
func (t *statements) scopeBlanks() {
	digest := t.digest.Sum(nil)
	scoped := func(name string) string {
		if label, isBlank := strings.CutPrefix(name, unscoped); isBlank {
			return rdf.BlankName(label, digest)
		}
		return name
	}
	var entities graph.Names
	ids := make([]int32, t.Entities.Len())
	for i := range ids {
		ids[i] = entities.Add(scoped(t.Entities.Name(int32(i))))
	}
	t.Entities = entities
	for i, f := range t.Facts {
		t.Facts[i].Head, t.Facts[i].Tail = ids[f.Head], ids[f.Tail]
	}
	for i, l := range t.Labels {
		t.Labels[i].ID = scoped(l.ID)
	}
}

// pieces gives a source's text in whole lines.
type pieces struct {
	src  *Source
	last string
	line int // where last starts
}

func (p *pieces) LineOf(offset int) int { return p.line + CountLineEnds(p.last[:offset]) }

func (p *pieces) Lines() (string, error) {
	p.line = p.src.line
	for parts := []string(nil); len(parts) <= rdf.MaxTextMiB; {
		text, err := p.src.Peek()
		if err != nil {
			return "", err
		}
		size := strings.LastIndexAny(text, "\r\n") + 1
		if size > 0 {
			text = text[:size]
		}
		p.src.Skip(len(text))
		if parts = append(parts, text); size > 0 || text == "" {
			p.last = strings.Join(parts, "")
			return p.last, nil
		}
	}
	return "", &Error{Line: p.line, Problem: fmt.Sprintf("the line is longer than %d MiB", rdf.MaxTextMiB), Advice: "give one statement a line"}
}
