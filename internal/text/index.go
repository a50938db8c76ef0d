package text

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/graph"
)

const maxNameTokens = 64

// index finds entities by the normal forms of their names. It numbers the known entities first, then the others.
type index struct {
	known      *graph.Names
	others     graph.Names // those that only aliases name
	nodes      map[key]node
	candidates []candidate // the first is unused, so that 0 is none
	scratch    tokenised
}

// key is a hash of some tokens. At 64 bits it stands in for them, which spares each look-up a comparison.
type key uint64

const noTokens key = 14695981039346656037

// with is FNV-1a, which can go on from the tokens so far.
func (k key) with(form []byte) key {
	const prime = 1099511628211
	for _, b := range form {
		k = (k ^ key(b)) * prime
	}
	return (k ^ ' ') * prime
}

// node is what some tokens are: a name, the start of longer ones, or both.
type node struct {
	candidate int32
	continues bool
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
	x := &index{known: opt.Known, nodes: make(map[key]node, 3*names/2), candidates: make([]candidate, 1, names+names/4+1)}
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
		if t.is(i, "(") && t.is(end-1, ")") && !t.joined(i) || t.is(i, ",") && !t.joined(i+1) && t.class(i-1) != digit {
			end = i
			x.add(first, end, entity, true)
		}
	}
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
	k := noTokens
	for i := first; i < end-1; i++ {
		k = k.with(t.form(i))
		if n := x.nodes[k]; !n.continues {
			x.nodes[k] = node{n.candidate, true}
		}
	}
	k = k.with(t.form(end - 1))
	n := x.nodes[k]
	x.nodes[k] = node{int32(len(x.candidates)), n.continues}
	x.candidates = append(x.candidates, candidate{entity, n.candidate, capitalsOf(t.written(first, end)), partial})
}

// match is a name in a text.
type match struct {
	end       int
	candidate int32
}

// appendMatches appends the names that start at a token, the shortest first.
func (x *index) appendMatches(matches []match, t *tokenised, first int) []match {
	k := noTokens
	for i := first; i < len(t.tokens); i++ {
		k = k.with(t.form(i))
		n := x.nodes[k]
		if n.candidate != 0 {
			matches = append(matches, match{i + 1, n.candidate})
		}
		if !n.continues {
			break
		}
	}
	return matches
}
