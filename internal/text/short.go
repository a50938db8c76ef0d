package text

import "math/bits"

// maxPersonTokens allows for middle names, initials and a nickname.
const maxPersonTokens = 7

// noteShortForms remembers how the rest of a document may refer to a mention: by an acronym that follows it in
// brackets, and, if it is shaped like a person's name, by its last word, or by its first and last.
func (l *linker) noteShortForms(t *tokenised, first, end int, entity int32) {
	if t.is(end, "(") && t.is(end+2, ")") && isAcronym(t, end+1) && t.form(end + 1)[0] == t.form(first)[0] {
		l.noteShortForm(noTokens.with(t.form(end+1)), entity)
	}
	if t.is(end-1, ".") {
		end--
	}
	for t.is(end-1, "jr") || t.is(end-1, "sr") || t.is(end-1, ",") || t.is(end-1, "ii") || t.is(end-1, "iii") {
		end--
	}
	last := end - 1
	if last <= first || end-first > maxPersonTokens || t.class(first) != capital || t.class(last) != capital ||
		len(t.form(last)) < 2 || t.is(first-1, "the") || t.has(last, functionWord) {
		return
	}
	for i := first; i < last; i++ {
		if t.is(i, ",") || t.is(i, "of") || t.is(i, "the") {
			return
		}
	}
	l.noteShortForm(noTokens.with(t.form(last)), entity)
	if last > first+1 {
		l.noteShortForm(noTokens.with(t.form(first)).with(t.form(last)), entity)
	}
}

func isAcronym(t *tokenised, i int) bool {
	return t.class(i) == capital && bits.OnesCount32(uint32(capitalsOf(t.written(i, i+1)))) >= 2
}

func (l *linker) noteShortForm(k key, entity int32) {
	if l.shortForms == nil {
		l.shortForms = map[key]int32{}
	}
	if other, taken := l.shortForms[k]; taken && other != entity {
		entity = ambiguous
	}
	l.shortForms[k] = entity
}

// shortForm looks for one at a token with a capital.
func (l *linker) shortForm(t *tokenised, first int) (entity int32, end int) {
	k, end := noTokens.with(t.form(first)), first+1
	if t.class(end) == capital && !t.startsLine(end) && !isAcronym(t, first) {
		k, end = k.with(t.form(end)), end+1
	}
	entity, found := l.shortForms[k]
	switch {
	case !found:
	case isAcronym(t, first):
		return entity, end
	case t.has(first, functionWord), t.is(first-1, "the"): // "the University"
	case t.class(first-1) == capital && !t.startsLine(first) && !t.has(first-1, functionWord|title): // someone else's name
	default:
		return entity, end
	}
	return nobody, end
}
