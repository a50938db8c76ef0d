package lacuna_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lacuna/lacuna"
)

const (
	exampleText = "examples/countries.md"
	tinyBERT    = "internal/text/pretrained/testdata/bert"
)

var encoders = []string{"token", "ngrams", "bilstm", tinyBERT}

func exampleLinking() lacuna.Linking {
	return lacuna.Linking{Facts: countries(), Names: must(lacuna.ReadNames("examples/countries-names.csv"))}
}

// briefly is a short run on the example's text. Only that with ngrams blends, which takes most of the time.
func briefly(t *testing.T, encoder string) lacuna.Options {
	opt := lacuna.Options{Text: must(exampleLinking().ReadText(t.Context(), exampleText)), Encoder: encoder, Paths: 3, Dim: 8, Epochs: 2, Threads: 1}
	if encoder != "ngrams" {
		opt.Model = "complex"
	}
	if encoder == "bilstm" {
		opt.EncoderDim = 4
	}
	return opt
}

func hear(notes *string) lacuna.Observer {
	return lacuna.Observer{Note: func(note string) { *notes += note + "\n" }}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// Each person was born in one town and works in another, at random, so only the text can tell the facts left out.
func TestTextTellsWhatTheGraphCannot(t *testing.T) {
	var known, hidden []lacuna.Fact
	var prose strings.Builder
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		person := fmt.Sprint("Person", i)
		born, works := lacuna.Fact{person, "born", fmt.Sprint("Town", rng.IntN(20))}, lacuna.Fact{person, "works", fmt.Sprint("Town", rng.IntN(20))}
		fmt.Fprintf(&prose, "# %d\n%s was born in %s. %s has a job in %s.\n", i, person, born.Tail, person, works.Tail)
		if known = append(known, works); i%4 == 0 {
			hidden = append(hidden, born)
		} else {
			known = append(known, born)
		}
	}
	facts, test := must(lacuna.NewFacts(known)), must(lacuna.NewFacts(hidden))
	text := must(lacuna.Linking{Facts: facts}.Read(t.Context(), strings.NewReader(prose.String()), "people.md"))
	for name, c := range map[string]struct {
		opt         lacuna.Options
		least, most float64
	}{
		"no text":        {lacuna.Options{}, 0, 0.25},
		"the default":    {lacuna.Options{Text: text}, 0.85, 1},
		"nearness alone": {lacuna.Options{Text: text, TextWeight: new(0.0)}, 0.3, 1},
		"token alone":    {lacuna.Options{Text: text, Nearby: new(0.0), Encoder: "token"}, 0.85, 1},
		"ngrams alone":   {lacuna.Options{Text: text, Nearby: new(0.0)}, 0.85, 1},
		"bilstm alone":   {lacuna.Options{Text: text, Nearby: new(0.0), Encoder: "bilstm", EncoderDim: 8}, 0.85, 1},
		"bert alone":     {lacuna.Options{Text: text, Nearby: new(0.0), Encoder: tinyBERT}, 0.85, 1},
	} {
		if c.opt.Dim, c.opt.Epochs, c.opt.Threads = 16, 15, 1; name != "the default" {
			c.opt.Model = "complex" // the blend would hear the text whatever the encoder learned
		}
		model := must(lacuna.Train(t.Context(), facts, c.opt))
		mrr := must(model.Evaluate(t.Context(), test)).MRR
		if mrr < c.least || mrr > c.most {
			t.Errorf("%s: MRR %.3f, want from %v to %v", name, mrr, c.least, c.most)
		}
	}
}

// answers asks one question of each kind.
func answers(t *testing.T, model *lacuna.Model) []any {
	ctx, phrase := t.Context(), lacuna.Step{Phrase: "is the capital of"}
	return []any{
		model.Info(),
		must(model.Predict(ctx, lacuna.Query{Head: "Iceland", Relation: "capital"}, 300)),
		must(model.Follow(ctx, lacuna.Path{Head: "Paris", Steps: lacuna.Steps{phrase}}, 5)),
		must(model.Follow(ctx, lacuna.Path{Steps: lacuna.Steps{phrase, {Relation: "currency"}}, Tail: "euro"}, 5)),
		must(model.Nearest(ctx, lacuna.Steps{{Relation: "capital"}}, 100)),
		must(model.Complete(ctx, lacuna.Search{Top: 5})),
	}
}

func TestAModelWithTextAnswersTheSameOnceSaved(t *testing.T) {
	for _, encoder := range encoders {
		opt := briefly(t, encoder)
		opt.Output = filepath.Join(t.TempDir(), "model")
		model := must(lacuna.Train(t.Context(), countries(), opt))
		opened := must(lacuna.Open(opt.Output))
		if !reflect.DeepEqual(answers(t, model), answers(t, opened)) || opened.Close() != nil {
			t.Errorf("%s: the saved model differs", encoder)
		}
	}
}

func TestNeitherThreadsNorInterruptionsChangeAModelWithText(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, encoder := range encoders {
		opt := briefly(t, encoder)
		opt.Optimizer = "adam"
		want := trained(t, opt)
		if opt.Threads = 3; !bytes.Equal(trained(t, opt), want) {
			t.Errorf("%s: the model depends on the threads", encoder)
		}
		opt.Threads, opt.Output, opt.Resume = 1, filepath.Join(t.TempDir(), "model"), true
		interrupt(t, opt, 0.5)
		interrupt(t, opt, 2.5) // in the closing stage
		var notes string
		if opt.Observer = hear(&notes); !bytes.Equal(trained(t, opt), want) || !strings.Contains(notes, "resuming in epoch 3") {
			t.Errorf("%s: resuming gave another model, with the notes %q", encoder, notes)
		}
	}
}

func TestAChangedCorpusRefusesTheCheckpoint(t *testing.T) {
	opt, prose := briefly(t, "ngrams"), string(must(os.ReadFile(exampleText)))
	opt.Output, opt.Resume = filepath.Join(t.TempDir(), "model"), true
	interrupt(t, opt, 0.5)
	for _, change := range [][2]string{
		{"Oslo is the capital", "Oslo is the heart"},                // a phrase
		{"Senegal borders the\nGambia", "Oman borders the\nGambia"}, // an entity
		{"# The Alps", ""}, // only which mentions are near each other
	} {
		opt.Text = must(exampleLinking().Read(t.Context(), strings.NewReader(strings.Replace(prose, change[0], change[1], 1)), exampleText))
		_, err := lacuna.Train(t.Context(), countries(), opt)
		wantError(t, err, "other facts or options")
	}
}

func TestAChangedPretrainedModelIsRefused(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(tinyBERT)); err != nil {
		t.Fatal(err)
	}
	opt := briefly(t, folder)
	model := must(lacuna.Train(t.Context(), countries(), opt))
	opt.Output, opt.Resume = filepath.Join(t.TempDir(), "model"), true
	interrupt(t, opt, 0.5)

	path := filepath.Join(folder, "model.safetensors")
	weights := must(os.ReadFile(path))
	for i := len(weights) / 2 &^ 3; i < len(weights); i += 4 {
		weights[i] ^= 1
	}
	if err := os.WriteFile(path, weights, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := lacuna.Train(t.Context(), countries(), opt)
	wantError(t, err, "has changed since")
	_, err = model.Nearest(t.Context(), lacuna.Steps{{Phrase: "borders"}}, 1)
	wantError(t, err, "has changed since")
}

func TestTheLabelsOfACorpusAreNeverLearned(t *testing.T) {
	const document = `[{"title": "t", "sents": [["Spain", "faces", "Peru", "."]], "labels": [%s], "vertexSet": [
		[{"name": "Spain", "type": "LOC", "sent_id": 0, "pos": [0, 1]}], [{"name": "Peru", "type": "LOC", "sent_id": 0, "pos": [2, 3]}]]}]`
	var models [2][]byte
	for count, labels := range []string{"", `{"h": 0, "t": 1, "r": "borders"}`} {
		text := must(lacuna.Linking{Facts: countries()}.Read(t.Context(), strings.NewReader(fmt.Sprintf(document, labels)), "docred.json"))
		if text.Facts().Len() != count {
			t.Fatalf("the corpus states %d facts, want %d", text.Facts().Len(), count)
		}
		models[count] = trained(t, lacuna.Options{Text: text, Paths: 2, Dim: 4, Epochs: 1})
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("a label changed the model")
	}
}

func TestTheExampleText(t *testing.T) {
	ctx, opt := t.Context(), briefly(t, "")
	opt.Dim, opt.Epochs, opt.Paths = 32, 20, 0
	model := must(lacuna.Train(ctx, countries(), opt))
	findings := must(model.Complete(ctx, lacuna.Search{Top: 400}))

	t.Run("a quote mentions both entities and starts on the line that it names", func(t *testing.T) {
		lines, quotes := strings.Split(string(must(os.ReadFile(exampleText))), "\n"), 0
		for _, f := range findings {
			q := f.Reason.Quote
			if q == (lacuna.Quote{}) {
				continue
			}
			quotes++
			line := must(strconv.Atoi(strings.TrimPrefix(q.Source, exampleText+":"))) - 1
			if at := strings.Index(strings.Join(lines[line:], " "), q.Sentence); at < 0 || at >= len(lines[line]) {
				t.Errorf("%v is not there", q)
			}
			alone := must(exampleLinking().Read(ctx, strings.NewReader(q.Sentence), "quote.txt"))
			if must(lacuna.NewFacts([]lacuna.Fact{f.Fact})).Among(alone).Len() != 1 {
				t.Errorf("%v is the reason for %v", q, f.Fact)
			}
		}
		if quotes < 5 {
			t.Errorf("only %d reasons are quotes", quotes)
		}
	})

	t.Run("an entity that only the text has gets answers and is proposed", func(t *testing.T) {
		want := lacuna.Fact{"Reykjavík", "city_in", "Iceland"}
		if best := must(model.Predict(ctx, lacuna.Query{Head: want.Head, Relation: want.Relation}, 1))[0]; best.Entity != want.Tail {
			t.Errorf("got %+v", best)
		}
		if !slices.ContainsFunc(findings[:100], func(f lacuna.Finding) bool { return f.Fact == want }) || model.Info().TextEntities != 3 {
			t.Errorf("%v is not among the findings of %+v", want, model.Info())
		}
	})

	t.Run("a new phrase is read by its words", func(t *testing.T) {
		path := lacuna.Path{Head: "Lima", Steps: lacuna.Steps{{Phrase: "Became the capital of"}}}
		if best := must(model.Follow(ctx, path, 1))[0]; best.Entity != "Peru" {
			t.Errorf("got %+v", best)
		}
		path.Steps[0].Phrase = "zorp"
		_, err := model.Follow(ctx, path, 1)
		wantError(t, err, "too little like")
	})

	t.Run("a phrase lies near its relation, and is not its own neighbour", func(t *testing.T) {
		phrase := lacuna.Step{Phrase: "is the capital of", Back: true}
		if first := must(model.Nearest(ctx, lacuna.Steps{{Relation: "capital"}}, 1))[0]; first.Steps[0] != phrase {
			t.Errorf("got %+v", first)
		}
		for _, n := range must(model.Nearest(ctx, lacuna.Steps{{Phrase: "Is the capital of"}}, 100)) {
			if n.Steps[0].Phrase == phrase.Phrase {
				t.Errorf("got %+v", n)
			}
		}
	})
}

func TestTextGoesWithRulesNegativesAndBudgets(t *testing.T) {
	denied := lacuna.Fact{"Marseille", "city_in", "France"}
	for _, way := range []lacuna.Options{{Inject: "joint", Budget: time.Hour}, {Inject: "pre", Valid: &lacuna.Facts{}}, {Inject: "post", Budget: time.Nanosecond}} {
		opt := briefly(t, "")
		opt.Inject, opt.Budget, opt.Valid = way.Inject, way.Budget, way.Valid
		opt.Rules, opt.Negatives = must(lacuna.ReadRules("examples/countries.rules")), must(lacuna.NewFacts([]lacuna.Fact{denied}))
		model := must(lacuna.Train(t.Context(), countries(), opt))
		derived, forbidden := scoreOne(t, model, "Spain", "borders", "Portugal"), scoreOne(t, model, denied.Head, denied.Relation, denied.Tail)
		if open := scoreOne(t, model, "Iceland", "capital", "Reykjavík"); derived.Probability != 1 || forbidden.Probability != 0 || !(open.Probability > 0) {
			t.Errorf("%s: got %+v, %+v and %+v", way.Inject, derived, forbidden, open)
		}
	}
}

func TestAPretrainedEncoderThatOutlastsTheBudgetSaysSo(t *testing.T) {
	for budget, want := range map[time.Duration]int{0: 0, time.Hour: 0, time.Nanosecond: 1} {
		var notes string
		opt := briefly(t, tinyBERT)
		opt.Budget, opt.Observer = budget, hear(&notes)
		if must(lacuna.Train(t.Context(), countries(), opt)); strings.Count(notes, "phrases encoded") != want {
			t.Errorf("with %v the notes are %q", budget, notes)
		}
	}
}

// The file was written by the first version with text. Never write it again: every later version must open it.
func TestAModelWithTextOfFormat1Opens(t *testing.T) {
	ctx, model := t.Context(), must(lacuna.Open("testdata/text-format1.lacuna"))
	defer func() { _ = model.Close() }()
	for _, c := range []struct {
		got            []lacuna.Prediction
		entity, reason string
		score, chance  float64
	}{
		{must(model.Predict(ctx, lacuna.Query{Head: "Iceland", Relation: "capital"}, 1)), "Reykjavík",
			"mentioned together in “Reykjavík is the capital of Iceland.” (examples/countries.md:27)", 7.6012, 0.5197},
		{must(model.Predict(ctx, lacuna.Query{Head: "Spain", Relation: "borders"}, 1)), "Portugal",
			"from (Portugal, borders, Spain) by the rule borders(X, Y) => borders(Y, X)", 8.9717, 1},
		{must(model.Follow(ctx, lacuna.Path{Head: "Lima", Steps: lacuna.Steps{{Phrase: "was the capital of"}}}, 1)), "Peru",
			"from the embedding alone", 5.0533, 0.1314},
	} {
		best := c.got[0]
		if best.Entity != c.entity || best.Reason.String() != c.reason || math.Abs(float64(best.Score)-c.score) > 1e-3 || math.Abs(best.Probability-c.chance) > 1e-3 {
			t.Errorf("got %+v", best)
		}
	}
	if n := must(model.Nearest(ctx, lacuna.Steps{{Relation: "capital"}}, 1))[0]; n.Steps.String() != "^“is the capital of”" || math.Abs(float64(n.Similarity)-0.8423) > 1e-3 {
		t.Errorf("got %+v", n)
	}
}
