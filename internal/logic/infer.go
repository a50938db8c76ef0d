package logic

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Formula reduces a closed term, infers its types, and checks that it is a proposition.
//
// Each use of a constant has a type of its own, as a preposition relates events as well as things. A variable named e,
// e1, e2... is an event. Where nothing decides, F, F1... and the arguments of Most are properties of entities.
// Any other variable with a capital
// is a proposition, and so is a word with arguments, as in _former(_student(x)), unless it is a side of an equation.
// All else is an entity.
func Formula(t *Term) (*Term, error) {
	t, err := Reduce(t)
	if err != nil {
		return nil, err
	}
	if t.Kind == Lambda {
		return nil, fmt.Errorf("it is a function of %s, not a proposition", t.Name)
	}
	in := inference{guesses: append(make([]guess, 0, 128), guess{basic: Entity}, guess{basic: Event}, guess{basic: Prop})}
	if in.expect(t, propGuess); in.err != nil {
		return nil, in.err
	}
	in.settle(in.properties, in.add(guess{function: true, from: entityGuess, to: propGuess}))
	in.settle(in.capitals, propGuess)
	in.settle(in.equated, entityGuess)
	in.settle(in.predications, propGuess)
	typed := in.annotate(t)
	return typed, in.err
}

// guess is a type that is still being found: a basic one, a function's, the same as another guess, or open.
type guess struct {
	basic          Type
	from, to, same int // from and to mean something if function, same if it is not 0: it is one more than the index
	function       bool
}

func (g guess) open() bool { return g.basic == "" && !g.function }

const (
	entityGuess = 0
	eventGuess  = 1
	propGuess   = 2
	// A type can double with each variable, so both the work and the result are bounded.
	mostTypeSteps = 1 << 22
)

type inference struct {
	guesses []guess
	names   []string // of the enclosing binders
	scope   []int    // their guesses
	made    []int    // the guess of each constant, variable and binder, in the order of a walk
	steps   int
	err     error

	properties, capitals, equated, predications []int
}

// settle gives a type to those of the guesses that are still open.
func (in *inference) settle(guesses []int, typ int) {
	for _, g := range guesses {
		if in.guesses[in.find(g)].open() {
			in.unify(g, typ)
		}
	}
}

func (in *inference) add(g guess) int {
	in.guesses = append(in.guesses, g)
	return len(in.guesses) - 1
}

func (in *inference) find(g int) int {
	for in.guesses[g].same != 0 {
		g = in.guesses[g].same - 1
	}
	return g
}

func (in *inference) spent() bool {
	if in.steps++; in.steps > mostTypeSteps && in.err == nil {
		in.err = fmt.Errorf("its types are too large")
	}
	return in.err != nil
}

func (in *inference) unify(a, b int) bool {
	a, b = in.find(a), in.find(b)
	x, y := in.guesses[a], in.guesses[b]
	switch {
	case a == b:
		return true
	case x.open() && !in.occurs(a, b):
		in.guesses[a].same = b + 1
		return true
	case y.open() && !in.occurs(b, a):
		in.guesses[b].same = a + 1
		return true
	}
	return x.function && y.function && !in.spent() && in.unify(x.from, y.from) && in.unify(x.to, y.to)
}

func (in *inference) occurs(open, g int) bool {
	g = in.find(g)
	x := in.guesses[g]
	return g == open || x.function && (in.spent() || in.occurs(open, x.from) || in.occurs(open, x.to))
}

// expect makes a term's type the wanted one.
func (in *inference) expect(t *Term, want int) {
	if got := in.guess(t); !in.unify(got, want) && in.err == nil {
		in.err = fmt.Errorf("%s has the type %s where %s is needed", excerpt(t, in.names), in.resolve(got), in.resolve(want))
	}
}

func (in *inference) guess(t *Term) int {
	switch t.Kind {
	case Const:
		return in.record(in.named(t.Name))
	case Var:
		return in.record(in.scope[len(in.scope)-1-t.Index])
	case Lambda, All, Exists:
		return in.guessBinder(t)
	case App:
		return in.guessCall(t)
	case Equal:
		left := in.guess(t.Args[0])
		in.equated = append(in.equated, left)
		in.expect(t.Args[1], left)
		return propGuess
	}
	for _, arg := range t.Args {
		in.expect(arg, propGuess)
	}
	return propGuess
}

func (in *inference) guessBinder(t *Term) int {
	variable, result := in.record(in.named(t.Name)), propGuess
	if first, _ := utf8.DecodeRuneInString(t.Name); stem(t.Name) == "F" {
		in.properties = append(in.properties, variable)
	} else if unicode.IsUpper(first) {
		in.capitals = append(in.capitals, variable)
	}
	in.scope, in.names = append(in.scope, variable), append(in.names, t.Name)
	if t.Kind == Lambda {
		result = in.add(guess{function: true, from: variable, to: in.guess(t.Body())})
	} else {
		in.expect(t.Body(), propGuess)
	}
	in.scope, in.names = in.scope[:len(in.scope)-1], in.names[:len(in.names)-1]
	return result
}

func (in *inference) guessCall(t *Term) int {
	function := in.guess(t.Args[0])
	for _, arg := range t.Args[1:] {
		from, to := in.add(guess{}), in.add(guess{})
		if !in.unify(function, in.add(guess{function: true, from: from, to: to})) && in.err == nil {
			in.err = fmt.Errorf("%s has more arguments than its function takes", excerpt(t, in.names))
		}
		if t.Args[0].Name == "Most" && arg.Kind == Const {
			in.properties = append(in.properties, from)
		}
		in.expect(arg, from)
		function = to
	}
	if head := t.Args[0]; head.Kind == Var || strings.HasPrefix(head.Name, "_") {
		in.predications = append(in.predications, function)
	}
	return function
}

func (in *inference) named(name string) int {
	if stem(name) == "e" {
		return eventGuess
	}
	return in.add(guess{})
}

// stem is a variable's name without its number.
func stem(name string) string { return strings.TrimRight(name, "0123456789") }

func (in *inference) record(g int) int {
	in.made = append(in.made, g)
	return g
}

func (in *inference) resolve(g int) Type {
	switch x := in.guesses[in.find(g)]; {
	case x.function && in.steps <= mostTypeSteps:
		in.spent()
		return Arrow(in.resolve(x.from), in.resolve(x.to))
	case x.basic != "":
		return x.basic
	}
	return Entity
}

func (in *inference) annotate(t *Term) *Term {
	if t.Kind != Const && t.Kind != Var && !t.IsBinder() {
		return t.Map(in.annotate)
	}
	typ := in.resolve(in.made[0])
	in.made = in.made[1:]
	switch t.Kind {
	case Const:
		return Constant(t.Name, typ)
	case Var:
		return Variable(t.Index, typ)
	}
	return Bind(t.Kind, t.Name, typ, in.annotate(t.Body()))
}
