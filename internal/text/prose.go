package text

import (
	"strings"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/facts"
)

// A long line is taken in pieces, and a long paragraph is worked off whenever this much of it is held.
const maxLinePiece = 256 << 10

// prose is a file of plain text or Markdown, part read.
type prose struct {
	builder     *builder
	linker      *linker
	file        string
	markdown    bool
	inDocument  bool
	written     []byte // the paragraph so far
	plain       []byte // the same, with its markup blanked
	line        int    // where it starts
	cutSentence bool   // the last sentence was cut, so the next is the rest of it
	paragraph   paragraph
	mentions    []span
}

func (r *Reader) readProse(src *facts.Source, name string, markdown bool) *facts.Error {
	p := &prose{builder: &r.builder, linker: r.linker(), file: name, markdown: markdown, paragraph: paragraph{tokenised: &r.scratch}}
	outline := outline{markdown: markdown}
	for current, startsLine := (line{}), true; ; {
		text, err := src.Peek()
		if err != nil || text == "" {
			p.flush()
			return err
		}
		if markdown && src.Offset() == 0 && frontMatterSize(text) > 0 {
			src.Skip(frontMatterSize(text))
			continue
		}
		piece, endsLine := firstPiece(text)
		if current.marker = 0; startsLine {
			current = outline.read(piece)
			p.startLine(current.kind)
		}
		if current.kind >= bodyLine {
			p.add(piece, current, src.Line())
		}
		if endsLine && current.kind >= tableRow {
			p.flush()
		}
		src.Skip(len(piece))
		startsLine = endsLine
	}
}

// firstPiece is the first line with its line end, or the start of a long one.
func firstPiece(text string) (piece string, endsLine bool) {
	size := len(facts.FirstLine(text[:min(len(text), maxLinePiece)]))
	if size == maxLinePiece && size < len(text) {
		for !utf8.RuneStart(text[size]) {
			size--
		}
		return text[:size], false
	}
	return text[:size+facts.LineEndSize(text[size:])], true
}

func (p *prose) startLine(kind lineKind) {
	if kind != bodyLine {
		p.flush()
	}
	switch kind {
	case blankLine:
		p.builder.breakLines(2)
	case heading:
		p.inDocument = false
	}
}

func (p *prose) add(piece string, l line, number int) {
	if len(p.written) == 0 {
		p.line = number
	}
	p.written, p.plain = append(p.written, piece...), append(p.plain, piece...)
	added := p.plain[len(p.plain)-len(piece):]
	blank(added[:l.marker])
	blankLineMarkup(added, l.kind)
	if len(p.written) >= maxLinePiece {
		p.addSentences(len(p.written) - 2*maxSentenceBytes)
	}
}

// flush ends the paragraph.
func (p *prose) flush() {
	if len(p.written) > 0 {
		p.addSentences(len(p.written))
		p.builder.breakLines(1)
		p.cutSentence = false
	}
}

// addSentences works off the sentences that start before a byte of the paragraph.
func (p *prose) addSentences(before int) {
	if p.markdown {
		blankInlineMarkup(p.plain)
	}
	blankAddresses(p.plain)
	t, written := &p.paragraph, string(p.written)
	t.split(string(p.plain))
	p.linker.prepare(t.tokenised)
	done, first := 0, 0
	for first < len(t.tokens) && int(t.tokens[first].start) < before {
		if !p.inDocument {
			p.inDocument = true
			p.builder.startDocument()
			p.linker.startDocument()
		}
		end, cut := p.readSentence(first)
		from, to := p.withMarkup(done, int(t.tokens[first].start), int(t.tokens[end-1].end))
		p.line += facts.CountLineEnds(written[done:from])
		p.builder.addSentence(quote{text: written[from:to], file: p.file, line: p.line}, t.tokenised, p.mentions, cut || p.cutSentence)
		if cut && !p.cutSentence {
			p.builder.Stats.CutSentences++
		}
		if !cut && t.startsLine(end) {
			p.builder.breakLines(1)
		}
		p.line += facts.CountLineEnds(written[from:to])
		done, first, p.cutSentence = to, end, cut
	}
	rest := len(written)
	if first < len(t.tokens) {
		rest, _ = p.withMarkup(done, int(t.tokens[first].start), len(written))
	}
	p.line += facts.CountLineEnds(written[done:rest])
	p.written, p.plain = append(p.written[:0], p.written[rest:]...), append(p.plain[:0], p.plain[rest:]...)
}

// withMarkup widens a sentence over the markup that touches it, as in **Paris**, but not back past an earlier one.
func (p *prose) withMarkup(earliest, from, to int) (int, int) {
	isMarkup := func(i int) bool {
		return p.written[i] != p.plain[i] && !strings.ContainsRune(" \t\r\n", rune(p.written[i]))
	}
	for from > earliest && isMarkup(from-1) {
		from--
	}
	for to < len(p.written) && isMarkup(to) && p.plain[to] == ' ' {
		to++
	}
	return from, to
}

// readSentence finds the mentions and the end together, so that no sentence ends inside a name.
func (p *prose) readSentence(first int) (end int, cut bool) {
	t, s := &p.paragraph, sentence{opening: first}
	p.mentions = p.mentions[:0]
	for i := first; ; {
		if t.class(s.opening) == punctuation {
			s.opening = i
		}
		if t.class(i) == punctuation && t.is(i, `"`) {
			s.quoted = !s.quoted
		}
		entity, next := p.linker.link(t.tokenised, s.opening, i)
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
