package text

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

const maxNameTokens = 64

// index finds entities by the normal forms of their names. It numbers the known entities first, then the others.
type index struct {
	known      *graph.Names
	others     graph.Names // those that only aliases name
	nodes      table
	candidates []candidate // the first is unused, so that 0 is none
	scratch    tokenised
}

// candidate is an entity that a name may mean.
type candidate struct {
	entity, next int32
	capitals     capitals
	partial      bool // the name is the entity's with a part left out
}

// capitals has a bit for each letter, set if it is a capital.
type capitals uint32

func capitalsOf(text string) (c capitals) {
	bit := capitals(1)
	for _, r := range text {
		if unicode.IsUpper(r) {
			c |= bit
		}
		if unicode.IsLetter(r) {
			bit <<= 1
		}
	}
	return c
}

func newIndex(opt Options) *index {
	names := opt.Known.Len() + len(opt.Aliases)
	x := &index{known: opt.Known, nodes: newTable(3 * names), candidates: kernel.Allocate[candidate](names + names/4 + 1)[:1]}
	aliased := make([]bool, opt.Known.Len())
	for _, a := range opt.Aliases {
		entity, known := x.known.ID(a.Entity)
		if known {
			aliased[entity] = true
		} else {
			entity = int32(x.known.Len()) + x.others.Add(a.Entity)
		}
		x.addForms(a.Name, entity)
	}
	for entity := range int32(x.len()) {
		// A number that has been given a name is an id, and not what the text means by that number.
		name := x.name(entity)
		if int(entity) < len(aliased) && !aliased[entity] || strings.ContainsFunc(name, unicode.IsLetter) {
			x.addForms(name, entity)
		}
	}
	return x
}

func (x *index) len() int { return x.known.Len() + x.others.Len() }

func (x *index) name(entity int32) string {
	if other := entity - int32(x.known.Len()); other >= 0 {
		return x.others.Name(other)
	}
	return x.known.Name(entity)
}

// addForms adds a name, and what is left of it without the parts that text leaves out.
func (x *index) addForms(name string, entity int32) {
	t := &x.scratch
	t.split(localName(name))
	first, end := 0, len(t.tokens)
	if end > 2 && t.is(0, `"`) && t.is(end-1, `"`) {
		first, end = 1, end-1
	}
	x.add(first, end, entity, false)
	if t.is(end-1, ".") {
		x.add(first, end-1, entity, true)
	}
	for i := first + 1; i < end-1; i++ {
		if t.is(i, "(") && t.is(end-1, ")") && !t.joined(i) || t.startsQualifier(i, end) {
			end = i
			x.add(first, end, entity, true)
		}
	}
}

// startsQualifier tells the comma of "Austin, Texas" from that of a list, a date or "Life, Love and Death".
func (t *tokenised) startsQualifier(comma, end int) bool {
	return t.is(comma, ",") && !t.joined(comma+1) && t.class(comma-1) != digit &&
		!slices.ContainsFunc(t.tokens[comma:end], func(later token) bool {
			return later.class == digit || later.class == letter && t.class(0) == capital
		})
}

// localName is the last segment of an IRI or of a name such as dbr:Paris.
func localName(name string) string {
	scheme, rest, found := strings.Cut(strings.TrimPrefix(name, "<"), ":")
	if !found || scheme == "" || rest == "" || rest[0] == '_' || strings.Contains(rest, " ") || strings.ContainsFunc(scheme, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return name
	}
	if rest = strings.TrimRight(rest, ">/"); strings.HasPrefix(rest, "//") {
		rest = rest[strings.LastIndexAny(rest, "/#")+1:]
	}
	if plain, err := url.PathUnescape(rest); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return rest
}

// add indexes some tokens of the scratch name.
func (x *index) add(first, end int, entity int32, partial bool) {
	t := &x.scratch
	if end-first > maxNameTokens || !slices.ContainsFunc(t.tokens[first:end], func(t token) bool { return t.class != punctuation }) {
		return
	}
	n := x.nodes.add(t.key(first))
	for i := first + 1; i < end; i++ {
		next := t.key(i)
		n.followers |= next.bit()
		n = x.nodes.add(n.key.with(next))
	}
	x.candidates = append(x.candidates, candidate{entity, n.candidate, capitalsOf(t.written(first, end)), partial})
	n.candidate = int32(len(x.candidates) - 1)
}
