package semantics

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/logic"
)

// tree reads a Prolog term whose leaves are t(category, word, lemma, tag).
func tree(t *testing.T, term string) *ccg.Tree {
	t.Helper()
	trees, err := format.ReadProlog(strings.NewReader("ccg(1, "+strings.ReplaceAll(term, "')", "','O','O')")+")."), "test")
	if err != nil {
		t.Fatal(err)
	}
	return trees[0]
}

func english(t *testing.T) *Templates {
	t.Helper()
	templates, err := English()
	if err != nil {
		t.Fatal(err)
	}
	return templates
}

const (
	goats = `t(n,goats,goat,'NNS')`
	slept = `t(s:dcl\np,slept,sleep,'VBD')`
)

func TestFormulas(t *testing.T) {
	for name, c := range map[string][2]string{
		"a modifier of nouns": {
			`ba(s:dcl, fa(np, t(np/n,no,no,'DT'), ba(n, ` + goats + `, fa(n\n, t((n\n)/np,in,in,'IN'), lx(np, n, t(n,barns,barn,'NNS'))))), ` + slept + `)`,
			`-exists x.(_goat(x) & exists y.(_barn(y) & _in(x,y)) & exists e.(_sleep(e) & Subj(e,x)))`,
		},
		"the same in CCGbank's style": {
			`ba(s:dcl, ba(np, fa(np, t(np:nb/n,no,no,'DT'), ` + goats + `), fa(np\np, t((np\np)/np,in,in,'IN'), lx(np, n, t(n,barns,barn,'NNS')))), ` + slept + `)`,
			`-exists x.(_goat(x) & exists y.(_barn(y) & _in(x,y)) & exists e.(_sleep(e) & Subj(e,x)))`,
		},
		"skipped words, wherever the parser put them": {
			`ba(s:dcl, lx(np, n, fa(n, t(n/pp,fewer,few,'JJR'), fa(pp, t(pp/np,than,than,'IN'), lx(np, n, fa(n, t(n/n,twenty,twenty,'CD'), ` + goats + `))))), ` + slept + `)`,
			`-exists x.(_goat(x) & AtLeast20(x) & exists e.(_sleep(e) & Subj(e,x)))`,
		},
		"a frame with no template": {
			`ba(s:dcl, t(np,nobody,nobody,'NN'), fa(s:dcl\np, fa((s:dcl\np)/np, t(((s:dcl\np)/np)/pr,woke,wake,'VBD'), t(pr,up,up,'RP')), lx(np, n, ` + goats + `)))`,
			`-exists x.(_person(x) & exists y.(_goat(y) & exists e.(_wake(e) & Subj(e,x) & Acc(e,y) & _up(e))))`,
		},
	} {
		reading, err := english(t).Compose(tree(t, c[0]))
		want, _ := logic.ParseFormula(c[1])
		if err != nil || !logic.Same(reading.Formula, want) {
			t.Errorf("%s: %v, %v", name, reading.Formula, err)
		}
	}
}

func TestDescriptionsAreTakenOut(t *testing.T) {
	reading, err := english(t).Compose(tree(t, `ba(s:dcl, fa(np, t(np/n,the,the,'DT'), t(n,goat,goat,'NN')), `+slept+`)`))
	if err != nil || len(reading.Descriptions) != 1 || reading.Descriptions[0].Use != Definite || reading.Descriptions[0].Property.String() != `\x._goat(x)` {
		t.Errorf("%+v, %v", reading.Descriptions, err)
	}
}

func TestEverySentenceOfTheGrammarHasAFormula(t *testing.T) {
	for _, s := range treebank.Own(1, 1500) {
		if _, err := english(t).Compose(s.Tree); err != nil {
			t.Errorf("%v: %v", s.Tokens, err)
		}
	}
}

func randomCategory(r *rand.Rand, depth int) *ccg.Category {
	if depth == 0 || r.IntN(3) == 0 {
		return &ccg.Category{Atom: []string{"S", "NP", "N", "PP", "PR"}[r.IntN(5)]}
	}
	return function(randomCategory(r, depth-1), randomCategory(r, depth-1))
}

func TestAnyCategoryHasAMeaningAndChangesToAnyOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		leaf := &ccg.Tree{Category: randomCategory(r, 3), Token: ccg.Token{Word: "blick", Tag: "NN"}}
		changed := &ccg.Tree{Category: randomCategory(r, 3), Rule: ccg.Change, Left: leaf}
		if _, err := english(t).Compose(changed); err != nil {
			t.Fatalf("%v to %v: %v", leaf.Category, changed.Category, err)
		}
	}
}

func TestTemplatesCanBeReplaced(t *testing.T) {
	const mine = "sentence := \\S.S\nchange N NP := \\N F.exists x.(N(x) & F(x))\nword N := \\x.$(x)\n"
	derivation := tree(t, `ba(s:dcl, lx(np, n, `+goats+`), `+slept+`)`)
	for text, want := range map[string]string{
		mine + "word VP VB :=\n  \\Q.Q($)":           "exists x.(_goat(x) & _sleep(x))",
		mine + "word VP := \\Q.Q(\\x.x(x))":          "has the type",
		mine + "word VP := \\Q.(\\X.X(X))(\\X.X(X))": "mine.txt:4: in the term after :=, its functions do not reduce",
		mine:              `the templates have none for "change NP PP"`,
		"word N a b := $": "mine.txt:1: in \"a b\", put <> round the word",
		"\n\nverb N := $": "mine.txt:3: a line starts with",
		"word (N := $":    "mine.txt:1: \"(N\" is not a category",
		":= $":            "mine.txt:1: a line starts with",
	} {
		templates, err := Read(text, "mine.txt")
		var reading Reading
		if err == nil {
			reading, err = templates.Compose(derivation)
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && reading.Formula.String() != want {
			t.Errorf("%q: %v, %v", text, reading.Formula, err)
		}
	}
}
