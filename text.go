package lacuna

import (
	"context"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/text"
)

// Name is something that an entity is called.
type Name = text.Alias

// ReadNames reads a file whose rows are an entity and a name. Further rows for an entity give further names.
// From a file of RDF it takes the labels.
func ReadNames(path string) (names []Name, err error) {
	pairs, err := readPath(path, "names", facts.ReadNames)
	for _, pair := range pairs {
		names = append(names, Name{Entity: pair[0], Name: pair[1]})
	}
	return names, err
}

// Text is what some documents say about entities: for each two that a sentence mentions, the words between them.
type Text struct{ corpus *text.Corpus }

// Linking says which entities to look for in plain text. An annotated corpus names its own.
type Linking struct {
	Facts *Facts // their entities, by their own names and their labels; may be nil
	Names []Name // whose entities need not be in any fact
	Observer
}

// ReadText reads files and folders in the formats of docs/corpora.md. The path "-" is standard input.
func (l Linking) ReadText(ctx context.Context, paths ...string) (*Text, error) {
	reader := l.reader()
	for _, path := range paths {
		var err error
		if path == "-" {
			err = reader.Read(ctx, os.Stdin, "standard input")
		} else {
			err = reader.ReadPath(ctx, path)
		}
		if err != nil {
			return nil, err
		}
	}
	return &Text{reader.Corpus()}, nil
}

// Read reads one document or corpus from r. The name is for messages and reasons, and its extension is a hint.
func (l Linking) Read(ctx context.Context, r io.Reader, name string) (*Text, error) {
	reader := l.reader()
	if err := reader.Read(ctx, r, name); err != nil {
		return nil, err
	}
	return &Text{reader.Corpus()}, nil
}

func (l Linking) reader() *text.Reader {
	known := &graph.List{}
	if l.Facts != nil {
		known = &l.Facts.list
	}
	var aliases []text.Alias
	anyKnown := false
	for _, name := range l.Names {
		name.Entity = facts.Clean(name.Entity)
		_, isEntity := known.Entities.ID(name.Entity)
		if _, isRelation := known.Relations.ID(name.Entity); isEntity || !isRelation { // one file may name both
			aliases = append(aliases, name)
		}
		anyKnown = anyKnown || isEntity
	}
	if !anyKnown && len(l.Names) > 0 && known.Entities.Len() > 0 {
		l.notef("%s", noIDs("name", l.Names[0].Entity))
	}
	aliases = append(aliases, l.Facts.labelsOf(&known.Entities)...)
	return text.NewReader(text.Options{Known: &known.Entities, Aliases: aliases})
}

// Triple is two entities that a sentence mentions, in that order, and the words between them.
type Triple struct{ Head, Phrase, Tail string }

// Triples yields the distinct triples, in order of appearance.
func (t *Text) Triples() iter.Seq[Triple] {
	return func(yield func(Triple) bool) {
		for _, triple := range t.corpus.Triples {
			f := vocabulary{&t.corpus.Entities, &t.corpus.Phrases}.spell(triple)
			if !yield(Triple{f.Head, f.Relation, f.Tail}) {
				return
			}
		}
	}
}

// TextStats says how much was read, linked and left out.
type TextStats struct {
	text.Stats
	Entities, Phrases, Triples int // distinct ones
}

// Stats counts what the text holds.
func (t *Text) Stats() TextStats {
	c := t.corpus
	return TextStats{c.Stats, c.Entities.Len(), c.Phrases.Len(), len(c.Triples)}
}

// Facts is what the annotations of a corpus state. Training never learns these unless they are given as facts.
func (t *Text) Facts() *Facts { return &Facts{list: t.corpus.Facts} }

// Among is the facts whose head and tail the text both mentions.
func (f *Facts) Among(t *Text) *Facts {
	absent := func(entity int32) bool {
		_, mentioned := t.corpus.Entities.ID(f.list.Entities.Name(entity))
		return !mentioned
	}
	return f.subset(slices.DeleteFunc(slices.Clone(f.list.Facts), func(f graph.Fact) bool { return absent(f.Head) || absent(f.Tail) }))
}
