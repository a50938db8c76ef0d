package lacuna_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

// stated makes facts of rows such as "Lima,city_in,Peru".
func stated(rows ...string) *lacuna.Facts {
	return must(lacuna.Layout{Header: lacuna.NoHeader}.Read(strings.NewReader(strings.Join(rows, "\n")), "rows"))
}

// viaFile saves a model, and gives the file's bytes and what opens from it.
func viaFile(t *testing.T, model *lacuna.Model) ([]byte, *lacuna.Model) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model")
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	opened := must(lacuna.Open(path))
	t.Cleanup(func() { _ = opened.Close() })
	return must(os.ReadFile(path)), opened
}

// updated goes through files on both sides, and closes the first before the result is used.
func updated(t *testing.T, model *lacuna.Model, changes lacuna.Changes) *lacuna.Model {
	t.Helper()
	_, opened := viaFile(t, model)
	result := must(opened.Update(t.Context(), changes))
	if err := opened.Close(); err != nil {
		t.Fatal(err)
	}
	_, result = viaFile(t, result)
	return result
}

func wantAnswer(t *testing.T, model *lacuna.Model, head, relation, tail string) lacuna.Prediction {
	t.Helper()
	best := must(model.Predict(t.Context(), lacuna.Query{Head: head, Relation: relation}, 1))[0]
	if best.Entity != tail {
		t.Errorf("(%s, %s, ?) gives %+v, not %s", head, relation, best, tail)
	}
	return best
}

func wantProbability(t *testing.T, model *lacuna.Model, want float64, rows ...string) {
	t.Helper()
	for _, scored := range must(model.Score(t.Context(), stated(rows...))) {
		if scored.Probability != want {
			t.Errorf("%+v; want probability %v", scored, want)
		}
	}
}

func wantAsGood(t *testing.T, model, earlier *lacuna.Model) {
	t.Helper()
	if was, is := must(earlier.Evaluate(t.Context(), leftOut())).MRR, must(model.Evaluate(t.Context(), leftOut())).MRR; is < was-0.05 {
		t.Errorf("MRR fell from %v to %v", was, is)
	}
}

func TestUpdateFacts(t *testing.T) {
	ctx := t.Context()
	model := must(lacuna.Train(ctx, countries(), lacuna.Options{Dim: 32, Threads: 1}))
	before, _ := viaFile(t, model)
	newcomer := lacuna.Changes{Facts: stated("Cusco,city_in,Peru", "Peru,capital,Cusco", "Ruritania,borders,France", "Ruritania,borders,Spain",
		"Spain,borders,Ruritania", "Peru,grows,potato", "Chile,grows,potato")}

	t.Run("new names get answers, and old facts are not forgotten", func(t *testing.T) {
		grown := updated(t, model, newcomer)
		wantProbability(t, grown, 1, "Peru,grows,potato", "Lima,city_in,Peru")
		wantAnswer(t, grown, "Ruritania", "continent", "Europe")
		wantAsGood(t, grown, model)
	})

	t.Run("rules are mined for a new relation", func(t *testing.T) {
		var rows []string
		for f := range countries().All() {
			if f.Relation == "capital" && f.Head != "Peru" {
				rows = append(rows, `"`+f.Tail+`",governs,"`+f.Head+`"`)
			}
		}
		if best := wantAnswer(t, updated(t, model, lacuna.Changes{Facts: stated(rows...)}), "Lima", "governs", "Peru"); best.Reason.Rule == "" {
			t.Errorf("the reason is %v", best.Reason)
		}
	})

	t.Run("a first text does not upset the blend", func(t *testing.T) {
		text := must(exampleLinking().ReadText(ctx, "examples/countries.md"))
		wantAsGood(t, updated(t, model, lacuna.Changes{Text: text}), model)
	})

	t.Run("threads change nothing, and the model is left as it was", func(t *testing.T) {
		_, other := viaFile(t, model)
		other.Threads = 3
		one, _ := viaFile(t, must(model.Update(ctx, newcomer)))
		three, _ := viaFile(t, must(other.Update(ctx, newcomer)))
		if after, _ := viaFile(t, model); !bytes.Equal(one, three) || !bytes.Equal(before, after) {
			t.Error("the files differ")
		}
	})

	t.Run("a retracted fact is neither proposed nor cited, until it is added again", func(t *testing.T) {
		const row = "Lima,city_in,Peru"
		fact, less := slices.Collect(stated(row).All())[0], updated(t, model, lacuna.Changes{Retract: stated(row)})
		less = updated(t, less, newcomer)
		wantProbability(t, less, 0, row)
		for _, f := range must(less.Complete(ctx, lacuna.Search{Top: 1000})) {
			if f.Fact == fact || strings.Contains(f.Reason.String(), fact.String()) {
				t.Errorf("%v, because %v", f.Fact, f.Reason)
			}
		}
		wantProbability(t, updated(t, less, lacuna.Changes{Facts: stated(row)}), 1, row)
	})

	t.Run("changes must agree", func(t *testing.T) {
		_, err := model.Update(ctx, lacuna.Changes{Facts: stated("Lima,city_in,Peru"), Retract: stated("Lima,city_in,Peru")})
		wantError(t, err, "both added and retracted")
	})
}

func TestUpdateValidationFacts(t *testing.T) {
	model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Dim: 8, Epochs: 2, Valid: leftOut()}))
	valid, was := slices.Collect(leftOut().All()), model.Info()
	is := updated(t, model, lacuna.Changes{Facts: must(lacuna.NewFacts(valid[:2])), Retract: must(lacuna.NewFacts(valid[2:3]))}).Info()
	if is.Facts != was.Facts+2 || is.ValidFacts != was.ValidFacts-3 {
		t.Errorf("%+v became %+v", was, is)
	}
	if is = updated(t, model, lacuna.Changes{Facts: leftOut()}).Info(); is.ValidFacts != 0 {
		t.Errorf("%d validation facts are left", is.ValidFacts)
	}
}

func TestUpdateRules(t *testing.T) {
	for _, opt := range []lacuna.Options{
		{Inject: "joint"}, {Inject: "pre", Model: "transe", Loss: "margin"}, {Inject: "post", Model: "rotate", Optimizer: "adam"}, {Inject: "infer"},
	} {
		t.Run(opt.Inject, func(t *testing.T) {
			opt.Dim, opt.Epochs, opt.Negatives = 8, 3, stated("Lima,city_in,Chile")
			opt.Rules = lacuna.ParseRules("city_in(X, Y) => has_city(Y, X)\ncity_in(X, Y) => !borders(X, Y)", "old")
			model := updated(t, must(lacuna.Train(t.Context(), countries(), opt)), lacuna.Changes{
				Facts: stated("Cusco,city_in,Peru"), Retract: stated("Lima,city_in,Peru"),
				Rules: lacuna.ParseRules("has_city(A, B) => hosts(A, B)\ncity_in(X, Y) => has_city(Y, X)", "new"),
			})
			wantProbability(t, model, 1, "Peru,has_city,Cusco", "Peru,hosts,Cusco")
			wantProbability(t, model, 0, "Lima,city_in,Chile", "Cusco,borders,Peru")
			for _, scored := range must(model.Score(t.Context(), stated("Peru,has_city,Lima", "Lima,borders,Peru"))) {
				if scored.Note != "" {
					t.Errorf("%+v still follows from a retracted fact", scored)
				}
			}
			if model.Info().Rules != 3 {
				t.Errorf("%d rules", model.Info().Rules)
			}
			_, err := model.Update(t.Context(), lacuna.Changes{Rules: lacuna.ParseRules("\ncity_on(X, Y) => hosts(Y, X)", "new")})
			wantError(t, err, "new:2")
			_, err = model.Update(t.Context(), lacuna.Changes{Retract: stated("Portugal,borders,Spain"), Facts: stated("Portugal,next_to,Spain"),
				Rules: lacuna.ParseRules("next_to(X, Y) => borders(X, Y)", "new")})
			wantError(t, err, "cannot be retracted, as it follows from (Portugal, next_to, Spain)")
		})
	}
}

func TestUpdateText(t *testing.T) {
	ctx := t.Context()
	read := func(model *lacuna.Model, prose string) *lacuna.Text {
		linking := must(model.Linking(lacuna.Changes{Names: []lacuna.Name{{Entity: "Malta", Name: "Malta"}, {Entity: "Valletta", Name: "Valletta"}}}))
		return must(linking.Read(ctx, strings.NewReader(prose), "more.txt"))
	}
	const prose = "Valletta is the capital of Malta.\nMalta lies south of Italy."
	text := must(exampleLinking().ReadText(ctx, "examples/countries.md"))
	model := must(lacuna.Train(ctx, countries(), lacuna.Options{Model: "complex", Text: text, Dim: 32, Epochs: 20}))

	more := updated(t, model, lacuna.Changes{Facts: stated("Iceland,continent,Europe", "Cusco,city_in,Peru"), Text: read(model, prose)})
	if was, is := model.Info(), more.Info(); is.TextEntities != was.TextEntities+1 || is.Entities != was.Entities+3 || is.Triples != was.Triples+2 {
		t.Errorf("%+v became %+v", was, is)
	}
	for _, want := range [][3]string{{"Iceland", "Reykjavík", "countries.md:27"}, {"Malta", "Valletta", "more.txt:1"}} {
		if reason := wantAnswer(t, more, want[0], "capital", want[1]).Reason.String(); !strings.Contains(reason, want[2]) {
			t.Errorf("the reason for %s is %s", want[1], reason)
		}
	}
	once, _ := viaFile(t, more)
	if twice, _ := viaFile(t, updated(t, more, lacuna.Changes{Text: read(more, prose)})); !bytes.Equal(once, twice) {
		t.Error("the same text again changed the model")
	}

	mute := must(lacuna.Train(ctx, countries(), lacuna.Options{Model: "complex", Dim: 32, Epochs: 20}))
	wantAnswer(t, updated(t, mute, lacuna.Changes{Text: text}), "Iceland", "capital", "Reykjavík")
}

func TestUpdateKeepsWhatEachEncoderLearned(t *testing.T) {
	for _, encoder := range encoders {
		opt := briefly(t, encoder)
		opt.Model, opt.Valid = "complex", leftOut()
		model := must(lacuna.Train(t.Context(), countries(), opt))
		before, _ := viaFile(t, model)
		if after, _ := viaFile(t, updated(t, model, lacuna.Changes{})); !bytes.Equal(before, after) {
			t.Errorf("with %s, an empty update changed the model", encoder)
		}
		wantAsGood(t, updated(t, model, lacuna.Changes{Facts: stated("Cusco,city_in,Peru")}), model)
	}
}

func TestUpdateAModelOfRulesAloneThatHasNone(t *testing.T) {
	model := must(lacuna.Train(t.Context(), stated("a,r,b"), lacuna.Options{Inject: "infer", Rules: lacuna.ParseRules("", "empty")}))
	wantProbability(t, updated(t, model, lacuna.Changes{Facts: stated("b,r,c")}), 1, "b,r,c")
}
