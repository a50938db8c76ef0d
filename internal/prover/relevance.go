package prover

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// sort finds the conditions and the conclusions of an axiom.
func (e *entry) sort(t *logic.Term, sign bool) {
	switch function, _ := t.Spine(); {
	case function.Kind == logic.Const && !sign:
		e.conditions = append(e.conditions, keyOf(function))
	case t.Kind == logic.All && sign, t.Kind == logic.Exists && !sign, t.Kind == logic.Not,
		t.Kind == logic.And && !sign, t.Kind == logic.Implies && sign:
		for i, arg := range t.Args {
			e.sort(arg, signOf(t.Kind, i, sign))
		}
	default:
		e.offer(t, sign)
		t.Walk(func(part *logic.Term) {
			if part.Kind == logic.Const {
				e.concluded = append(e.concluded, keyOf(part))
			}
		})
	}
}

// offer takes a new individual to be worth making only for the first thing that is said of it.
func (e *entry) offer(t *logic.Term, sign bool) {
	switch function, _ := t.Spine(); {
	case function.Kind == logic.Const && sign:
		e.offers = append(e.offers, keyOf(function))
	case t.Kind == logic.And && sign:
		for _, arg := range t.Args {
			e.offer(arg, sign)
		}
	case t.Kind == logic.Exists && sign && t.Body().Kind == logic.And:
		e.offer(t.Body().Args[0], sign)
	default:
		e.general = true
	}
}

func keyOf(constant *logic.Term) constantKey { return constantKey{constant.Name, constant.Type} }

// borrowable reports a noun that is not the axiom's first condition. A lexicon may supply it, as "hat" gives "clothing".
func (e *entry) borrowable(key constantKey) bool {
	return key != e.conditions[0] && key.typ == ofEntities && key.name[0] == '_'
}

var ofEntities = logic.Arrow(logic.Entity, logic.Prop)

// occurrences has the constants of some signed formulas: those that may become true, and those that are asked for.
type occurrences struct {
	present []constantKey
	wanted  map[constantKey]bool
}

func (o *occurrences) add(t *logic.Term, sign, either bool) {
	if t.Kind == logic.Const && (sign || either) {
		o.present = append(o.present, keyOf(t))
	}
	if t.Kind == logic.Const && (!sign || either) {
		o.wanted[keyOf(t)] = true
	}
	for i, arg := range t.Args {
		o.add(arg, signOf(t.Kind, i, sign), either || t.Kind == logic.Iff || t.Kind == logic.App && i > 0)
	}
}

// about is the axioms that could lead from what is present to what is wanted.
func (l *Library) about(o occurrences) (axioms []*Axiom) {
	if l == nil {
		return nil
	}
	reached := l.reached(o.present)
	for more := true; more; {
		more = false
		reached = slices.DeleteFunc(reached, func(e *entry) bool {
			useful := e.general || slices.ContainsFunc(e.offers, func(key constantKey) bool { return o.wanted[key] })
			if useful {
				axioms, more = append(axioms, &e.axiom), true
				for _, key := range e.conditions {
					o.wanted[key] = true
				}
			}
			return useful
		})
	}
	return axioms
}

// reached is the entries whose conditions the constants, or other such entries, could meet.
func (l *Library) reached(constants []constantKey) (entries []*entry) {
	present, waiting := make(map[constantKey]bool, len(constants)), slices.Clone(l.byFirst[constantKey{}])
	for first := true; first || len(constants) > 0; first = false {
		for _, key := range constants {
			if !present[key] {
				present[key], waiting = true, append(waiting, l.byFirst[key]...)
			}
		}
		constants = nil
		waiting = slices.DeleteFunc(waiting, func(e *entry) bool {
			met := !slices.ContainsFunc(e.conditions, func(key constantKey) bool { return !present[key] && !e.borrowable(key) })
			if met {
				entries, constants = append(entries, e), append(constants, e.concluded...)
			}
			return met
		})
	}
	return entries
}
