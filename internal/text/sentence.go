package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxWrapWidth is the bytes in a line beyond which no editor has wrapped it.
const maxWrapWidth = 250

// paragraph is text with no blank line, heading or list item inside, and what its lines show of how it is laid out.
type paragraph struct {
	tokenised
	lineStarts      []int // the tokens that start a line, but for the first
	punctuated      bool  // it has a mark that can end a sentence
	sentencePerLine bool
}

func (p *paragraph) split(text string) {
	p.tokenised.split(text)
	p.lineStarts, p.punctuated = p.lineStarts[:0], false
	stopped := 0
	for i := range p.tokens {
		p.punctuated = p.punctuated || p.class(i) == punctuation && p.isStop(i) && !p.splitsWord(i)
		if p.startsLine(i) {
			p.lineStarts = append(p.lineStarts, i)
			if p.isStop(i - 1) {
				stopped++
			}
		}
	}
	p.sentencePerLine = stopped >= 3 && 3*stopped >= 2*len(p.lineStarts)
}

// mark is the punctuation mark that token i is, or 0.
func (t *tokenised) mark(i int) rune {
	if t.class(i) != punctuation {
		return 0
	}
	r, size := utf8.DecodeRune(t.form(i))
	if size < len(t.form(i)) {
		return 0
	}
	return r
}

func (t *tokenised) isMark(i int, marks string) bool {
	return t.class(i) == punctuation && strings.ContainsRune(marks, t.mark(i))
}

func (t *tokenised) isStop(i int) bool {
	if t.class(i) == punctuation {
		switch t.mark(i) {
		case '.', '!', '?', '…', '。', '।', '؟', '۔', '።':
			return t.text[t.tokens[i].start] != '@'
		}
	}
	return false
}

// sentence is one that is being read.
type sentence struct {
	opening int  // its first word
	quoted  bool // inside double quotes
}

// pass takes note of token i.
func (s *sentence) pass(p *paragraph, i int) {
	if p.class(s.opening) == punctuation {
		s.opening = i
	}
	if p.class(i) == punctuation && p.is(i, `"`) {
		s.quoted = !s.quoted
	}
}

// Sentences divides a paragraph. A line break in it counts as a space.
func Sentences(text string) (sentences []string) {
	var p paragraph
	p.split(strings.Join(strings.Fields(text), " "))
	for first, i, s := 0, 0, (sentence{}); i < len(p.tokens); i++ {
		s.pass(&p, i)
		if end := p.endAfter(s, i, false); end > 0 {
			sentences = append(sentences, p.text[p.tokens[first].start:p.tokens[end-1].end])
			first, i, s = end, end-1, sentence{opening: end}
		}
	}
	return sentences
}

// endAfter says where a sentence ends if token i is its last word or stop, and otherwise gives 0.
// A stop that is part of a name, as in "Yahoo!", is treated like that of an abbreviation.
func (p *paragraph) endAfter(s sentence, i int, inName bool) int {
	next := i + 1
	if p.class(i) == punctuation && p.isStop(i) {
		for p.closes(next, s.quoted) {
			s.quoted = s.quoted && !p.is(next, `"`)
			next++
		}
		if next == len(p.tokens) || p.stopEnds(s, i, next, inName) {
			return next
		}
	}
	if next = i + 1; next == len(p.tokens) || p.startsLine(next) && p.lineEnds(s, next) {
		return next
	}
	return 0
}

// closes reports whether token i is a quote or bracket that belongs with the stop before it.
func (p *paragraph) closes(i int, quoted bool) bool {
	const most = 8 // or a run of stops and brackets would be read over and over
	if p.startsLine(i) || i >= most && p.isRunOfMarks(i-most, i) {
		return false
	}
	return p.isMark(i, ")]」』") || p.is(i, `"`) && quoted || p.joined(i) && p.isMark(i, `'"`) && !p.joined(i+1)
}

func (p *paragraph) isRunOfMarks(first, end int) bool {
	for i := first; i < end; i++ {
		if p.class(i) != punctuation {
			return false
		}
	}
	return true
}

func (p *paragraph) stopEnds(s sentence, stop, next int, inName bool) bool {
	if p.isStop(next) || p.isMark(next, ",;:、") {
		return false
	}
	if p.class(next) >= unspaced || p.isMark(stop, "。।؟۔።") || strings.ContainsAny(p.written(stop, stop+1), "！？") {
		quotedSpeech := next > stop+1 && p.is(next, "と")
		initial := p.is(stop, ".") && p.class(stop-1) == capital
		return !inName && !quotedSpeech && !initial
	}
	if p.joined(next) { // 3.14, example.org
		return false
	}
	// In a text without capitals, a small letter is no sign that the sentence goes on.
	goesOn := p.class(next) == letter && p.class(s.opening) == capital
	opensSentence := p.class(next) == capital && p.has(next, functionWord) && !p.is(next+1, ".")
	word := stop - 1
	switch {
	case inName:
		return opensSentence
	case !p.is(stop, "."):
		return !goesOn
	case !p.joined(stop): // tokenisers leave an abbreviation its stop, or else split them all
		return !p.has(word, leadingAbbreviation)
	case p.has(word, leadingAbbreviation) && !p.is(word, "st"):
		return false
	case p.has(word, abbreviation|leadingAbbreviation) || p.isInitial(word):
		return opensSentence
	}
	return !goesOn || len(p.form(word)) > 3 || next > stop+1
}

func (t *tokenised) isInitial(i int) bool {
	return (t.class(i) == capital || t.class(i) == letter) && utf8.RuneCount(t.form(i)) == 1
}

// lineEnds tells a line break that ends a sentence from one that only wraps it. Token next starts the new line.
func (p *paragraph) lineEnds(s sentence, next int) bool {
	last := next - 1
	switch {
	case p.isMark(last, ",-(、") || p.class(last) == letter && p.has(last, connective) || p.has(last-1, title) && p.is(last, "."):
		return false
	case p.class(next) == letter && p.class(s.opening) == capital:
		return false
	case p.sentencePerLine || !p.punctuated:
		return true
	}
	// A wrapped line is nearly as full as the next, where a title is short.
	line, _ := slices.BinarySearch(p.lineStarts, next)
	width := p.lineWidth(line)
	return width > maxWrapWidth || p.class(next) != letter && 2*(width+len(p.form(next))) < min(p.lineWidth(line+1), 80)
}

func (p *paragraph) lineWidth(line int) int {
	first, end := 0, len(p.tokens)
	if line > 0 {
		first = p.lineStarts[line-1]
	}
	if line < len(p.lineStarts) {
		end = p.lineStarts[line]
	}
	return len(p.written(first, end))
}
