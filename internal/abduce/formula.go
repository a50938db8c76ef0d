package abduce

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// implication says that whatever one phrase is true of, the other is true of too, or is not.
func implication(from, to *phrase, excludes bool) *logic.Term {
	conclusion := to.formula()
	if excludes {
		conclusion = logic.Join(logic.Not, conclusion)
	}
	formula := logic.Join(logic.Implies, from.formula(), conclusion)
	for _, typ := range slices.Backward(argumentTypes(from.typ)) {
		formula = bind(logic.All, typ, formula)
	}
	return formula
}

// formula says the phrase of the nearest variables.
func (p *phrase) formula() *logic.Term {
	inner, innerType := 0, logic.Entity
	if p.form != single && p.form != modified && p.form != transitive {
		inner = 1
	}
	var parts []*logic.Term
	for _, atom := range p.atoms {
		var args []*logic.Term
		for i, typ := range argumentTypes(atom.Predicate.Type) {
			place := slices.Index(p.of, atom.Args[i])
			if p.form == single {
				place = i // the same individual may stand twice
			}
			if place < 0 {
				args, innerType = append(args, logic.Variable(0, typ)), typ
			} else {
				args = append(args, logic.Variable(len(p.of)-1-place+inner, typ))
			}
		}
		parts = append(parts, logic.Call(atom.Predicate, args...))
	}
	if inner == 0 {
		return logic.Join(logic.And, parts...)
	}
	return bind(logic.Exists, innerType, logic.Join(logic.And, parts...))
}

func argumentTypes(predicate logic.Type) (types []logic.Type) {
	for arg, rest, more := predicate.Split(); more; arg, rest, more = rest.Split() {
		types = append(types, arg)
	}
	return types
}

func bind(kind logic.Kind, typ logic.Type, body *logic.Term) *logic.Term {
	if typ == logic.Event {
		return logic.Bind(kind, "e", typ, body)
	}
	return logic.Bind(kind, "x", typ, body)
}
