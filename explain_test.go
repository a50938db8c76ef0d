package lacuna_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

// reopened is a model as its file has it.
func reopened(t *testing.T, model *lacuna.Model) *lacuna.Model {
	path := filepath.Join(t.TempDir(), "m.lacuna")
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	opened := must(lacuna.Open(path))
	t.Cleanup(func() { _ = opened.Close() })
	return opened
}

func evidenceOf(t *testing.T, model *lacuna.Model, f lacuna.Fact, kind string) []lacuna.Evidence {
	return slices.DeleteFunc(must(model.Explain(t.Context(), f)), func(e lacuna.Evidence) bool { return e.Kind != kind })
}

func TestCitationsAreInTheInput(t *testing.T) {
	ctx, known := t.Context(), slices.Collect(countries().All())
	const document = "examples/countries.md"
	lines := strings.Split(string(must(os.ReadFile(document))), "\n")
	text := must(exampleLinking().ReadText(ctx, document))
	model := reopened(t, must(lacuna.Train(ctx, countries(), lacuna.Options{Text: text, Dim: 32, Epochs: 10, Threads: 1})))
	model.Threads = 1

	var premises, sentences, similar int
	check := func(about lacuna.Fact, r lacuna.Reason) {
		cited := slices.Clone(r.Similar)
		for _, p := range r.Premises {
			if cited = append(cited, p.Fact); !strings.Contains(r.Rule, p.Relation+"(") {
				t.Errorf("%v: %v matches nothing in %s", about, p, r.Rule)
			}
		}
		for _, f := range cited {
			if !slices.Contains(known, f) {
				t.Errorf("%v cites %v, which was not given", about, f)
			}
		}
		if premises, similar = premises+len(r.Premises), similar+len(r.Similar); r.Quote != (lacuna.Quote{}) {
			line := must(strconv.Atoi(strings.Fields(strings.TrimPrefix(r.Quote.Source, document+":"))[0]))
			from := strings.Join(strings.Fields(strings.Join(lines[line-1:], " ")), " ")
			if at := strings.Index(from, r.Quote.Sentence); at < 0 || at >= len(lines[line-1]) {
				t.Errorf("%v cites %v, which does not start there", about, r.Quote)
			}
			sentences++
		}
	}
	for _, f := range must(model.Complete(ctx, lacuna.Search{Top: 60})) {
		check(f.Fact, f.Reason)
		predictions := must(model.Predict(ctx, lacuna.Query{Head: f.Head, Relation: f.Relation}, 20))
		for _, p := range predictions {
			check(lacuna.Fact{f.Head, f.Relation, p.Entity}, p.Reason)
		}
		evidence := must(model.Explain(ctx, f.Fact))
		for _, e := range evidence {
			check(f.Fact, e.Cites)
		}
		place := slices.IndexFunc(predictions, func(p lacuna.Prediction) bool { return p.Entity == f.Tail })
		if evidence[0].Value != f.Probability || place >= 0 && evidence[1].Value != float64(place+1) {
			t.Errorf("%+v is predicted at %d, but explained by %+v", f, place+1, evidence[:2])
		}
	}
	if min(premises, sentences, similar) == 0 {
		t.Errorf("only %d premises, %d sentences and %d similar facts were cited", premises, sentences, similar)
	}
}

func TestExplainWithEveryModel(t *testing.T) {
	rules := must(lacuna.ReadRules("examples/countries.rules"))
	for _, opt := range []lacuna.Options{{Model: "transe", Dim: 4, Epochs: 1}, {Model: "universal-schema", Dim: 4, Epochs: 1}, {Inject: "infer"}} {
		opt.Rules, opt.Threads = rules, 1
		model := must(lacuna.Train(t.Context(), countries(), opt))
		for _, c := range []struct {
			fact       lacuna.Fact
			kind, want string
		}{
			{lacuna.Fact{"Portugal", "capital", "Lisbon"}, "probability", "a known fact"},
			{lacuna.Fact{"Portugal", "capital", "Paris"}, "answers", "(Portugal, capital, Lisbon)"},
			{lacuna.Fact{"Spain", "borders", "France"}, "rule", "from (France, borders, Spain) by the rule"},
			{lacuna.Fact{"Spain", "borders", "Spain"}, "forbidden", "!borders(X, X)"},
			{lacuna.Fact{"Egypt", "member_of", "European Union"}, "forbidden", "given (Egypt, member_of, African Union)"},
		} {
			if got := evidenceOf(t, model, c.fact, c.kind); len(got) == 0 || !strings.Contains(got[0].Detail, c.want) {
				t.Errorf("%s%s: the %s of %v is %+v", opt.Model, opt.Inject, c.kind, c.fact, got)
			}
		}
		_, err := model.Explain(t.Context(), lacuna.Fact{"Portugl", "capital", "Lisbon"})
		wantError(t, err, `"Portugal"`)
	}
}

// couples is too few facts for the blend: people p0 to p15, most of them married, and their cities c0 to c3.
func couples() (*lacuna.Facts, []lacuna.Type) {
	var facts []lacuna.Fact
	var types []lacuna.Type
	for i := range 16 {
		person, city := fmt.Sprint("p", i), fmt.Sprint("c", i/4)
		if facts = append(facts, lacuna.Fact{person, "r1", city}); i < 13 {
			facts = append(facts, lacuna.Fact{person, "spouse", fmt.Sprint("p", i^1)})
		}
		types = append(types, lacuna.Type{person, "human"}, lacuna.Type{city, "city"})
	}
	return must(lacuna.NewFacts(facts)), types
}

func TestNoCityIsASpouse(t *testing.T) {
	facts, types := couples()
	for _, name := range []string{"auto", "complex"} {
		model := reopened(t, must(lacuna.Train(t.Context(), facts, lacuna.Options{Model: name, Types: types, Dim: 8, Epochs: 3, Threads: 1})))
		updated := must(model.Update(t.Context(), lacuna.Changes{Facts: must(lacuna.NewFacts([]lacuna.Fact{{"p16", "r1", "c0"}}))}))
		for _, m := range []*lacuna.Model{model, updated} {
			findings := must(m.Complete(t.Context(), lacuna.Search{Top: 1000, Relations: []string{"spouse"}}))
			if len(findings) < 200 || slices.ContainsFunc(findings, func(f lacuna.Finding) bool { return f.Head[0] == 'c' || f.Tail[0] == 'c' }) {
				t.Errorf("%s proposes %v", name, findings)
			}
			if got := evidenceOf(t, m, lacuna.Fact{"p14", "spouse", "c3"}, "type"); len(got) != 2 || got[0].Bearing != "for" || got[1].Bearing != "against" {
				t.Errorf("%s says of the types %+v", name, got)
			}
		}
	}
}

func TestTypesRuleOutCellsOfAUniversalSchema(t *testing.T) {
	facts, types := couples()
	opt := lacuna.Options{Model: "universal-schema", Types: types, Dim: 4, Epochs: 1}
	for _, f := range must(lacuna.Complete(t.Context(), facts, opt, lacuna.Search{Relations: []string{"spouse"}})) {
		if f.Head[0] == 'c' || f.Tail[0] == 'c' {
			t.Errorf("it proposes %v", f.Fact)
		}
	}
}

func TestAMisfitThatARuleDerivesHasTheRulesProbability(t *testing.T) {
	facts, types := couples()
	rules := lacuna.ParseRules("0.6: r1(X, c0) => spouse(c0, X)", "rules")
	model := must(lacuna.Train(t.Context(), facts, lacuna.Options{Model: "complex", Types: types, Rules: rules, Inject: "post", Dim: 4, Epochs: 1}))
	if best := must(model.Predict(t.Context(), lacuna.Query{Head: "c0", Relation: "spouse"}, 1))[0]; !(best.Probability > 0.59 && best.Probability < 0.61) {
		t.Errorf("got %+v", best)
	}
}

func TestDisplayNames(t *testing.T) {
	facts, _ := couples()
	names := []lacuna.Name{
		{Entity: "p12", Name: "Ada"}, {Entity: "p12", Name: "Countess"}, {Entity: "p13", Name: "Will"}, {Entity: "p0", Name: "Will"},
		{Entity: "p1", Name: "p2"}, {Entity: "spouse", Name: "married to"},
	}
	rules := lacuna.ParseRules("spouse(X, Y) => spouse(Y, X)", "rules")
	model := reopened(t, must(lacuna.Train(t.Context(), facts, lacuna.Options{Names: names, Rules: rules, Inject: "infer", Threads: 1})))
	updated := must(model.Update(t.Context(), lacuna.Changes{Facts: must(lacuna.NewFacts([]lacuna.Fact{{"p16", "r2", "c0"}}))}))
	for _, m := range []*lacuna.Model{model, updated} {
		for _, q := range []lacuna.Query{{Relation: "spouse", Tail: "p12"}, {Relation: "married to", Tail: "Countess"}, {Head: "Ada", Relation: "^married to"}} {
			best := must(m.Predict(t.Context(), q, 1))[0]
			if want := `from (Ada, married to, Will [p13]) by the rule "married to"(X, Y) => "married to"(Y, X)`; best.Entity != "p13" || best.Reason.String() != want {
				t.Errorf("%v gives %v", q, best)
			}
		}
	}
	for typed, shown := range map[string]string{"p2": "p2", "p1": "p2 [p1]", "Will [p0]": "Will [p0]"} {
		if got := evidenceOf(t, model, lacuna.Fact{typed, "r1", "c3"}, "probability")[0].Detail; got != "("+shown+", r1, c3)" {
			t.Errorf("%s is taken as %s", typed, got)
		}
	}
	_, err := model.Predict(t.Context(), lacuna.Query{Head: "Will", Relation: "spouse"}, 1)
	wantError(t, err, "Will [p13]")
}

func TestReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	names := []lacuna.Name{
		{Entity: "borders", Name: "<script>alert(1)</script>"}, {Entity: "Peru", Name: "<img src=x>"}, {Entity: "Chile", Name: "<IMG_src=x>"},
	}
	must(lacuna.Train(t.Context(), countries(), lacuna.Options{Names: names, Report: path, Dim: 16, Epochs: 8, Threads: 1}))
	page := string(must(os.ReadFile(path)))
	for _, markup := range []string{"<script", "<img", "<IMG", "NaN", `="http`} {
		if strings.Contains(strings.ReplaceAll(page, `xmlns="http`, ""), markup) {
			t.Errorf("the page has %s", markup)
		}
	}
	for _, want := range []string{"<td>&lt;script&gt;", "&lt;/script&gt;” is symmetric", "“capital” is the inverse of “city_in”", "src=x&gt;” have nearly", "<code>", "Epoch", "Stated probability"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
