package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// node is a formula, or a term for an individual, made ready to evaluate. Its variables get their values from a scope.
type node struct {
	kind   logic.Kind // App for every atom and for every term but a variable; never Iff
	higher bool       // an atom about more than individuals, or a quantifier over more
	event  bool       // of a quantifier: it ranges over events
	symbol int        // of an App
	index  int        // of a Var
	parts  []*node
	term   *logic.Term // of a quantifier

	// Of a quantifier with more of its kind directly inside: how many, and the conditions that can be tried without them.
	inner      int
	conditions []*node
}

// signOf is the sign of a part of a formula that has the given sign.
func signOf(kind logic.Kind, part int, sign bool) bool {
	return sign != (kind == logic.Not || kind == logic.Implies && part == 0)
}

// needsAll reports that the signed formula holds only if all its parts, or all its instances, do.
func (n *node) needsAll(sign bool) bool {
	return n.kind == logic.Not || sign == (n.kind == logic.And || n.kind == logic.All)
}

// symbol is a function of individuals. A higher-order atom such as want(x, run(x)) has one too, \a b.want(a, run(b)),
// so that equality reaches inside it.
type symbol struct {
	function      *logic.Term
	event, higher bool
	lastLiteral   int // one more than the index of the newest literal that has it
}

type constantKey struct {
	name string
	typ  logic.Type
}

type compiler struct {
	symbols   []symbol
	constants map[constantKey]int
	named     []*node // individual constants that are not yet in the model
	ranges    [2]bool // whether any quantifier is over entities, and over events
}

func (c *compiler) formula(t *logic.Term) *node {
	switch t.Kind {
	case logic.All, logic.Exists:
		return c.quantifier(t)
	case logic.App, logic.Const:
		return c.application(t, 0)
	case logic.Equal:
		if !logic.TypeOf(t.Args[0]).Individual() {
			return c.application(t, 0)
		}
		return &node{kind: logic.Equal, parts: []*node{c.individual(t.Args[0], 0), c.individual(t.Args[1], 0)}}
	}
	parts := make([]*node, len(t.Args))
	for i, arg := range t.Args {
		parts[i] = c.formula(arg)
	}
	if t.Kind == logic.Iff {
		forth, back := &node{kind: logic.Implies, parts: parts}, &node{kind: logic.Implies, parts: []*node{parts[1], parts[0]}}
		return &node{kind: logic.And, parts: []*node{forth, back}}
	}
	return &node{kind: t.Kind, parts: parts}
}

func (c *compiler) quantifier(t *logic.Term) *node {
	n := &node{kind: t.Kind, term: t, higher: !t.Type.Individual(), event: t.Type == logic.Event}
	if n.higher {
		return n
	}
	c.ranges[count(n.event)] = true
	n.parts = []*node{c.formula(t.Body())}

	matrix, term := n.parts[0], t.Body()
	for ; matrix.kind == n.kind && !matrix.higher; n.inner++ {
		matrix, term = matrix.parts[0], term.Body()
	}
	if n.inner == 0 || n.kind == logic.All && term.Kind != logic.Implies {
		return n
	}
	if n.kind == logic.All {
		matrix, term = matrix.parts[0], term.Args[0]
	}
	parts, terms := []*node{matrix}, []*logic.Term{term}
	if term.Kind == logic.And {
		parts, terms = matrix.parts, term.Args
	}
	for i, part := range parts {
		plain := part.kind == logic.App && !part.higher
		if mentions(terms[i], n.inner, n.inner+1) && (plain || !mentions(terms[i], 0, n.inner)) {
			n.conditions = append(n.conditions, part)
		}
	}
	return n
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// mentions reports a variable whose index is at least from and less than to.
func mentions(t *logic.Term, from, to int) bool {
	if t.Kind == logic.Var {
		return from <= t.Index && t.Index < to
	}
	if t.IsBinder() {
		from, to = from+1, to+1
	}
	return !t.Closed() && slices.ContainsFunc(t.Args, func(arg *logic.Term) bool { return mentions(arg, from, to) })
}

// individual compiles a term that stands under so many binders of a higher-order atom, and mentions none of them.
func (c *compiler) individual(t *logic.Term, under int) *node {
	if t.Kind == logic.Var {
		return &node{kind: logic.Var, index: t.Index - under}
	}
	n := c.application(t, under)
	if t.Kind == logic.Const {
		c.named = append(c.named, n)
	}
	return n
}

func (c *compiler) application(t *logic.Term, under int) *node {
	function, args := t.Spine()
	n := &node{kind: logic.App}
	n.higher = function.Kind != logic.Const || slices.ContainsFunc(args, func(arg *logic.Term) bool { return !logic.TypeOf(arg).Individual() })
	if n.higher {
		n.symbol = c.shape(c.abstract(t, n, under), logic.TypeOf(t))
		return n
	}
	n.symbol, n.parts = c.constant(function, logic.TypeOf(t)), make([]*node, len(args))
	for i, arg := range args {
		n.parts[i] = c.individual(arg, under)
	}
	return n
}

// abstract makes each individual in a higher-order term a part of n, and is the function of them that gives the term.
func (c *compiler) abstract(t *logic.Term, n *node, under int) *logic.Term {
	var types []logic.Type
	function := mapIndividuals(t, 0, func(individual *logic.Term, depth int) *logic.Term {
		n.parts, types = append(n.parts, c.individual(individual, under+depth)), append(types, logic.TypeOf(individual))
		return logic.Variable(depth+len(types)-1, types[len(types)-1])
	})
	for _, typ := range types {
		function = logic.Bind(logic.Lambda, "x", typ, function)
	}
	slices.Reverse(n.parts)
	return function
}

// mapIndividuals changes the largest terms inside t that are individuals and mention none of its binders.
func mapIndividuals(t *logic.Term, depth int, change func(individual *logic.Term, depth int) *logic.Term) *logic.Term {
	depth += count(t.IsBinder())
	return t.Map(func(arg *logic.Term) *logic.Term {
		if arg.Kind <= logic.App && logic.TypeOf(arg).Individual() && !mentions(arg, 0, depth) {
			return change(arg, depth)
		}
		return mapIndividuals(arg, depth, change)
	})
}

func (c *compiler) constant(function *logic.Term, result logic.Type) int {
	key := keyOf(function)
	id, known := c.constants[key]
	if !known {
		id = len(c.symbols)
		c.constants[key], c.symbols = id, append(c.symbols, symbol{function: function, event: result == logic.Event})
	}
	return id
}

func (c *compiler) shape(function *logic.Term, result logic.Type) int {
	if id := slices.IndexFunc(c.symbols, func(s symbol) bool { return s.higher && logic.Same(s.function, function) }); id >= 0 {
		return id
	}
	c.symbols = append(c.symbols, symbol{function: function, event: result == logic.Event, higher: true})
	return len(c.symbols) - 1
}
