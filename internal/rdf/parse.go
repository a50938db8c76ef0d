// Package rdf reads and writes N-Triples, N-Quads and Turtle.
//
// One parser takes all three, since N-Triples is part of Turtle and N-Quads only adds a fourth term. gonum's parser
// reads no Turtle.
package rdf

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is the sort of a term.
type Kind uint8

// The kinds of term.
const (
	IRI Kind = iota
	Blank
	Literal
)

// Term is one end of a triple. It may keep a whole piece of the source alive.
type Term struct {
	Kind     Kind
	Value    string // of a blank node, its label; a node without one gets "-1", "-2" and so on, which no label can be
	Language string
	Datatype string // empty for a plain string
}

// Source is valid UTF-8, in pieces.
type Source interface {
	Lines() (string, error) // the next whole lines, or nothing at the end
	LineOf(offset int) int  // the line of a place in the last piece
}

// Error is a mistake of syntax.
type Error struct {
	Line            int
	Problem, Advice string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// The limits of a document.
const (
	MaxTextMiB = 64 // of one literal
	maxNesting = 1000
)

const (
	syntaxSpace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	schemaSpace = "http://www.w3.org/2001/XMLSchema#"
)

// Parse calls emit with each triple, and drops the graph of a quad. With no base, relative IRIs stay as they are written.
// The error is the source's, or an *Error.
func Parse(source Source, base string, emit func(subject Term, predicate string, object Term)) error {
	p := parser{source: source, base: base, emit: emit}
	return p.run(func() {
		for p.peek() != end {
			p.statement()
		}
	})
}

// Starts reports whether a text, which may be cut short or not UTF-8, starts as RDF does: with a whole statement, or two triples.
// Those of a list do not count, since a name in a table may start with (1994).
func Starts(text string) bool {
	triples := 0
	p := parser{source: noMore{}, piece: text, text: text, emit: func(_ Term, predicate string, _ Term) {
		if predicate != syntaxSpace+"first" && predicate != syntaxSpace+"rest" {
			triples++
		}
	}}
	return p.run(p.statement) == nil || triples > 1
}

type noMore struct{}

func (noMore) Lines() (string, error) { return "", nil }
func (noMore) LineOf(int) int         { return 0 }

type parser struct {
	scanner
	base      string
	prefixes  map[string]string // nil until a directive shows that this is Turtle
	emit      func(Term, string, Term)
	unnamed   int // blank nodes so far
	depth     int
	shortened bool // whether a ; or a , has shown that this is Turtle
}

// stop carries an error out of the recursion.
type stop struct{ error }

func (p *parser) run(parse func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			s, ours := r.(stop)
			if !ours {
				panic(r)
			}
			err = s.error
		}
	}()
	parse()
	return nil
}

func (p *parser) statement() {
	switch c := p.peek(); {
	case c == '[':
		if subject, bare := p.bracketed(); bare || p.peek() != '.' {
			p.predicates(subject)
		}
	case c != '<' && p.directive():
		return
	default:
		p.wrapped = false // a quad is on one line
		p.predicates(p.node("a subject"))
		if c := p.peek(); (c == '<' || c == '_') && p.prefixes == nil && !p.shortened && !p.wrapped {
			p.node("a graph")
		}
	}
	p.expect('.', `a "." to end the statement`)
}

func (p *parser) directive() bool {
	start := p.text
	marked := p.take('@')
	word := p.text[:nameLength(p.text, isLetter)]
	if p.text = p.text[len(word):]; !marked {
		word = strings.ToLower(word)
	}
	if word != "prefix" && word != "base" || !marked && strings.HasPrefix(p.text, ":") {
		p.text = start
		return false
	}
	if p.prefixes == nil {
		p.prefixes = map[string]string{}
	}
	if word == "base" {
		p.base = resolve(p.base, p.iri())
	} else {
		p.peek()
		prefix := p.prefix(`a prefix, such as "ex:"`)
		p.prefixes[prefix] = resolve(p.base, p.iri())
	}
	if marked {
		p.expect('.', `a "." to end the directive`)
	}
	return true
}

func (p *parser) predicates(subject Term) {
	for {
		predicate := syntaxSpace + "type"
		if p.peek() != 'a' || !p.keyword("a") {
			predicate = p.name("a predicate")
		}
		p.emit(subject, predicate, p.object())
		for p.take(',') {
			p.shortened = true
			p.emit(subject, predicate, p.object())
		}
		if p.peek() != ';' {
			return
		}
		for p.take(';') {
			p.shortened = true
		}
		if c := p.peek(); c == '.' || c == ']' {
			return
		}
	}
}

// name reads an IRI, in full or with a prefix.
func (p *parser) name(wanted string) string {
	if p.peek() == '<' {
		return resolve(p.base, p.iri())
	}
	prefix := p.prefix(wanted)
	space, declared := p.prefixes[prefix]
	if !declared {
		p.fail(fmt.Sprintf("the prefix %.40q is not declared", prefix+":"), "declare it first, as in: @prefix ex: <http://example.org/> .")
	}
	return space + p.localName()
}

func (p *parser) node(wanted string) Term {
	switch p.peek() {
	case '_':
		return Term{Kind: Blank, Value: p.blankLabel()}
	case '(':
		return p.collection()
	}
	return Term{Value: p.name(wanted)}
}

func (p *parser) object() Term {
	switch c := p.peek(); {
	case c == '"' || c == '\'':
		return p.literal()
	case c == '[':
		node, _ := p.bracketed()
		return node
	case c == 't' && p.keyword("true"), c == 'f' && p.keyword("false"):
		return Term{Kind: Literal, Value: strconv.FormatBool(c == 't'), Datatype: schemaSpace + "boolean"}
	case c == '+' || c == '-' || c == '.' || isDigit(rune(c)):
		return p.number()
	}
	return p.node("an object")
}

func (p *parser) literal() Term {
	t := Term{Kind: Literal, Value: p.quoted()}
	if p.take('@') {
		t.Language = p.language()
	} else if p.skip("^^") {
		t.Datatype = p.name("a datatype")
	}
	return t
}

// bracketed reads a blank node, and says whether its brackets are empty.
func (p *parser) bracketed() (node Term, bare bool) {
	defer p.nest()()
	node = p.newBlank()
	if bare = p.peek() == ']'; !bare {
		p.predicates(node)
	}
	p.expect(']', `a "]"`)
	return node, bare
}

func (p *parser) collection() Term {
	defer p.nest()()
	empty := Term{Value: syntaxSpace + "nil"}
	if p.take(')') {
		return empty
	}
	first := p.newBlank()
	for cell := first; ; {
		p.emit(cell, syntaxSpace+"first", p.object())
		if p.take(')') {
			p.emit(cell, syntaxSpace+"rest", empty)
			return first
		}
		next := p.newBlank()
		p.emit(cell, syntaxSpace+"rest", next)
		cell = next
	}
}

// nest steps inside a bracket.
func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > maxNesting {
		p.fail(fmt.Sprintf("brackets are nested more than %d deep", maxNesting), "write it as N-Triples")
	}
	p.text = p.text[1:]
	return func() { p.depth-- }
}

func (p *parser) newBlank() Term {
	p.unnamed++
	return Term{Kind: Blank, Value: strconv.Itoa(-p.unnamed)}
}
