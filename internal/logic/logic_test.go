package logic

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
)

func mustParse(t testing.TB, text string) *Term {
	t.Helper()
	term, err := Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return term
}

// syntax has texts, and how each is printed.
var syntax = map[string]string{
	`exists x.(_otter(x) & _dive(x))`: `exists x.(_otter(x) & _dive(x))`,
	`a | b & -c -> d <-> f`:           `(((a | (b & -c)) -> d) <-> f)`,
	`∀x.∃y.(¬p(x) ∧ x ≠ y → q ∨ r)`:   `all x.exists y.((-p(x) & -(x = y)) -> (q | r))`,
	`not a and b or c implies d`:      `(((-a & b) | c) -> d)`,
	`all x.all y.p(x)(y)`:             `all x y.p(x,y)`,
	`exists x.p(x) & q`:               `(exists x.p(x) & q)`,
	`\x.\x.p(x)`:                      `\x x1.p(x1)`,
	`(\x.p(x))(a)`:                    `(\x.p(x))(a)`,
	`_ice-cream(_3.5)->TrueP`:         `(_ice-cream(_3.5) -> True)`,
	"_cafe\u0301":                     "_caf\u00e9",
}

func TestSyntax(t *testing.T) {
	for text, want := range syntax {
		if got := mustParse(t, text).String(); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		``:                               "character 1: a formula is missing before the end",
		`é(a`:                            `character 4: ")" is missing before the end`,
		`p q`:                            `character 3: a connective such as & is missing before "q"`,
		`all .p`:                         "character 5: a variable is missing",
		`a -> b -> c`:                    "character 8: a second -> is ambiguous",
		`exists x.p(x) & q(x)`:           "character 19: x is outside the reach of its quantifier",
		`\x.p(x)`:                        "it is a function of x, not a proposition",
		`exists e.e`:                     "e has the type Event where Prop is needed",
		`exists e.e(a)`:                  "e(a) has more arguments than its function takes",
		`exists F.F(F)`:                  "F has the type",
		`exists F.(F(a) & F(a,b))`:       "F(a,b) has more arguments",
		strings.Repeat("(", 1e5):         "nests more than 500 deep",
		strings.Repeat("-", 1e5):         "nests more than 500 deep",
		strings.Repeat("f(", 1e5):        "nests more than 500 deep",
		`\` + strings.Repeat("x ", 1e5):  "nests more than 500 deep",
		"f" + strings.Repeat("(a)", 1e5): "more than 500 arguments",
		strings.Repeat("a", MaxLength+1): "the limit is",
	} {
		if _, err := ParseFormula(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := ParseFormula(strings.Repeat("-", MaxDepth-1) + "p"); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestTypesOfConstants(t *testing.T) {
	for text, want := range map[string]string{
		`exists e1 x.(_in(e1,x) & _in(x,x))`: "Event -> Entity -> Prop; Entity -> Entity -> Prop",
		`exists e.(Subj(e) = _ann)`:          "Event -> Entity; Entity",
		`_most(\x.-_a(x))`:                   "(Entity -> Prop) -> Prop; Entity -> Prop",
		`all P x._know(x,P)`:                 "Entity -> Prop -> Prop",
		`(\F.exists e.F(e))(_dive)`:          "Event -> Prop",
	} {
		formula, err := ParseFormula(text)
		if err != nil {
			t.Fatal(text, err)
		}
		var types []string
		formula.Walk(func(part *Term) {
			if part.Kind == Const {
				types = append(types, part.Type.String())
			}
		})
		if got := strings.Join(types, "; "); got != want || TypeOf(formula) != Prop {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestReduce(t *testing.T) {
	const two = `(\F x.F(F(x)))`
	for text, want := range map[string]string{
		`(\F G.all x.(F(x) -> G(x)))(\y._a(y),_b)`: `all x.(_a(x) -> _b(x))`,
		`\y.(\x y.r(x,y))(y)`:                      `\y z.r(y,z)`,
		two + "(" + two + ",_f,_a)":                `_f(_f(_f(_f(_a))))`,
	} {
		if got, err := Reduce(mustParse(t, text)); err != nil || !Same(got, mustParse(t, want)) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		`(\x.x(x))(\x.x(x))`,
		`(\x._f(x(x)))(\x._f(x(x)))`,
		strings.Repeat(`(\P.(P & P))(`, 60) + "_a" + strings.Repeat(")", 60),
		strings.Repeat(two, 6),
	} {
		if _, err := Reduce(mustParse(t, text)); !errors.Is(err, ErrEndless) {
			t.Errorf("%.60s: got %v", text, err)
		}
	}
}

func TestSimplify(t *testing.T) {
	if got := Simplify(mustParse(t, `True -> (a & TrueP) & (b & (c | False))`)).String(); got != "(a & b & c)" {
		t.Errorf("got %s", got)
	}
}

func TestAnyWordGivesAName(t *testing.T) {
	for _, word := range []string{"all", "ice-cream", "3.5", "a b", "R&D", "(", "x.", "-", "o'clock", "a→b", ""} {
		if term := mustParse(t, Word(word)); term.Kind != Const || term.Name != Word(word) {
			t.Errorf("%q is read as %s", word, term)
		}
	}
}

func TestPublicFormulasReadBack(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "ccg", "fracas-ccg2lambda", "formulas.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	formulas, typed := 0, 0
	for line := range strings.Lines(string(data)) {
		if cells := strings.Split(line, "\t"); cells[2] == "success" {
			formulas++
			term := mustParse(t, cells[4])
			if !Same(term, mustParse(t, term.String())) {
				t.Errorf("%s is printed as %s", cells[4], term)
			}
			if _, err := Formula(term); err == nil {
				typed++
			}
		}
	}
	if t.Logf("%d are propositions with types", typed); formulas != 858 {
		t.Errorf("%d formulas", formulas)
	}
}

func FuzzParse(f *testing.F) {
	for text := range syntax {
		f.Add(text)
	}
	f.Add(`(\F.F(F))(\x y.(x = y))`)
	f.Fuzz(func(t *testing.T, text string) {
		term, err := Parse(text)
		if err != nil {
			return
		}
		// Printing adds parentheses, which count towards the limit.
		if back, err := Parse(term.String()); err != nil && !strings.Contains(err.Error(), "limit") || err == nil && !Same(term, back) {
			t.Errorf("%q is printed as %q: %v", text, term, err)
		}
		if formula, err := Formula(term); err == nil && TypeOf(formula) != Prop {
			t.Errorf("%q has the type %s", text, TypeOf(formula))
		}
	})
}
