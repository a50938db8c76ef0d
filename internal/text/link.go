package text

import (
	"math/bits"
	"runtime"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/kernel"
)

// What a look-up gives in place of an entity.
const (
	nobody    = -1
	ambiguous = -2
)

// maxNamesakes bounds the work for a name. One that more entities share is ambiguous.
const maxNamesakes = 256

// linker finds mentions from left to right, and remembers those of the current document.
type linker struct {
	*index
	corpus     *Corpus
	seen       []sighting // for each entity
	mentions   int32      // so far
	before     int32      // those of earlier documents
	shortForms map[key]bearers
	found      found // in the text being linked
}

type sighting struct {
	last int32 // the number of the entity's last mention, from 1
	id   int32 // in the corpus
}

func newLinker(x *index, corpus *Corpus) *linker {
	return &linker{index: x, corpus: corpus, seen: kernel.Allocate[sighting](x.len())}
}

func (l *linker) startDocument() {
	l.before = l.mentions
	if len(l.shortForms) > 100 { // clearing takes as long as the map was ever large
		l.shortForms = nil
	}
	clear(l.shortForms)
}

// prepare comes before the links in a text. It brings what they will read into the cache, a step at a time for all
// matches, so that the reads overlap.
func (l *linker) prepare(f found) {
	l.found = f
	if len(f.matches) < 2 {
		return
	}
	matches, sum := f.matches[1:], 0
	for _, m := range matches {
		sum += int(l.candidates[m.candidate].entity)
	}
	ends, text := l.known.Ends, l.known.Text
	for _, m := range matches {
		if entity := l.candidates[m.candidate].entity; int(entity) < len(ends) {
			sum += int(l.seen[entity].last) + int(ends[entity])
		}
	}
	for _, m := range matches {
		if entity := l.candidates[m.candidate].entity; int(entity) < len(ends) && l.seen[entity].last == 0 && ends[entity] > 0 {
			sum += int(text[ends[entity]-1]) // a name that is new to the corpus will be copied
		}
	}
	runtime.KeepAlive(sum)
}

// link looks for a mention at token first, in the sentence whose first word is opening. It gives the corpus's id for
// the entity or nobody, and the token to go on from.
func (l *linker) link(t *tokenised, opening, first int) (id int32, end int) {
	if l.found.longest[first] == 0 && t.class(first) != capital {
		return nobody, first + 1
	}
	entity, end := l.longestName(t, opening, first)
	if t.class(first) == capital {
		if short, shortEnd := l.shortForm(t, first); short != nobody && (shortEnd > end || entity < 0 && shortEnd == end) {
			entity, end = short, shortEnd
		}
	}
	if entity < 0 {
		if entity == ambiguous {
			l.corpus.Stats.AmbiguousMentions++
		}
		return nobody, end
	}
	seen := &l.seen[entity]
	if seen.last == 0 {
		seen.id = l.corpus.Entities.Add(l.name(entity))
	}
	l.mentions++
	seen.last = l.mentions
	l.noteShortForms(t, first, end, entity)
	return seen.id, end
}

func (l *linker) longestName(t *tokenised, opening, first int) (entity int32, end int) {
	for i := l.found.longest[first]; i != 0; i = l.found.matches[i].shorter {
		m := l.found.matches[i]
		end := int(m.end)
		if t.splitsWord(first) || t.splitsWord(end) || t.isLoneCharacter(first, end) {
			continue
		}
		if entity := l.choose(m.candidate, usageOf(t, opening, first, end), l.before); entity != nobody {
			return entity, end
		}
	}
	return nobody, first + 1
}

// named finds the entity that all of a text names, whatever the document has mentioned.
func (l *linker) named(f *finder, t *tokenised) int32 {
	if len(t.tokens) == 0 {
		return nobody
	}
	all := f.find(l.index, t)
	if m := all.matches[all.longest[0]]; int(m.end) == len(t.tokens) {
		return l.choose(m.candidate, usage{capitals: capitalsOf(t.text)}, l.mentions)
	}
	return nobody
}

// choose prefers the exact case, then the latest mention after the given one, then a whole name.
func (l *linker) choose(first int32, u usage, since int32) int32 {
	entity, best := int32(nobody), int64(-1)
	for i, count := first, 0; i != 0; i, count = l.candidates[i].next, count+1 {
		c := l.candidates[i]
		if count == maxNamesakes {
			return ambiguous
		}
		if !u.fits(c.capitals) {
			continue
		}
		merit := int64(max(0, l.seen[c.entity].last-since)) << 1
		if c.capitals == u.capitals {
			merit |= 1 << 32
		}
		if !c.partial {
			merit |= 1
		}
		if merit > best {
			entity, best = c.entity, merit
		} else if merit == best && c.entity != entity {
			entity = ambiguous
		}
	}
	return entity
}

// usage is how a text writes a name.
type usage struct {
	capitals capitals
	grammar  bool // only function words, such as "it" or "the who"
	everyday bool // one common word, such as "state"
	opens    bool // at the start of a sentence, where a capital says nothing
	short    bool // one short word
	small    bool // in lower case, in a sentence that uses capitals
	within   bool // next to a word with a capital, so perhaps part of another name
}

func usageOf(t *tokenised, opening, first, end int) usage {
	u := usage{capitals: capitalsOf(t.written(first, end)), opens: first == opening || t.is(first, "i")}
	u.small = u.capitals == 0 && t.class(opening) == capital
	word, traits := first, t.traits(first)
	for traits&functionWord != 0 && word < end-1 {
		word++
		traits = t.traits(word)
	}
	u.grammar = traits&functionWord != 0
	u.short = end == first+1 && len(t.form(first)) <= 4
	if u.everyday = word == end-1 && traits&(everyday|title) != 0; u.everyday {
		u.within = u.capitals != 0 && (t.class(end) == capital && !t.startsLine(end) || t.followsName(first))
	}
	return u
}

// followsName reports whether the word before token i looks like the first part of a name.
func (t *tokenised) followsName(i int) bool {
	return t.class(i-1) == capital && !t.startsLine(i) && !t.has(i-1, functionWord|title)
}

// fits ignores case, except where that would plainly mislink.
func (u usage) fits(name capitals) bool {
	switch {
	case u.grammar && u.opens:
		return u.capitals > 1 && u.capitals == name
	case u.grammar:
		return u.capitals != 0 && (u.capitals == name || u.capitals > 1 && u.capitals|1 == name|1) // "the Who"
	case u.everyday && name != 0:
		return !u.small && !u.within
	case u.short && u.small:
		return bits.OnesCount32(uint32(name)) < 2 // "aids" is not AIDS
	}
	return true
}

// splitsWord reports whether the start of token i is inside a number or a word, so that no name starts or ends there.
func (t *tokenised) splitsWord(i int) bool {
	if !t.joined(i) {
		return false
	}
	inNumber := func(mark int) bool {
		return t.class(mark-1) == digit && t.class(mark+1) == digit && t.joined(mark) && t.joined(mark+1) && (t.is(mark, ".") || t.is(mark, ","))
	}
	return t.class(i-1) == katakana && t.class(i) == katakana || inNumber(i) || inNumber(i-1) || t.is(i, "n't")
}

// isLoneCharacter reports whether a match is too likely to be part of a word, in a script that does not show that:
// one character among others, or Korean that does not start a word.
func (t *tokenised) isLoneCharacter(first, end int) bool {
	c := t.class(first)
	if c < unspaced {
		return false
	}
	sameScript := func(i, other int) bool {
		return t.joined(max(i, other)) && t.class(other) == c && isHiragana(t.form(other)) == isHiragana(t.form(i))
	}
	if c == hangul {
		return sameScript(first, first-1)
	}
	return end == first+1 && (sameScript(first, first-1) || sameScript(first, end))
}

func isHiragana(form []byte) bool {
	r, _ := utf8.DecodeRune(form)
	return unicode.Is(unicode.Hiragana, r)
}
