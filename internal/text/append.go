package text

import "github.com/lacuna/lacuna/internal/graph"

// Append adds the mentions of another corpus, and the triples that are new, with their quotes. It leaves Counts, Facts
// and Stats as they are.
func (c *Corpus) Append(more *Corpus) {
	entity := func(id int32) int32 { return c.Entities.Add(more.Entities.Name(id)) }
	var next Mention
	if len(c.Mentions) > 0 {
		last := c.Mentions[len(c.Mentions)-1]
		next = Mention{Document: last.Document + 1, Line: last.Line + 1, Sentence: last.Sentence + 1}
	}
	for _, m := range more.Mentions {
		c.Mentions = append(c.Mentions, Mention{entity(m.Entity), next.Document + m.Document, next.Line + m.Line, next.Sentence + m.Sentence})
	}

	had, quoted := graph.New(c.Entities.Len(), c.Triples), int32(-1)
	for i, t := range more.Triples {
		t = graph.Fact{Head: entity(t.Head), Relation: c.Phrases.Add(more.Phrases.Name(t.Relation)), Tail: entity(t.Tail)}
		if int(t.Head) < had.Entities() && had.Has(t.Edge()) {
			continue
		}
		c.Triples = append(c.Triples, t)
		from, s := &more.Quotes, more.Quotes.Sentences[i]
		if s == quoted {
			c.Quotes.Sentences = append(c.Quotes.Sentences, int32(len(c.Quotes.Ends)-1))
			continue
		}
		file, title := from.origin(int(from.Origins[s]))
		c.Quotes.cover(len(c.Triples), piece(from.Text, from.Ends, int(s)), quote{file: string(file), title: string(title), line: int(from.Lines[s])})
		quoted = s
	}
}
