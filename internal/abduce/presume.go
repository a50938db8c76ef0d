package abduce

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/semantics"
)

// presumption is an axiom that follows from how the sentences speak of things.
type presumption struct {
	axiom        *prover.Axiom
	property     *logic.Term
	onlyToRefute bool
}

// mention is a description in one of the sentences.
type mention struct {
	semantics.Description
	words        []string
	sentence     int
	inHypothesis bool
	answers      bool // its sentence denies something, and is one of two
}

// Hear tells the lender which sentences the next proofs are about. It then knows the parts of speech, and lends what
// the sentences take for granted: that what they describe is there, and that two of them speak of the same individual.
func (l *Lender) Hear(premises, hypothesis []semantics.Reading) {
	l.presumed, l.tags = nil, nil
	var mentions []mention
	readings := slices.Concat(premises, hypothesis)
	for i, r := range readings {
		if r.Tags != nil {
			l.tags = append(l.tags, r.Tags)
		}
		for _, d := range r.Descriptions {
			mentions = append(mentions, mention{d, wordsOf(d.Property), i, i >= len(premises), len(readings) == 2 && denies(r.Formula)})
		}
	}
	asksForGroup := slices.ContainsFunc(hypothesis, func(h semantics.Reading) bool { return h.Tags[group.Name] != "" })
	for _, m := range mentions {
		if m.Use == semantics.Named || m.Use == semantics.Pronominal && len(premises) == 1 {
			l.presume("one", m, uniqueness, false)
		}
		switch {
		case m.Use == semantics.Plural && asksForGroup && !m.inHypothesis:
			l.presume("plural", m, grouping, false)
		case m.Use != semantics.Salient && m.Use != semantics.Indefinite && m.Use != semantics.Plural:
			l.presume("some", m, existence, m.inHypothesis)
		}
		switch {
		case !m.inHypothesis && slices.ContainsFunc(mentions, func(other mention) bool { return !other.inHypothesis && m.resumes(other) }):
			l.presume("one", m, uniqueness, false)
		case slices.ContainsFunc(mentions, m.resumes):
			l.presume("one", m, uniqueness, true)
		}
	}
}

func denies(formula *logic.Term) bool {
	return formula.Kind == logic.Not || slices.ContainsFunc(formula.Args, denies)
}

// resumes reports that a mention picks out what one of another sentence does, by no more words. "A man is not
// walking" answers "a man is walking", but two men who do different things may well be two.
func (m mention) resumes(other mention) bool {
	refers := func(use semantics.Use) bool {
		return use == semantics.Definite || m.answers && use == semantics.Salient
	}
	return m.sentence != other.sentence && refers(m.Use) && (refers(other.Use) || m.answers && other.Use == semantics.Indefinite) &&
		!slices.ContainsFunc(m.words, func(word string) bool { return !slices.Contains(other.words, word) })
}

func wordsOf(property *logic.Term) (words []string) {
	property.Walk(func(t *logic.Term) {
		if t.Kind == logic.Const && strings.HasPrefix(t.Name, "_") {
			words = append(words, logic.WordOf(t.Name))
		}
	})
	return words
}

func (l *Lender) presume(amount string, m mention, claim func(property *logic.Term) *logic.Term, onlyToRefute bool) {
	says, firm := amount+" "+strings.Join(m.words, " "), !onlyToRefute && m.Use != semantics.Domain && m.Use != semantics.Plural
	for i := range l.presumed {
		if p := &l.presumed[i]; p.axiom.From == says && logic.Same(p.property, m.Property) {
			p.onlyToRefute, p.axiom.Firm = p.onlyToRefute && onlyToRefute, p.axiom.Firm || firm
			return
		}
	}
	formula, err := logic.Formula(claim(m.Property))
	if err != nil || m.words == nil {
		return // it describes no entity, or any
	}
	l.presumed = append(l.presumed, presumption{&prover.Axiom{
		Name: strings.ReplaceAll(says, " ", "_"), Formula: formula, Borrowed: true, Presumed: true, Firm: firm, From: says,
		Relation: "presumed", Probability: 1,
	}, m.Property, onlyToRefute})
}

func existence(property *logic.Term) *logic.Term {
	return bind(logic.Exists, logic.Entity, property.Body())
}

var group = logic.Constant("_group", ofEntities)

func grouping(property *logic.Term) *logic.Term {
	return bind(logic.All, logic.Entity, logic.Join(logic.Implies, property.Body(), logic.Call(group, logic.Variable(0, logic.Entity))))
}

func uniqueness(property *logic.Term) *logic.Term {
	x, y := logic.Variable(1, logic.Entity), logic.Variable(0, logic.Entity)
	second := logic.Join(logic.Implies, property.Body(), logic.Join(logic.Equal, x, y))
	return bind(logic.All, logic.Entity, logic.Join(logic.Implies, property.Body(), bind(logic.All, logic.Entity, second)))
}
