package abduce

import (
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/semantics"
)

type pairs map[string]lexicon.Relation

func (p pairs) Relate(a, b lexicon.Word) (links lexicon.Links) {
	if relation, known := p[a.Lemma+" "+b.Lemma]; known {
		links[relation] = lexicon.Link{Probability: 0.5}
	}
	return links
}

func TestAxiomsOverSeveralWords(t *testing.T) {
	knowledge := pairs{
		"have_fun enjoy": lexicon.Synonym, "lad young_man": lexicon.Synonym, "pick_up lift": lexicon.Hypernym, "look_for seek": lexicon.Synonym,
		"sandy sand": lexicon.Derived, "speech speak": lexicon.Derived, "play player": lexicon.Derived, "guitar guitarist": lexicon.Derived,
		"sit stand": lexicon.Antonym,
	}
	tags := map[string]string{"_up": "RP", "_young": "JJ", "_sandy": "JJ", "_crowded": "JJ"}
	for _, c := range [][3]string{
		{"exists e x.(_have(e) & Acc(e,x) & _fun(x))", "exists e._enjoy(e)", "all e.(exists x.(_have(e) & Acc(e,x) & _fun(x)) -> _enjoy(e))"},
		{"_lad(_a)", "exists x.(_man(x) & _young(x))", "all x.(_lad(x) -> (_young(x) & _man(x)))"},
		{"exists e.(_pick(e) & _up(e))", "exists e._lift(e)", "all e.((_pick(e) & _up(e)) -> _lift(e))"},
		{"exists e e1.(_pick(e) & _up(e1))", "exists e._lift(e)", ""},
		{"exists e.(_look(e) & _for(e,_a))", "exists e.(_seek(e) & Acc(e,_a))", "all e x.((_look(e) & _for(e,x)) -> (_seek(e) & Acc(e,x)))"},
		{"_sandy(_a) & _path(_a)", "exists x y.(_path(x) & Kind(x,y) & _sand(y))", "all x.(_sandy(x) -> exists x1.(Kind(x,x1) & _sand(x1)))"},
		{"_sandy(_a)", "_sand(_a)", ""},
		{"_guitar(_a)", "_guitarist(_a)", ""},
		{"exists e x.(_make(e) & Acc(e,x) & _speech(x))", "exists e._speak(e)", "all e.(exists x.(_make(e) & Acc(e,x) & _speech(x)) -> _speak(e))"},
		{"exists e x.(_hear(e) & Acc(e,x) & _speech(x))", "exists e._speak(e)", ""},
		{"exists e.(_play(e) & Subj(e,_a))", "_player(_a)", "all x.(exists e.(_play(e) & Subj(e,x)) -> _player(x))"},
		{"exists e.(_crowd(e) & Acc(e,_a))", "_crowded(_a)", "all x.(exists e.(_crowd(e) & Acc(e,x)) -> _crowded(x))"},
		{"_yard(_a) & Kind(_a,_b) & _back(_b)", "_backyard(_a)", "all x.(exists x1.(_yard(x) & Kind(x,x1) & _back(x1)) -> _backyard(x))"},
		{"exists e.(_sit(e) & Subj(e,_a))", "-exists e.(_stand(e) & Subj(e,_a))", "all x.(exists e.(_sit(e) & Subj(e,x)) -> -exists e.(_stand(e) & Subj(e,x)))"},
		{"_3(_a)", "MoreThan2(_a)", "all x.(_3(x) -> MoreThan2(x))"},
		{"_3(_a)", "MoreThan3(_a)", ""},
		{"_3(_a)", "_2(_a)", ""},
	} {
		var readings []semantics.Reading
		for _, text := range c[:2] {
			formula, err := logic.ParseFormula(text)
			if err != nil {
				t.Fatal(err)
			}
			readings = append(readings, semantics.Reading{Formula: formula, Tags: tags})
		}
		lender := &Lender{Knowledge: knowledge, Threshold: 0.5}
		lender.Hear(readings[:1], readings[1:])
		var axioms []string
		for _, axiom := range (prover.Prover{Lender: lender}).Prove(prover.Problem{Premises: []*logic.Term{readings[0].Formula}, Hypothesis: readings[1].Formula}).Axioms {
			axioms = append(axioms, axiom.Formula.String())
		}
		if got := strings.Join(axioms, "; "); got != c[2] {
			t.Errorf("%s to %s: %s", c[0], c[1], got)
		}
	}
}
