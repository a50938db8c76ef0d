package lacuna_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lacuna/lacuna"
)

const testRules = `
language(X, Y) => spoken_in(Y, X)
0.9: borders(X, Y) => borders(Y, X)
member_of(X, "NATO") => !member_of(X, "African Union")
currency(X, "euro") & !member_of(X, "NATO") => neutral(X, "Europe")
`

func scoreOne(t *testing.T, model *lacuna.Model, head, relation, tail string) lacuna.Scored {
	t.Helper()
	return must(model.Score(t.Context(), must(lacuna.NewFacts([]lacuna.Fact{{head, relation, tail}}))))[0]
}

func TestEveryWayOfUsingRulesObeysTheCertainOnes(t *testing.T) {
	negatives := must(lacuna.NewFacts([]lacuna.Fact{{"Austria", "member_of", "NATO"}}))
	for _, name := range []string{"complex", "transe", "universal-schema"} {
		for _, inject := range []string{"joint", "pre", "post", "infer"} {
			t.Run(name+" "+inject, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "model")
				fresh := must(lacuna.Train(t.Context(), countries(), lacuna.Options{
					Model: name, Inject: inject, Rules: lacuna.ParseRules(testRules, "rules"), Negatives: negatives, Dim: 32, Epochs: 15, Output: path,
				}))
				model := must(lacuna.Open(path))
				defer func() { _ = model.Close() }()
				findings := must(model.Complete(t.Context(), lacuna.Search{Top: 3000}))
				if !reflect.DeepEqual(findings, must(fresh.Complete(t.Context(), lacuna.Search{Top: 3000}))) {
					t.Error("the saved model differs")
				}
				for _, f := range findings {
					if f.Fact == (lacuna.Fact{"Austria", "member_of", "NATO"}) || f.Fact == (lacuna.Fact{"Poland", "member_of", "African Union"}) {
						t.Errorf("%v was proposed", f.Fact)
					}
				}
				if first := findings[0]; first.Probability != 1 || len(first.Reason.Premises) == 0 {
					t.Errorf("the first finding is %+v", first)
				}
				for fact, want := range map[lacuna.Fact]float64{
					{"Portuguese", "spoken_in", "Brazil"}: 1, {"Austria", "neutral", "Europe"}: 1, {"Poland", "member_of", "African Union"}: 0,
				} {
					if got := scoreOne(t, model, fact.Head, fact.Relation, fact.Tail); got.Probability != want || got.Note == "" {
						t.Errorf("got %+v, want probability %v", got, want)
					}
				}
				// Nothing says that San Marino is no member, so the negated premise does not hold.
				if got := scoreOne(t, model, "San Marino", "neutral", "Europe"); got.Probability == 1 {
					t.Errorf("got %+v", got)
				}
				if best := must(model.Predict(t.Context(), lacuna.Query{Relation: "spoken_in", Tail: "Brazil"}, 3))[0]; best.Entity != "Portuguese" || best.Probability != 1 {
					t.Errorf("got %+v", best)
				}
			})
		}
	}
}

func TestTheEmbeddingItselfLearnsARelationWithoutFacts(t *testing.T) {
	var derivable, unstated []lacuna.Fact
	for list, facts := range map[*[]lacuna.Fact]*lacuna.Facts{&derivable: countries(), &unstated: leftOut()} {
		for f := range facts.All() {
			if f.Relation == "language" {
				*list = append(*list, lacuna.Fact{f.Tail, "spoken_in", f.Head})
			}
		}
	}
	rules := lacuna.ParseRules("language(X, Y) => spoken_in(Y, X)", "rules")
	for _, opt := range []lacuna.Options{
		{Model: "complex", Inject: "joint"}, {Model: "complex", Inject: "pre"}, {Model: "rotate"}, {Model: "transe"}, {Model: "complex", Loss: "logistic"},
	} {
		opt.Rules, opt.Dim = rules, 48
		model := must(lacuna.Train(t.Context(), countries(), opt))
		filter := must(lacuna.NewFacts(derivable))
		obeyed, generalised := must(model.Evaluate(t.Context(), filter)).MRR, must(model.Evaluate(t.Context(), must(lacuna.NewFacts(unstated)), filter)).MRR
		if obeyed < 0.7 || generalised < 0.2 { // chance is 0.03
			t.Errorf("%s %s %s: MRR %.3f on what the rule gives, and %.3f beyond it", opt.Model, opt.Loss, opt.Inject, obeyed, generalised)
		}
	}
}

// No fact of such a relation can be held out, which must not teach the probabilities that likely answers are false.
func TestARelationWithoutFactsLeavesTheProbabilitiesSound(t *testing.T) {
	opt := lacuna.Options{Model: "complex", Rules: lacuna.ParseRules("0.9: language(X, Y) => spoken_in(Y, X)", "rules"), Dim: 32, Epochs: 20}
	known := slices.Collect(countries().All())
	for _, f := range must(lacuna.Complete(t.Context(), countries(), opt, lacuna.Search{Top: 40, Relations: []string{"spoken_in"}})) {
		if !slices.Contains(known, lacuna.Fact{f.Tail, "language", f.Head}) || f.Probability < 0.5 {
			t.Fatalf("got %+v", f)
		}
	}
}

func TestAJointRuleScoresAboveItsConverse(t *testing.T) {
	var list []lacuna.Fact
	for i := range 400 {
		head, tail := "p"+strings.Repeat("'", i%20)+string(rune('a'+i/20)), "place"
		kind := []string{"professor_at", "clerk_at", "born_in", "fan_of"}[i%4]
		list = append(list, lacuna.Fact{head, kind, tail}, lacuna.Fact{head, "also_" + kind, tail})
		if i%4 == 1 {
			list = append(list, lacuna.Fact{head, "works_at", tail})
		}
	}
	rules := lacuna.ParseRules("professor_at(X, Y) => works_at(X, Y)", "rules")
	check := func(opt lacuna.Options) lacuna.RuleCheck {
		opt.Model, opt.Dim, opt.Epochs, opt.Valid = "universal-schema", 16, 60, must(lacuna.NewFacts(nil))
		return must(must(lacuna.Train(t.Context(), must(lacuna.NewFacts(list)), opt)).CheckRules(t.Context(), rules))[0]
	}
	without, with := check(lacuna.Options{Model: "complex"}), check(lacuna.Options{Model: "complex", Rules: rules})
	if without.Score > 0.5 || len(without.CounterExamples) == 0 || with.Score < 0.8 || with.Converse > with.Score-0.2 || with.Groundings != 100 {
		t.Errorf("without the rule %+v, and with it %+v", without, with)
	}
}

func TestUniversalSchemaGivesNoScoreToAnUnseenPair(t *testing.T) {
	model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "universal-schema", Epochs: 5}))
	if got := scoreOne(t, model, "Peru", "borders", "Oman"); !math.IsNaN(float64(got.Score)) || !math.IsNaN(got.Probability) || got.Note == "" {
		t.Errorf("got %+v", got)
	}
	first := must(model.Complete(t.Context(), lacuna.Search{Top: 1}))[0]
	if got := scoreOne(t, model, first.Head, first.Relation, first.Tail); got.Probability != first.Probability {
		t.Errorf("complete gives %+v, and score %+v", first, got)
	}
}

func TestResumingAJointRunGivesTheSameModel(t *testing.T) {
	for _, name := range []string{"complex", "universal-schema"} {
		opt := lacuna.Options{Model: name, Rules: must(lacuna.ReadRules("examples/countries.rules")), Epochs: 4, Dim: 16}
		want := trained(t, opt)
		opt.Output, opt.Resume, opt.Threads = filepath.Join(t.TempDir(), "model"), true, 1
		interrupt(t, opt, 1.5)
		interrupt(t, opt, 5.5)
		if !bytes.Equal(trained(t, opt), want) {
			t.Errorf("%s: the resumed run gave another model", name)
		}
	}
}

func TestMinedRulesFeedBack(t *testing.T) {
	fromModel := must(must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "complex"})).Mine(t.Context(), lacuna.Mining{}))
	for _, mined := range [][]lacuna.MinedRule{must(lacuna.Mine(t.Context(), countries(), lacuna.Mining{})), fromModel} {
		var text strings.Builder
		if err := lacuna.WriteRules(&text, mined); err != nil || !strings.Contains(text.String(), "city_in(Y, X) => capital(X, Y)") && !strings.Contains(text.String(), "city_in(X, Y) => capital(Y, X)") {
			t.Fatalf("%v in\n%s", err, &text)
		}
		findings := must(lacuna.Complete(t.Context(), countries(), lacuna.Options{Rules: lacuna.ParseRules(text.String(), "mined"), Inject: "infer"}, lacuna.Search{Relations: []string{"capital"}}))
		if !slices.ContainsFunc(findings, func(f lacuna.Finding) bool {
			return f.Fact == lacuna.Fact{"France", "capital", "Paris"} && f.Reason.Rule != ""
		}) {
			t.Errorf("rules alone found %v", findings)
		}
	}
}

func TestAMistakeInARuleSaysWhere(t *testing.T) {
	_, err := lacuna.Train(t.Context(), countries(), lacuna.Options{Rules: lacuna.ParseRules("\nborder(X, Y) => near(X, Y)", "my.rules")})
	if _, ok := errors.AsType[*lacuna.RuleError](err); !ok || !strings.Contains(err.Error(), "my.rules:2:1") || !strings.Contains(err.Error(), "borders") {
		t.Errorf("got %v", err)
	}
}

func TestRulesAloneChainThroughWeightsAndRespectWhatIsForbidden(t *testing.T) {
	facts := func(list ...lacuna.Fact) *lacuna.Facts { return must(lacuna.NewFacts(list)) }
	model := must(lacuna.Train(t.Context(), facts(lacuna.Fact{"a", "p", "b"}, lacuna.Fact{"b", "p", "c"}, lacuna.Fact{"c", "q", "a"}), lacuna.Options{
		Rules:  lacuna.ParseRules("0.9: p(X, Y) => z(X, Y)\nz(X, Y) => w(X, Y)\nq(X, Y) => !z(Y, X)\nq(X, Y) => !z(X, Y)", "rules"),
		Inject: "infer", Valid: facts(lacuna.Fact{"c", "q", "b"}),
	}))
	if got := scoreOne(t, model, "a", "w", "b"); math.Abs(got.Probability-0.9) > 1e-6 || !strings.Contains(got.Note, "maybe (a, z, b)") {
		t.Errorf("two steps give %+v", got)
	}
	if got := scoreOne(t, model, "b", "z", "c"); got.Probability != 0 || got.Score != 0 {
		t.Errorf("what a validation fact forbids has %+v", got)
	}
}

func TestAnAmpleBudgetLetsUniversalSchemaSearchEveryRelation(t *testing.T) {
	var list []lacuna.Fact
	for i := range 300 { // more relations than one block of the search holds
		list = append(list, lacuna.Fact{fmt.Sprint("e", i%7), fmt.Sprint("r", i%100), "x"})
	}
	model := must(lacuna.Train(t.Context(), must(lacuna.NewFacts(list)), lacuna.Options{Model: "universal-schema", Dim: 4, Epochs: 2}))
	want := must(model.Complete(t.Context(), lacuna.Search{Top: 1000}))
	if got := must(model.Complete(t.Context(), lacuna.Search{Top: 1000, Budget: time.Hour})); !reflect.DeepEqual(got, want) {
		t.Errorf("%d facts with a budget, and %d without", len(got), len(want))
	}
}
