// Package abduce supplies a stuck proof with axioms: from a lexicon, from arithmetic, and from what the sentences presume.
package abduce

import (
	"cmp"
	"slices"

	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/prover"
)

// Lender lends axioms to the proofs of one problem.
type Lender struct {
	Knowledge lexicon.Knowledge // none if nil
	Threshold float32

	tags     []map[string]string // for each English sentence, the parts of speech of its constants
	presumed []presumption
	numbers  map[spelling]int32
	asked    map[question]*prover.Axiom
}

// question is whether one phrase gives another, or rules it out.
type question struct {
	from, to int32
	excludes int32
}

// Lend pairs each known phrase with those that are wanted, and with the others that are known of the same individuals.
func (l *Lender) Lend(gap prover.Gap) (axioms []*prover.Axiom) {
	if l.asked == nil {
		l.numbers, l.asked = make(map[spelling]int32, 64), make(map[question]*prover.Axiom, 256)
	}
	add := func(axiom *prover.Axiom) {
		if axiom != nil && !slices.Contains(axioms, axiom) {
			axioms = append(axioms, axiom)
		}
	}
	known, wanted := l.phrases(gap.Known, gap.Wanted != nil), distinct(l.phrases(gap.Wanted, true))
	for i := range known {
		a := &known[i]
		for j := range wanted {
			if b := &wanted[j]; a.mayGive(b) {
				add(l.ask(a, b, false))
			}
		}
		for j := range known[:i] {
			if b := &known[j]; a.mayExclude(b) && !l.saidTogether(a, b) {
				add(cmp.Or(l.ask(b, a, true), l.ask(a, b, true)))
			}
		}
	}
	for _, p := range l.presumed {
		if gap.Refuting || !p.onlyToRefute {
			add(p.axiom)
		}
	}
	slices.SortStableFunc(axioms, func(a, b *prover.Axiom) int { return cmp.Compare(b.Probability, a.Probability) })
	return axioms
}

// saidTogether reports words of one sentence, such as those of "a black and white dog".
func (l *Lender) saidTogether(a, b *phrase) bool {
	return slices.ContainsFunc(l.tags, func(tags map[string]string) bool {
		return tags[a.atoms[0].Predicate.Name] != "" && tags[b.atoms[0].Predicate.Name] != ""
	})
}

func distinct(phrases []phrase) []phrase {
	slices.SortStableFunc(phrases, func(a, b phrase) int { return int(a.number - b.number) })
	return slices.CompactFunc(phrases, func(a, b phrase) bool { return a.number == b.number })
}

func (l *Lender) ask(from, to *phrase, excludes bool) *prover.Axiom {
	q := question{from.number, to.number, 0}
	if excludes {
		q.excludes = 1
	}
	axiom, asked := l.asked[q]
	if asked {
		return axiom
	}
	if f := l.find(from, to, excludes); f.Probability >= l.Threshold && f.Probability > 0 {
		name := from.Lemma + "_" + to.Lemma
		if excludes {
			name = from.Lemma + "_not_" + to.Lemma
		}
		axiom = &prover.Axiom{
			Name: name, Formula: implication(from, to, excludes), Borrowed: true, From: from.words(), To: to.words(), Excludes: excludes,
			Relation: f.relation, Probability: f.Probability, Source: f.Source,
		}
	}
	l.asked[q] = axiom
	return axiom
}
