package logic

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits of a formula: how deeply it nests, and its bytes.
const (
	MaxDepth  = 500
	MaxLength = 1 << 20
)

// ParseFormula reads a proposition and infers its types.
func ParseFormula(text string) (*Term, error) {
	t, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return Formula(t)
}

// Parse reads a term with no types. As in NLTK, a binder takes the smallest formula after its dot.
func Parse(text string) (*Term, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(text), MaxLength)
	}
	p := parser{text: norm.NFC.String(text)}
	p.advance()
	t := p.binary(0)
	if p.token.sign != end {
		p.fail("a connective such as & is missing before " + p.describe())
	}
	for _, free := range p.free {
		if slices.Contains(p.bound, free.name) {
			p.failAt(free.start, free.name+" is outside the reach of its quantifier; put parentheses round all that follows the dot")
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return t, nil
}

type parser struct {
	text         string
	token        token
	at, depth    int
	scope, bound []string // the variables in reach, and all so far
	free         []token  // constants that look like variables
	err          error
}

func (p *parser) advance() { p.token, p.at = scan(p.text, p.at) }

func (p *parser) fail(message string) { p.failAt(p.token.start, message) }

// failAt keeps the first error and skips to the end, so that every loop stops.
func (p *parser) failAt(start int, message string) {
	if p.err == nil {
		p.err = fmt.Errorf("character %d: %s", utf8.RuneCountInString(p.text[:start])+1, message)
	}
	p.at = len(p.text)
	p.advance()
}

func (p *parser) describe() string {
	if p.token.sign == end {
		return end
	}
	return fmt.Sprintf("%.40q", p.text[p.token.start:p.at])
}

func (p *parser) take(sign string) bool {
	if p.token.sign != sign {
		return false
	}
	p.advance()
	return true
}

func (p *parser) need(sign string) {
	if !p.take(sign) {
		p.fail(fmt.Sprintf("%q is missing before %s", sign, p.describe()))
	}
}

func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(fmt.Sprintf("it nests more than %d deep, which is the limit", MaxDepth))
	}
}

// connectives go from the loosest to the tightest.
var connectives = [...]struct {
	sign string
	kind Kind
}{{"<->", Iff}, {"->", Implies}, {"|", Or}, {"&", And}}

func (p *parser) binary(level int) *Term {
	if level == len(connectives) {
		return p.unary()
	}
	c, first := connectives[level], p.binary(level+1)
	if p.token.sign != c.sign {
		return first
	}
	parts := []*Term{first}
	for p.token.sign == c.sign {
		// NLTK groups these to the left and Coq to the right.
		if len(parts) == 2 && (c.kind == Iff || c.kind == Implies) {
			p.fail("a second " + c.sign + " is ambiguous; add parentheses")
		}
		p.advance()
		parts = append(parts, p.binary(level+1))
	}
	return Join(c.kind, parts...)
}

func (p *parser) unary() *Term {
	p.descend()
	defer func() { p.depth-- }()
	switch {
	case p.take("-"):
		return Join(Not, p.unary())
	case p.take(`\`):
		return p.binder(Lambda)
	case p.take("all"):
		return p.binder(All)
	case p.take("exists"):
		return p.binder(Exists)
	}
	left := p.call()
	switch {
	case p.take("="):
		return Join(Equal, left, p.call())
	case p.take("!="):
		return Join(Not, Join(Equal, left, p.call()))
	}
	return left
}

func (p *parser) binder(kind Kind) *Term {
	name := p.token.name
	if !p.take("") {
		p.fail("a variable is missing before " + p.describe())
		return Truth
	}
	p.scope = append(p.scope, name)
	if !slices.Contains(p.bound, name) && looksBound(name) {
		p.bound = append(p.bound, name)
	}
	var body *Term
	if p.token.sign == "" {
		p.descend()
		body = p.binder(kind)
		p.depth--
	} else {
		p.need(".")
		body = p.unary()
	}
	p.scope = p.scope[:len(p.scope)-1]
	return Bind(kind, name, "", body)
}

// looksBound reports a name such as x or F1.
func looksBound(name string) bool { return len(name) <= 3 && len(stem(name)) == 1 && name[0] != '_' }

func (p *parser) call() *Term {
	function := p.primary()
	var args []*Term
	for p.take("(") {
		for more := true; more; more = p.take(",") {
			args = append(args, p.binary(0))
		}
		if len(args) > MaxDepth {
			p.fail(fmt.Sprintf("a function has more than %d arguments, which is the limit", MaxDepth))
		}
		p.need(")")
	}
	return Call(function, args...)
}

func (p *parser) primary() *Term {
	if p.take("(") {
		t := p.binary(0)
		p.need(")")
		return t
	}
	word := p.token
	if !p.take("") {
		p.fail("a formula is missing before " + p.describe())
		return Truth
	}
	for i, name := range slices.Backward(p.scope) {
		if name == word.name {
			return Variable(len(p.scope)-1-i, "")
		}
	}
	switch {
	case word.name == "True" || word.name == "TrueP":
		return Truth
	case word.name == "False":
		return Falsity
	case looksBound(word.name):
		p.free = append(p.free, word)
	}
	return Constant(word.name, "")
}
