package prover_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/abduce"
	"github.com/lacuna/lacuna/internal/coq"
	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/testenv"
)

var eProblems = flag.Int("e-problems", 150, "how many random problems to compare with E")

func problemOf(t testing.TB, texts ...string) prover.Problem {
	t.Helper()
	formulas := make([]*logic.Term, len(texts))
	for i, text := range texts {
		var err error
		if formulas[i], err = logic.ParseFormula(text); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	last := len(texts) - 1
	return prover.Problem{Premises: formulas[:last:last], Hypothesis: formulas[last]}
}

// certificates are checked as the modules of one file, since Coq is slow to start.
type certificates struct {
	strings.Builder
	count int
}

func (c *certificates) add(problem prover.Problem, result prover.Result) {
	if result.Proof != nil {
		c.count++
		_, body, _ := strings.Cut(coq.Certificate(problem, result), "Require Import Classical.")
		fmt.Fprintf(&c.Builder, "Module M%d.%sEnd M%d.\n", c.count, body, c.count)
	}
}

func (c *certificates) check(t *testing.T) {
	testenv.Need(t, coq.Installed(), "install coq")
	if err := coq.Verify(t.Context(), "Require Import Classical.\n"+c.String()); err != nil {
		var line int
		_, where, _ := strings.Cut(err.Error(), "line ")
		_, _ = fmt.Sscan(strings.ReplaceAll(where, ",", " "), &line)
		t.Fatalf("%v\n%s", err, strings.Join(strings.Split(c.String(), "\n")[max(line-30, 0):max(line-1, 0)], "\n"))
	}
}

// pairs is a lexicon of a few words.
type pairs map[string]lexicon.Relation

func (p pairs) Relate(a, b lexicon.Word) (links lexicon.Links) {
	if relation, known := p[a.Lemma+" "+b.Lemma]; known {
		links[relation] = lexicon.Link{Probability: 0.9, Source: "test"}
	} else if relation, known := p[b.Lemma+" "+a.Lemma]; known {
		links[relation.Converse()] = lexicon.Link{Probability: 0.9, Source: "test"}
	}
	return links
}

var words = pairs{
	"hike walk": lexicon.Hypernym, "man person": lexicon.Hypernym, "talk advise": lexicon.Hyponym, "make build": lexicon.Synonym,
	"parent child": lexicon.Antonym, "small large": lexicon.Antonym, "black white": lexicon.Antonym,
	"crane bird": lexicon.Hypernym, "derrick crane": lexicon.Hypernym, "sandy sand": lexicon.Derived,
}

func TestVerdictsAndTheirAxioms(t *testing.T) {
	library, err := prover.Standard()
	if err != nil {
		t.Fatal(err)
	}
	var certificates certificates
	for _, c := range []struct {
		name, formulas string
		verdict        prover.Verdict
		axioms         string
	}{
		{"hypernym", "exists e._hike(e); exists e._walk(e)", prover.Yes, "hike_walk"},
		{"converse", "exists e._walk(e); exists e._hike(e)", prover.Open, ""},
		{"hyponym", "exists e._advise(e); exists e._talk(e)", prover.Yes, "advise_talk"},
		{"derived", "_sandy(_a); _sand(_a)", prover.Yes, "sandy_sand"},
		{"two arguments", "_make(_a,_b); exists x y._build(x,y)", prover.Yes, "make_build"},
		{"arity is respected", "_make(_a,_b); exists x._build(x)", prover.Open, ""},
		{"types are respected", "exists e._hike(e); exists x._walk(x)", prover.Open, ""},
		{"only what is used", "exists x.(_man(x) & _small(x)); exists e._hike(e); exists e._walk(e) | exists x.(_person(x) & _tall(x))", prover.Yes, "hike_walk"},
		{"nothing borrowed if not stuck", "exists e.(_hike(e) & _walk(e)); exists e._walk(e)", prover.Yes, ""},
		{"under negation", "-exists x e.(_person(x) & _walk(e) & (Subj(e) = x)); exists x.(_man(x) & exists e.(_hike(e) & (Subj(e) = x)))", prover.No, "hike_walk man_person"},
		{"in each case", "_man(_a) | _man(_b); exists x._person(x)", prover.Yes, "man_person"},
		{"antonym", "_small(_a); _large(_a)", prover.No, "small_not_large"},
		{"antonym for a denial", "_large(_a); -_small(_a)", prover.Yes, "large_not_small"},
		{"antonym that refutes the premises", "_parent(_a) & _child(_a); _tall(_b)", prover.Open, ""},
		{"such an antonym hides no proof", "_parent(_a) & _child(_a) & _man(_a); _person(_a)", prover.Yes, "man_person"},
		{"antonym that refutes the hypothesis", "exists x._dog(x); exists x.(_black(x) & _white(x))", prover.Open, ""},
		{"axioms that give both answers", "_man(_a) & _small(_a) & (_person(_a) <-> _large(_a)); _large(_a)", prover.Open, ""},
		{"no chain through two senses", "_derrick(_a) & -exists x.(_crane(x) & _red(x)); _bird(_a)", prover.Open, ""},
		{"contradictory premises", "_p(_a); -_p(_a); _q(_a)", prover.Contradictory, ""},
		{"a domain is not empty", "all x._p(x); exists x._p(x)", prover.Yes, "some_entity"},
		{"congruence", "_a = _b; _p(f(f(_a))); _p(f(f(_b)))", prover.Yes, ""},
		{"equality under a binder", "_can(exists y._see(_a,y)); _a = _b; _can(exists z._see(_b,z))", prover.Yes, ""},
		{"and inside a term", `_a = _b; _q(g(\x._p(x,_a))); _q(g(\x._p(x,_b)))`, prover.Yes, ""},
		{"most of bare words", "Most(_dog,_bark); exists x.(_dog(x) & _bark(x))", prover.Yes, "most_some"},
		{"a proposition that doubles", "_k(_p(_a)); all P.(_k(P) -> _k(P & P)); _q", prover.OutOfSteps, ""},
		{"most gives some", `Most(\x._dog(x),\x._bark(x)); exists x.(_dog(x) & _bark(x))`, prover.Yes, "most_some"},
		{"most is upward on the right", `Most(\x._dog(x),\x._man(x)); Most(\x._dog(x),\x._person(x))`, prover.Yes, "man_person most_upward"},
		{"and not on the left", `Most(\x.(_old(x) & _dog(x)),\x._bark(x)); Most(\x._dog(x),\x._bark(x))`, prover.Open, ""},
		{"veridical", "_know(_a,exists e._hike(e)); exists e._walk(e)", prover.Yes, "hike_walk veridical_know"},
		{"not veridical", "_believe(_a,_p(_b)); _p(_b)", prover.Open, ""},
		{"privative", "_former(_student(_a)); _student(_a)", prover.No, "privative_former"},
		{"transitive", "_before(_p(_a),_p(_b)); _before(_p(_b),_p(_c)); _after(_p(_c),_p(_a))", prover.Yes, "converse_before_after transitive_after"},
		{"a witness of higher order", "exists F.(F(_a) & -F(_b)); -(_a = _b)", prover.Yes, ""},
		{"no end", "all x.exists y.(_less(x,y)); all x y z.((_less(x,y) & _less(y,z)) -> _less(x,z)); all x.-_less(x,x); _p(_a)", prover.OutOfSteps, ""},
		{"an endless branch borrows too", "all x.exists y.(_r(x,y) & -(x = y) & -_r(y,x)); _man(_a); _person(_a)", prover.Yes, "man_person"},
		{"words that Coq would refuse", "_fun(_a) & _café-au-lait(_a) & _2nd(_a) & _日本(_a) & I(_a) & _cafe_au_lait(_a,_a); exists match.(I(match) & _日本(match))", prover.Yes, ""},
	} {
		problem := problemOf(t, strings.Split(c.formulas, ";")...)
		result := prover.Prover{Library: library, Lender: &abduce.Lender{Knowledge: words, Threshold: 0.4}}.Prove(problem)
		var axioms []string
		for _, axiom := range result.Axioms {
			axioms = append(axioms, axiom.Name)
		}
		if slices.Sort(axioms); result.Verdict != c.verdict || strings.Join(axioms, " ") != c.axioms {
			t.Errorf("%s: verdict %d by %q, want %d by %q", c.name, result.Verdict, axioms, c.verdict, c.axioms)
		}
		certificates.add(problem, result)
	}
	certificates.check(t)
}

func TestAnOpenProblemNamesWhatIsMissing(t *testing.T) {
	problem := problemOf(t, "exists x.(_cat(x)) & exists x.(_dog(x) & exists e.(_run(e) & Subj(e,x)))",
		"exists x.(_dog(x) & _brown(x) & exists e.(_run(e) & Subj(e,x) & exists y.(_park(y) & _in(e,y))))")
	if got := (prover.Prover{}).Prove(problem).Unproved; !slices.Equal(got, []string{"_brown", "_park", "_in"}) {
		t.Errorf("unproved: %q", got)
	}
}

func TestARowOfQuantifiersIsNotTriedInEveryCombination(t *testing.T) {
	const chain = "exists x1 x2 x3 x4 x5 x6 x7 x8 x9.(_a(x1) & _r(x1,x2) & _r(x2,x3) & _r(x3,x4) & _r(x4,x5) & _r(x5,x6) & _r(x6,x7) & _r(x7,x8) & _r(x8,x9))"
	if result := (prover.Prover{Steps: 20_000}).Prove(problemOf(t, chain, chain)); result.Verdict != prover.Yes {
		t.Errorf("verdict %d", result.Verdict)
	}
}

func TestALibraryErrorHasItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# a comment\n\nfirst: _p\nsecond: _p &\n  & _q": "my.txt:4: the formula of second: character",
		"_p -> _q": "my.txt:1: an axiom is written as name: formula",
	} {
		if _, err := prover.ReadLibrary(text, "my.txt"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
