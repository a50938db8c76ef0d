package text

import (
	"bytes"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/facts"
)

// A long line is taken in pieces, and a long paragraph is worked off whenever this much of it is held.
const maxLinePiece = 256 << 10

// passageBytes is the text in a batch of passages.
const passageBytes = 64 << 10

// prose is a file of plain text or Markdown, part read. Its paragraphs are blanked, tokenised and searched for names
// here, which needs no memory of earlier mentions, and are linked some batches behind.
type prose struct {
	index     *index
	finder    *finder
	passages  *relay[passages]
	reader    *passageReader
	markdown  bool
	written   []byte // the paragraph so far
	plain     []byte // the same, with its markup blanked
	line      int    // where it starts
	gap       gap    // since the last passage
	paragraph paragraph
}

func (r *Reader) readProse(src *facts.Source, name string, markdown bool) *facts.Error {
	reader := &passageReader{builder: &r.builder, linker: r.linker(), file: name}
	p := &prose{index: reader.linker.index, finder: &r.finder, passages: &r.passages, reader: reader, markdown: markdown}
	p.paragraph.tokenised = r.scratch
	outline := outline{markdown: markdown}
	for current, startsLine := (line{}), true; ; {
		text, err := src.Peek()
		if err != nil || text == "" {
			p.flush()
			p.passages.finish(reader.readAll)
			reader.cross(p.gap)
			r.scratch = p.paragraph.tokenised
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
		p.gap.blankLine = true
	case heading:
		p.gap.heading = true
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
		p.shorten()
	}
}

// shorten works off most of a long paragraph. Where the rest starts depends on the links, so it has to wait for them.
func (p *prose) shorten() {
	start := p.passage()
	p.passages.finish(p.reader.readAll)
	rest, line := p.reader.read(&start, len(p.written)-2*maxSentenceBytes)
	p.written, p.plain, p.line = append(p.written[:0], p.written[rest:]...), append(p.plain[:0], p.plain[rest:]...), line
}

// flush ends the paragraph.
func (p *prose) flush() {
	if len(p.written) == 0 {
		return
	}
	batch := p.passages.filling()
	if batch.add(p.passage()); batch.size >= passageBytes {
		p.passages.pass(p.reader.readAll)
	}
	p.written, p.plain = p.written[:0], p.plain[:0]
}

// passage is the paragraph so far. It holds until the next call.
func (p *prose) passage() passage {
	if p.markdown {
		blankInlineMarkup(p.plain)
	}
	blankAddresses(p.plain)
	written := string(p.written)
	plain := written
	if !bytes.Equal(p.plain, p.written) {
		plain = string(p.plain)
	}
	p.paragraph.split(plain)
	follows := p.gap
	p.gap = gap{}
	return passage{p.paragraph, p.finder.find(p.index, &p.paragraph.tokenised), written, p.line, follows}
}
