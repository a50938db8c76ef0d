package text

import (
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// passage is a paragraph, or the start of a long one, with all that can be known of it before it is linked.
type passage struct {
	paragraph // with its markup blanked
	found     found
	source    string // as it was written
	line      int    // where it starts
	follows   gap
}

// gap is what came between two passages.
type gap struct{ blankLine, heading bool }

// passages is a batch of whole paragraphs. They share its arrays, which serve again for later batches.
type passages struct {
	list       []passage
	tokens     []token
	forms      []byte
	lineStarts []int
	longest    []int32
	matches    []match
	size       int // in bytes of text
}

// add copies a passage out of the scratch space that it was made in.
func (b *passages) add(p passage) {
	p.tokens, p.forms, p.lineStarts = keep(&b.tokens, p.tokens), keep(&b.forms, p.forms), keep(&b.lineStarts, p.lineStarts)
	p.found = found{keep(&b.longest, p.found.longest), keep(&b.matches, p.found.matches)}
	b.list = append(b.list, p)
	b.size += len(p.source)
}

func keep[T any](store *[]T, s []T) []T {
	*store = append(*store, s...)
	return (*store)[len(*store)-len(s):]
}

// passageReader links the passages of a file in order, and gives their sentences to the builder.
type passageReader struct {
	builder     *builder
	linker      *linker
	file        string
	inDocument  bool
	cutSentence bool // the last sentence was cut, so the next is the rest of it
	mentions    []span
}

// readAll empties a batch.
func (p *passageReader) readAll(b *passages) {
	for i := range b.list {
		p.read(&b.list[i], len(b.list[i].source))
		p.builder.breakLines(1)
		p.cutSentence = false
	}
	clear(b.list)
	*b = passages{b.list[:0], b.tokens[:0], b.forms[:0], b.lineStarts[:0], b.longest[:0], b.matches[:0], 0}
}

func (p *passageReader) cross(g gap) {
	if g.blankLine {
		p.builder.breakLines(2)
	}
	p.inDocument = p.inDocument && !g.heading
}

// read takes the sentences that start before a byte of a passage, and says at which byte and line the rest starts.
func (p *passageReader) read(t *passage, before int) (rest, line int) {
	p.cross(t.follows)
	p.linker.prepare(t.found)
	done, first, line := 0, 0, t.line
	for first < len(t.tokens) && int(t.tokens[first].start) < before {
		if !p.inDocument {
			p.inDocument = true
			p.builder.startDocument()
			p.linker.startDocument()
		}
		end, cut := p.readSentence(&t.paragraph, first)
		from, to := t.withMarkup(done, int(t.tokens[first].start), int(t.tokens[end-1].end))
		line += facts.CountLineEnds(t.source[done:from])
		p.builder.addSentence(quote{text: t.source[from:to], file: p.file, line: line}, &t.tokenised, p.mentions, cut || p.cutSentence)
		if cut && !p.cutSentence {
			p.builder.Stats.CutSentences++
		}
		if !cut && t.startsLine(end) {
			p.builder.breakLines(1)
		}
		line += facts.CountLineEnds(t.source[from:to])
		done, first, p.cutSentence = to, end, cut
	}
	rest = len(t.source)
	if first < len(t.tokens) {
		rest, _ = t.withMarkup(done, int(t.tokens[first].start), len(t.source))
	}
	return rest, line + facts.CountLineEnds(t.source[done:rest])
}

// withMarkup widens a sentence over the markup that touches it, as in **Paris**, but not back past an earlier one.
func (p *passage) withMarkup(earliest, from, to int) (int, int) {
	isMarkup := func(i int) bool {
		return p.source[i] != p.text[i] && !strings.ContainsRune(" \t\r\n", rune(p.source[i]))
	}
	for from > earliest && isMarkup(from-1) {
		from--
	}
	for to < len(p.source) && isMarkup(to) && p.text[to] == ' ' {
		to++
	}
	return from, to
}

// readSentence finds the mentions and the end together, so that no sentence ends inside a name.
func (p *passageReader) readSentence(t *paragraph, first int) (end int, cut bool) {
	s := sentence{opening: first}
	p.mentions = p.mentions[:0]
	for i := first; ; {
		s.pass(t, i)
		entity, next := p.linker.link(&t.tokenised, s.opening, i)
		if entity != nobody {
			p.mentions = append(p.mentions, span{entity, i, next})
		}
		if end := t.endAfter(s, next-1, next > i+1); end > 0 {
			return end, false
		}
		if i = next; i-first >= maxSentenceTokens || len(t.written(first, i+1)) > maxSentenceBytes {
			return i, true
		}
	}
}
