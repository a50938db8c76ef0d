package logic

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// named is a term whose variables go by name: the slow twin of Term. An application has one argument.
type named struct {
	kind Kind
	name string
	args []named
}

func (n named) binds() bool { return n.kind == Lambda || n.kind == All || n.kind == Exists }

// randomNamed draws from few names, so that variables often hide and could capture one another.
func randomNamed(r *rand.Rand, depth int, scope []string) named {
	part := func() named { return randomNamed(r, depth-1, scope) }
	binder := func(kind Kind) named {
		name := []string{"x", "y", "x1", "F", "e"}[r.IntN(5)]
		return named{kind, name, []named{randomNamed(r, depth-1, append(slices.Clip(scope), name))}}
	}
	switch choice := r.IntN(10); {
	case (depth <= 0 || choice == 0) && len(scope) > 0 && r.IntN(4) > 0:
		return named{kind: Var, name: scope[r.IntN(len(scope))]}
	case depth <= 0 || choice == 0:
		return named{kind: Const, name: []string{"_a", "_b-c", "Subj", "x2", "y1"}[r.IntN(5)]}
	case choice <= 2:
		return named{kind: App, args: []named{binder(Lambda), part()}}
	case choice <= 4:
		return named{kind: App, args: []named{part(), part()}}
	case choice <= 7:
		return binder([]Kind{Lambda, Lambda, All, Exists}[r.IntN(4)])
	case choice == 8:
		return named{kind: Not, args: []named{part()}}
	}
	return named{kind: []Kind{And, Or, Implies, Iff, Equal}[r.IntN(5)], args: []named{part(), part()}}
}

// term takes the names in scope, the nearest first.
func (n named) term(scope []string) *Term {
	switch {
	case n.kind == Const:
		return Constant(n.name, "")
	case n.kind == Var:
		return Variable(slices.Index(scope, n.name), "")
	case n.binds():
		return Bind(n.kind, n.name, "", n.args[0].term(append([]string{n.name}, scope...)))
	}
	var args []*Term
	for _, arg := range n.args {
		args = append(args, arg.term(scope))
	}
	if n.kind == App {
		return Call(args[0], args[1])
	}
	return Join(n.kind, args...)
}

// naiveReducer renames every binder that it passes, and gives up after so many steps.
type naiveReducer struct{ steps int }

const mostNaiveSteps = 5000

func (r *naiveReducer) substitute(n named, name string, value named) named {
	switch r.steps++; {
	case n.kind == Var && n.name == name:
		return value
	case r.steps > mostNaiveSteps || n.binds() && n.name == name:
		return n
	case n.binds():
		fresh := "v" + strconv.Itoa(r.steps)
		n = named{n.kind, fresh, []named{r.substitute(n.args[0], n.name, named{kind: Var, name: fresh})}}
	}
	return n.each(func(arg named) named { return r.substitute(arg, name, value) })
}

func (r *naiveReducer) reduce(n named) named {
	if r.steps++; r.steps > mostNaiveSteps {
		return n
	}
	if n = n.each(r.reduce); n.kind == App && n.args[0].kind == Lambda {
		return r.reduce(r.substitute(n.args[0].args[0], n.args[0].name, n.args[1]))
	}
	return n
}

func (n named) each(change func(named) named) named {
	n.args = slices.Clone(n.args)
	for i, arg := range n.args {
		n.args[i] = change(arg)
	}
	return n
}

func TestPrintedTermsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		term := randomNamed(r, 5, nil).term(nil)
		if back := mustParse(t, term.String()); !Same(term, back) {
			t.Fatalf("%s is read as %s", term, back)
		}
	}
}

func TestReduceAgreesWithSubstitutionByName(t *testing.T) {
	r, changed := rand.New(rand.NewPCG(3, 4)), 0
	for range 5000 {
		n := randomNamed(r, 5, nil)
		var naive naiveReducer
		want := naive.reduce(n)
		if naive.steps > mostNaiveSteps {
			continue
		}
		term := n.term(nil)
		got, err := Reduce(term)
		if err != nil || !Same(got, want.term(nil)) || !got.Closed() {
			t.Fatalf("%s\n got %v, %v\nwant %s", term, got, err, want.term(nil))
		}
		if got != term {
			changed++
		}
	}
	if changed < 2000 {
		t.Errorf("only %d terms had anything to reduce", changed)
	}
}
