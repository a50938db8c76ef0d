package text

import "math/bits"

// maxPersonTokens allows for middle names, initials and a nickname.
const maxPersonTokens = 7

// shortFormReach is how many mentions a short form outlasts its entity's last, as a file may hold many articles.
const shortFormReach = 100

// bearers is the last two entities to take a short form.
type bearers struct{ entity, rival int32 }

func (l *linker) isRecent(entity int32) bool {
	return entity != nobody && l.mentions-l.seen[entity].last < shortFormReach
}

// noteShortForms remembers how the rest of a document may refer to a mention: by an acronym that follows it in
// brackets, and, if it is shaped like a person's name, by its last word, or by its first and last.
func (l *linker) noteShortForms(t *tokenised, first, end int, entity int32) {
	if t.is(end, "(") && t.is(end+2, ")") && isAcronym(t, end+1) && t.form(end + 1)[0] == t.form(first)[0] {
		l.noteShortForm(t.key(end+1), entity)
	}
	if t.is(end-1, ".") {
		end--
	}
	for t.is(end-1, "jr") || t.is(end-1, "sr") || t.is(end-1, ",") || t.is(end-1, "ii") || t.is(end-1, "iii") {
		end--
	}
	last := end - 1
	if last <= first || end-first > maxPersonTokens || t.class(first) != capital || t.class(last) != capital ||
		len(t.form(last)) < 2 || t.is(first-1, "the") || t.has(last, functionWord|everyday) {
		return
	}
	for i := first; i < last; i++ {
		if t.is(i, ",") || t.is(i, "of") || t.is(i, "the") {
			return
		}
	}
	l.noteShortForm(t.key(last), entity)
	if last > first+1 {
		l.noteShortForm(t.key(first).with(t.key(last)), entity)
	}
}

func isAcronym(t *tokenised, i int) bool {
	return t.class(i) == capital && bits.OnesCount32(uint32(capitalsOf(t.written(i, i+1)))) >= 2
}

func (l *linker) noteShortForm(k key, entity int32) {
	if l.shortForms == nil {
		l.shortForms = map[key]bearers{}
	}
	rival := int32(nobody)
	if short, taken := l.shortForms[k]; taken && short.entity != entity && l.isRecent(short.entity) {
		rival = short.entity
	} else if taken && short.entity == entity {
		return
	}
	l.shortForms[k] = bearers{entity, rival}
}

// shortForm looks for one at a token with a capital.
func (l *linker) shortForm(t *tokenised, first int) (entity int32, end int) {
	if len(l.shortForms) == 0 {
		return nobody, first
	}
	k, end := t.key(first), first+1
	if t.class(end) == capital && !t.startsLine(end) && !isAcronym(t, first) {
		k, end = k.with(t.key(end)), end+1
	}
	short, found := l.shortForms[k]
	if entity = short.entity; found && l.isRecent(short.rival) {
		entity = ambiguous
	}
	switch {
	case !found || !l.isRecent(short.entity):
	case isAcronym(t, first):
		return entity, end
	case t.has(first, functionWord), t.is(first-1, "the"): // "the Museum"
	case t.followsName(first):
	default:
		return entity, end
	}
	return nobody, end
}
