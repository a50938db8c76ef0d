package logic

import "errors"

// ErrEndless is the error for a term whose reduction passes the limit, as an untyped one may.
var ErrEndless = errors.New("its functions do not reduce to a formula of a usable size")

// The most nodes that one reduction may visit, and how deep it may go.
const (
	mostVisits = 1 << 20
	deepest    = 20 * MaxDepth
)

// Reduce is the normal form of a term.
func Reduce(t *Term) (*Term, error) {
	var r reducer
	return r.result(r.reduce(t))
}

// Apply is the normal form of a function applied to arguments, all of which are in normal form.
func Apply(function *Term, args ...*Term) (*Term, error) {
	var r reducer
	return r.result(r.apply(function, args))
}

// Instantiate is the body of a typed binder in normal form, with a value of the right type for its variable.
func Instantiate(binder, value *Term) *Term {
	r := reducer{unlimited: true}
	return r.substitute(binder.Body(), 0, value)
}

// reducer substitutes hereditarily: a lambda that lands in front of arguments is applied at once.
type reducer struct {
	visits, depth int
	unlimited     bool
}

func (r *reducer) spent() bool {
	if r.depth > deepest {
		r.visits = mostVisits
	}
	r.visits++
	return r.visits > mostVisits && !r.unlimited
}

// result also refuses a term that is small only because its parts are shared.
func (r *reducer) result(t *Term) (*Term, error) {
	if r.measure(t); r.spent() {
		return nil, ErrEndless
	}
	return t, nil
}

func (r *reducer) measure(t *Term) {
	r.depth++
	for _, arg := range t.Args {
		if !r.spent() {
			r.measure(arg)
		}
	}
	r.depth--
}

func (r *reducer) reduce(t *Term) *Term { return r.settle(t.Map(r.reduce)) }

func (r *reducer) settle(t *Term) *Term {
	if t.Kind == App && t.Args[0].Kind == Lambda {
		return r.apply(t.Args[0], t.Args[1:])
	}
	return t
}

func (r *reducer) apply(function *Term, args []*Term) *Term {
	for ; len(args) > 0 && function.Kind == Lambda; args = args[1:] {
		function = r.substitute(function.Body(), 0, args[0])
	}
	return Call(function, args...)
}

// substitute puts value for the variable of that index, whose binder goes away.
func (r *reducer) substitute(t *Term, index int, value *Term) *Term {
	switch {
	case t.reach <= index || r.spent():
		return t
	case t.Kind == Var && t.Index == index:
		return r.shift(value, 0, index)
	case t.Kind == Var:
		return Variable(t.Index-1, t.Type)
	case t.IsBinder():
		index++
	}
	r.depth++
	t = r.settle(t.Map(func(arg *Term) *Term { return r.substitute(arg, index, value) }))
	r.depth--
	return t
}

// shift moves a term under more binders. Variables below from are its own.
func (r *reducer) shift(t *Term, from, by int) *Term {
	switch {
	case by == 0 || t.reach <= from || r.spent():
		return t
	case t.Kind == Var:
		return Variable(t.Index+by, t.Type)
	case t.IsBinder():
		from++
	}
	return t.Map(func(arg *Term) *Term { return r.shift(arg, from, by) })
}
