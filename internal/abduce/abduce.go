// Package abduce turns what a lexicon knows about the words of a stuck proof into axioms.
package abduce

import (
	"cmp"
	"slices"

	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// Lender lends axioms to the proofs of one problem.
type Lender struct {
	Knowledge lexicon.Knowledge
	Threshold float32
	Classes   map[string]lexicon.Class // of the constants whose part of speech is known

	asked map[question]*prover.Axiom
}

// question is whether one predicate gives another of its type, or rules it out.
type question struct {
	from, to string
	typ      logic.Type
	excludes bool
}

// Lend pairs each known predicate with those that are wanted, and with the others that are known of the same individuals.
func (l *Lender) Lend(gap prover.Gap) (axioms []*prover.Axiom) {
	add := func(axiom *prover.Axiom) {
		if axiom != nil && !slices.Contains(axioms, axiom) {
			axioms = append(axioms, axiom)
		}
	}
	for i, known := range gap.Known {
		for _, wanted := range gap.Wanted {
			add(l.ask(known.Predicate, wanted.Predicate, false))
		}
		for _, other := range gap.Known[i+1:] {
			if slices.Equal(known.Args, other.Args) {
				add(cmp.Or(l.ask(known.Predicate, other.Predicate, true), l.ask(other.Predicate, known.Predicate, true)))
			}
		}
	}
	slices.SortStableFunc(axioms, func(a, b *prover.Axiom) int { return cmp.Compare(b.Probability, a.Probability) })
	return axioms
}

func (l *Lender) ask(from, to *logic.Term, excludes bool) *prover.Axiom {
	if from.Type != to.Type || from.Name == to.Name {
		return nil
	}
	q := question{from.Name, to.Name, from.Type, excludes}
	axiom, asked := l.asked[q]
	if asked {
		return axiom
	}
	a, b := l.word(from), l.word(to)
	if link := l.best(a, b, excludes); link.Probability >= l.Threshold && link.Probability > 0 {
		axiom = link.axiom(a.Lemma, b.Lemma, implication(from, to, excludes))
	}
	if l.asked == nil {
		l.asked = map[question]*prover.Axiom{}
	}
	l.asked[q] = axiom
	return axiom
}

func (l *Lender) word(predicate *logic.Term) lexicon.Word {
	return lexicon.Word{Lemma: lexicon.LemmaOf(logic.WordOf(predicate.Name)), Class: l.Classes[predicate.Name]}
}

// finding is a relation between two words.
type finding struct {
	lexicon.Link
	relation lexicon.Relation
}

func (f *finding) consider(relation lexicon.Relation, link lexicon.Link) {
	if link.Probability > f.Probability {
		*f = finding{link, relation}
	}
}

// best is the likeliest relation by which a gives b, or rules it out.
func (l *Lender) best(a, b lexicon.Word, excludes bool) (best finding) {
	links := l.Knowledge.Relate(a, b)
	if excludes {
		return finding{links[lexicon.Antonym], lexicon.Antonym}
	}
	best.consider(lexicon.Synonym, links[lexicon.Synonym])
	best.consider(lexicon.Hypernym, links[lexicon.Hypernym])
	best.consider(lexicon.Hyponym, l.Knowledge.Relate(b, a)[lexicon.Hyponym])
	// A sandy beach is a sand beach, but a guitar is no guitarist.
	for _, classes := range [...][2]lexicon.Class{{lexicon.Adjective, lexicon.Noun}, {lexicon.Noun, lexicon.Adjective}} {
		if cmp.Or(a.Class, classes[0]) == classes[0] && cmp.Or(b.Class, classes[1]) == classes[1] && links[lexicon.Derived].Probability > 0 {
			pair := l.Knowledge.Relate(lexicon.Word{Lemma: a.Lemma, Class: classes[0]}, lexicon.Word{Lemma: b.Lemma, Class: classes[1]})
			best.consider(lexicon.Derived, pair[lexicon.Derived])
		}
	}
	return best
}

func (f finding) axiom(from, to string, formula *logic.Term) *prover.Axiom {
	excludes, between := f.relation == lexicon.Antonym, "_"
	if excludes {
		between = "_not_"
	}
	return &prover.Axiom{
		Name: from + between + to, Formula: formula, Borrowed: true, From: from, To: to, Excludes: excludes,
		Relation: f.relation.String(), Probability: f.Probability, Source: f.Source,
	}
}

// implication is "all x...(from(x...) -> to(x...))", or with to denied.
func implication(from, to *logic.Term, excludes bool) *logic.Term {
	var types []logic.Type
	for arg, rest, more := from.Type.Split(); more; arg, rest, more = rest.Split() {
		types = append(types, arg)
	}
	variables := make([]*logic.Term, len(types))
	for i, typ := range types {
		variables[i] = logic.Variable(len(types)-1-i, typ)
	}
	conclusion := logic.Call(to, variables...)
	if excludes {
		conclusion = logic.Join(logic.Not, conclusion)
	}
	formula := logic.Join(logic.Implies, logic.Call(from, variables...), conclusion)
	for _, typ := range slices.Backward(types) {
		formula = all(typ, formula)
	}
	return formula
}

func all(typ logic.Type, body *logic.Term) *logic.Term {
	if typ == logic.Event {
		return logic.Bind(logic.All, "e", typ, body)
	}
	return logic.Bind(logic.All, "x", typ, body)
}
