package text

import (
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// readTriples takes each row as a document of one sentence, since the order of rows means nothing.
func (r *Reader) readTriples(src *facts.Source, name string) *facts.Error {
	list, lines, err := facts.ReadPhrases(src, name)
	if err != nil {
		return err
	}
	b, t := &r.builder, &r.scratch
	for i, f := range list.Facts {
		head, phrase, tail := list.Entities.Name(f.Head), list.Relations.Name(f.Relation), list.Entities.Name(f.Tail)
		ends := []span{{entity: b.Entities.Add(head)}, {entity: b.Entities.Add(tail)}}
		if b.startDocument(); !b.addMentions(ends) {
			continue
		}
		t.split(phrase)
		b.triples.add(ends[0].entity, t.phrase(0, len(t.tokens)), ends[1].entity)
		b.triples.endSentence(&b.Corpus, quote{text: strings.TrimSpace(head+" "+phrase) + " " + tail, file: name, line: int(lines[i])})
	}
	return nil
}
