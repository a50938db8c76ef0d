package text

import (
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// readTriples takes each row as a sentence.
func (r *Reader) readTriples(src *facts.Source, name string) *facts.Error {
	list, lines, err := facts.ReadPhrases(src, name)
	if err != nil {
		return err
	}
	b, t := &r.builder, &r.scratch
	b.startDocument()
	b.Stats.Sentences += len(list.Facts)
	for i, f := range list.Facts {
		if f.Head == f.Tail {
			continue
		}
		b.Stats.PairedSentences++
		head, phrase, tail := list.Entities.Name(f.Head), list.Relations.Name(f.Relation), list.Entities.Name(f.Tail)
		t.split(phrase)
		b.triples.add(b.Entities.Add(head), t.phrase(0, len(t.tokens)), b.Entities.Add(tail))
		b.triples.endSentence(&b.Corpus, quote{text: strings.TrimSpace(head+" "+phrase) + " " + tail, file: name, line: int(lines[i])})
	}
	return nil
}
