// Package logic has typed higher-order lambda terms, and reads and prints them in ccg2lambda's syntax.
package logic

import "slices"

// Kind is the form of a term.
type Kind uint8

// The kinds of term. A binder's one argument is its body.
const (
	Const Kind = iota
	Var        // bound by the binder that is Index binders further out
	App        // the first argument, applied to the rest
	Lambda
	All
	Exists
	Not
	And // of two or more
	Or
	Implies
	Iff
	Equal
	True
	False
)

// Term is never changed once made, so terms share their parts. Make one with the functions of this package.
type Term struct {
	Kind  Kind
	Index int
	Name  string // of a constant; of a binder's variable, as a hint for printing and for its type
	Type  Type   // of a constant, a variable or a binder's variable; empty until inferred
	Args  []*Term
	reach int // how many enclosing binders the term's variables reach through
}

// The two truth values.
var (
	Truth   = &Term{Kind: True}
	Falsity = &Term{Kind: False}
)

// Constant makes a constant. Constants of one name and different types are different.
func Constant(name string, typ Type) *Term { return &Term{Kind: Const, Name: name, Type: typ} }

// Variable refers to an enclosing binder: 0 is the nearest.
func Variable(index int, typ Type) *Term {
	return &Term{Kind: Var, Index: index, Type: typ, reach: index + 1}
}

// Bind makes a Lambda, All or Exists.
func Bind(kind Kind, name string, typ Type, body *Term) *Term {
	return &Term{Kind: kind, Name: name, Type: typ, Args: []*Term{body}, reach: max(body.reach-1, 0)}
}

// Join makes a connective or an equation. An And or an Or of fewer than two parts is that part, or the truth value.
func Join(kind Kind, parts ...*Term) *Term {
	switch {
	case kind == And && len(parts) == 0:
		return Truth
	case kind == Or && len(parts) == 0:
		return Falsity
	case (kind == And || kind == Or) && len(parts) == 1:
		return parts[0]
	}
	t := &Term{Kind: kind, Args: parts}
	for _, part := range parts {
		t.reach = max(t.reach, part.reach)
	}
	return t
}

// Call applies a function to arguments, and reduces nothing.
func Call(function *Term, args ...*Term) *Term {
	switch {
	case len(args) == 0:
		return function
	case function.Kind == App:
		return Join(App, slices.Concat(function.Args, args)...)
	}
	return Join(App, slices.Concat([]*Term{function}, args)...)
}

// IsBinder reports a Lambda, All or Exists.
func (t *Term) IsBinder() bool { return t.Kind == Lambda || t.Kind == All || t.Kind == Exists }

// Body is what a binder binds its variable in, or what a Not negates.
func (t *Term) Body() *Term { return t.Args[0] }

// Closed reports that no variable of the term is bound outside it.
func (t *Term) Closed() bool { return t.reach == 0 }

// Spine is the function and the arguments of an application. Any other term is a function of no arguments.
func (t *Term) Spine() (function *Term, args []*Term) {
	if t.Kind == App {
		return t.Args[0], t.Args[1:]
	}
	return t, nil
}

// Same reports that two terms differ at most in the names of their variables.
func Same(a, b *Term) bool { return a == b || SameNode(a, b) && slices.EqualFunc(a.Args, b.Args, Same) }

// SameNode is Same, but for what is inside the arguments.
func SameNode(a, b *Term) bool {
	return a.Kind == b.Kind && a.Index == b.Index && len(a.Args) == len(b.Args) && a.Type == b.Type && (a.Kind != Const || a.Name == b.Name)
}

// Walk visits the term and all its parts, outermost first.
func (t *Term) Walk(visit func(*Term)) {
	visit(t)
	for _, arg := range t.Args {
		arg.Walk(visit)
	}
}

// Map is the term with each of its arguments changed. It is the same term if none did change.
func (t *Term) Map(change func(*Term) *Term) *Term {
	var args []*Term
	for i, arg := range t.Args {
		if changed := change(arg); changed != arg {
			if args == nil {
				args = slices.Clone(t.Args)
			}
			args[i] = changed
		}
	}
	switch {
	case args == nil:
		return t
	case t.IsBinder():
		return Bind(t.Kind, t.Name, t.Type, args[0])
	case t.Kind == App && args[0].Kind == App:
		return Call(args[0], args[1:]...)
	}
	return Join(t.Kind, args...)
}

// Replace is the term with each constant changed. What replaces a constant must be closed.
func (t *Term) Replace(change func(constant *Term) *Term) *Term {
	if t.Kind == Const {
		return change(t)
	}
	return t.Map(func(arg *Term) *Term { return arg.Replace(change) })
}
