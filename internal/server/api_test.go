package server

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/entail"
)

func TestModelOperations(t *testing.T) {
	ctx, path := t.Context(), countriesModel(t)
	r, model := start(t, Options{Model: path}), must(lacuna.Open(path))
	defer func() { _ = model.Close() }()
	known := slices.Collect(must(lacuna.ReadFacts("../../examples/countries.csv")).All())
	kinds := map[string]bool{}
	checkReason := func(got Reasoned, want lacuna.Reason) {
		t.Helper()
		if kinds[got.Why.Kind] = true; got.Reason != want.String() || got.Why.Rule != want.Rule {
			t.Errorf("the reason is %+v, want %v", got, want)
		}
		if got.Why.Kind == "rule" && !strings.HasPrefix(got.Why.Rule, fmt.Sprint(*got.Why.Confidence, ": ")) {
			t.Errorf("%s has the confidence %v", got.Why.Rule, *got.Why.Confidence)
		}
		for _, f := range got.Why.Facts {
			if shown := (lacuna.Fact{Head: f.HeadName, Relation: f.RelationName, Tail: f.TailName}); !slices.Contains(known, lacuna.Fact(f.Fact)) || !strings.Contains(got.Reason, shown.String()) {
				t.Errorf("%q cites %+v", got.Reason, f)
			}
		}
	}
	checkPredictions := func(question string, want []lacuna.Prediction) {
		t.Helper()
		got := call[Predictions](r, "/api/predict", question).Rows
		if len(got) != len(want) {
			t.Fatalf("%s gives %d rows, want %d", question, len(got), len(want))
		}
		for i, p := range got {
			if p.Entity != want[i].Entity || p.Name != must(model.Entity(p.Entity)).Name || *p.Score != want[i].Score || *p.Probability != float32(want[i].Probability) {
				t.Errorf("%s gives %+v, want %+v", question, p, want[i])
			}
			checkReason(p.Reasoned, want[i].Reason)
		}
	}
	checkPredictions(`{"tail": "EU", "relation": "member_of"}`, must(model.Predict(ctx, lacuna.Query{Relation: "member_of", Tail: "European Union"}, 10)))
	checkPredictions(`{"head": "Spain", "relation": "member_of", "top": 200}`, must(model.Predict(ctx, lacuna.Query{Head: "Spain", Relation: "member_of"}, 200)))
	checkPredictions(`{"head": "Spain", "path": [{"relation": "borders"}, {"relation": "^city_in"}]}`,
		must(model.Follow(ctx, lacuna.Path{Head: "Spain", Steps: lacuna.Steps{{Relation: "borders"}, {Relation: "city_in", Back: true}}}, 10)))

	findings := must(model.Complete(ctx, lacuna.Search{Top: 30, Relations: []string{"borders"}}))
	for i, f := range call[Findings](r, "/api/complete", `{"top": 30, "relations": ["borders"]}`).Rows[:30] {
		if checkReason(f.Reasoned, findings[i].Reason); lacuna.Fact(f.Fact) != findings[i].Fact || *f.Probability != float32(findings[i].Probability) {
			t.Errorf("complete gives %+v, want %+v", f, findings[i])
		}
	}
	if got := slices.Sorted(maps.Keys(kinds)); !slices.Equal(got, []string{"embedding", "path", "rule", "similar"}) {
		t.Errorf("the kinds of reason are %v", got)
	}

	first := Fact(findings[0].Fact)
	scores := call[Scores](r, "/api/score", Batch{[]Fact{first, {"<script>", "borders", "Spain"}}}).Rows
	if *scores[0].Probability != float32(findings[0].Probability) || scores[1].Score != nil || scores[1].Note != `unknown entity "<script>"` {
		t.Errorf("score gives %+v", scores)
	}
	evidence := must(model.Explain(ctx, findings[0].Fact))
	explained := call[Explanation](r, "/api/explain", Fact{first.Tail, "^borders", first.Head})
	if explained.Fact.Fact != first || !slices.EqualFunc(explained.Rows, evidence, func(a Evidence, b lacuna.Evidence) bool {
		return a.Detail == b.Detail && (a.Kind != "rule" || a.Value == nil || a.Why.Rule == b.Cites.Rule)
	}) {
		t.Errorf("explain gives %+v, want %+v", explained, evidence)
	}

	for text, id := range map[string]string{"spai": "Spain", "ortuga": "Portugal", "Protugal": "Portugal", "eu": "European Union", "ivoire": "Ivory Coast"} {
		if got := call[Matches](r, "/api/names?q="+text, nil).Entities; len(got) == 0 || got[0].ID != id {
			t.Errorf("%s finds %v, want %s", text, got, id)
		}
	}
	if got := call[Matches](r, "/api/names?q=border", nil).Relations; len(got) != 1 || got[0].ID != "borders" {
		t.Errorf("border finds %v", got)
	}
	own := slices.DeleteFunc(slices.Clone(known), func(f lacuna.Fact) bool { return f.Head != "Spain" && f.Tail != "Spain" })
	for offset, total := 0, len(own); offset < total; offset += 4 {
		page := call[KnownFacts](r, fmt.Sprint("/api/entity/facts?entity=Spain&limit=4&offset=", offset), nil)
		for _, f := range page.Rows {
			own = slices.DeleteFunc(own, func(other lacuna.Fact) bool { return other == lacuna.Fact(f.Fact) })
		}
		if page.Total != total || len(own) != max(total-offset-4, 0) {
			t.Fatalf("the page from %d of %d is %+v", offset, total, page)
		}
	}
	if got := call[Findings](r, "/api/entity/predictions?entity=EU&top=5", nil).Rows; len(got) != 5 ||
		slices.ContainsFunc(got, func(f Finding) bool { return f.HeadName != "EU" && f.TailName != "EU" }) {
		t.Errorf("the EU lacks %+v", got)
	}

	p := r.wantProblem(404, "unknown_name", `unknown entity "Spian"; did you mean "Spain"?`, "/api/predict", `{"head": "Spian", "relation": "borders"}`)
	if p.Unknown == nil || p.Unknown.Nearest[0] != "Spain" {
		t.Errorf("%+v", p)
	}
	r.wantProblem(404, "unknown_name", "unknown relation", "/api/complete", `{"relations": ["border"]}`)
	r.wantProblem(400, "usage", "either --head or --tail", "/api/predict", `{"relation": "borders"}`)
	r.wantProblem(400, "usage", "a relation or a phrase", "/api/predict", `{"head": "Spain"}`)
	r.wantProblem(400, "usage", "body.hed", "/api/predict", `{"hed": "Spain"}`)
	r.wantProblem(400, "usage", "--top is -1", "/api/names?top=-1", nil)
	r.wantProblem(400, "usage", "empty name", "/api/score", Batch{[]Fact{{}}})
	r.wantProblem(422, "failure", "without --text", "/api/predict", `{"head": "Spain", "phrase": "lies beside"}`)
	for _, path := range []string{"predict", "score", "explain", "complete", "parse", "prove", "review/decide"} {
		for _, body := range []string{"", "{", "null", "[]", `{"top": null, "facts": null, "sentences": null, "head": "Spain", "x": 1}`} {
			r.wantProblem(400, "usage", "", "/api/"+path, body)
		}
	}
	call[Predictions](r, "/api/predict", `{"head": "Spain", "relation": "borders", "top": null}`)
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("the server made files: %v", files)
	}
}

func TestASentenceAsAReason(t *testing.T) {
	facts := must(lacuna.ReadFacts("../../examples/countries.csv"))
	text := must(lacuna.Linking{Facts: facts}.ReadText(t.Context(), "../../examples/countries.md"))
	path := filepath.Join(t.TempDir(), "model")
	check(t, os.WriteFile(path, trainCountries(lacuna.Options{Model: "complex", Text: text, Epochs: 2}), 0o666))
	rows := call[Findings](start(t, Options{Model: path}), "/api/complete", `{"top": 1000}`).Rows
	at := slices.IndexFunc(rows, func(f Finding) bool { return f.Why.Kind == "sentence" })
	if at < 0 || !strings.Contains(rows[at].Why.Source, "countries.md") || !strings.Contains(rows[at].Reason, "“"+rows[at].Why.Sentence+"”") {
		t.Errorf("no row quotes a sentence; the one at %d does not", at)
	}
}

func words(n *entail.Node) (text string) {
	for _, child := range n.Children {
		text += " " + words(child)
	}
	return strings.TrimSpace(text + n.Word)
}

func TestProverAlone(t *testing.T) {
	r := start(t, Options{})
	rows := call[Parses](r, "/api/parse", `{"sentences": ["A dog barks", ""]}`).Rows
	if len(rows) != 2 || words(rows[0].Tree) != "A dog barks" || rows[0].Tree.Children[0].Category != "NP" ||
		!strings.Contains(rows[0].Tree.Children[0].Meaning, "_dog(x)") || !strings.Contains(rows[0].Formula, "_bark") || rows[1].Note == "" {
		t.Errorf("parse gives %+v", rows)
	}
	claim := Claim{Premises: []string{"A dog barks"}, Hypothesis: "An animal barks"}
	if p := call[Proof](r, "/api/prove", claim); p.Answer != "yes" || p.Axioms[0].Says != "dog => animal" || len(p.Proof) == 0 ||
		!strings.Contains(p.Certificate, "Qed.") || words(p.Hypothesis[0].Tree) != claim.Hypothesis {
		t.Errorf("prove gives %+v", p)
	}
	if claim.Knowledge = "none"; call[Proof](r, "/api/prove", claim).Answer != "unknown" {
		t.Error("a dog is an animal without any knowledge")
	}
	if p := call[Proof](r, "/api/prove", `{"premises": ["all x.-_p(x)"], "hypothesis": "exists x._p(x)", "logic": true}`); p.Answer != "no" {
		t.Errorf("prove gives %+v", p)
	}
	r.wantProblem(422, "failure", "the hypothesis", "/api/prove", `{"hypothesis": "exists (", "logic": true}`)
	r.wantProblem(400, "usage", "body.knowledge", "/api/prove", Claim{Hypothesis: "x", Knowledge: "some/file"})
	r.wantProblem(413, "limit", "steps", "/api/prove", Claim{Hypothesis: "x", Logic: true, Steps: 1 << 30})
	r.wantProblem(404, "usage", "no model", "/api/predict", "{}")
	r.wantText("/api/openapi.json", `"/api/prove"`)
	if call[ServerInfo](r, "/api/info", nil).Model != nil {
		t.Error("info has a model")
	}
}

func TestQueue(t *testing.T) {
	r := start(t, Options{Model: countriesModel(t)})
	next := func() Queue { return call[Queue](r, "/api/review/queue?top=3", nil) }
	first := next().Rows
	call[Decision](r, "/api/review/decide", Ruling{first[0].Fact, "accept"})
	call[Decision](r, "/api/review/decide", Ruling{first[1].Fact, "reject"})
	if q := next(); len(q.Rows) != 3 || q.Rows[0].Fact != first[2].Fact || q.Tally != (Tally{1, 1}) {
		t.Errorf("the queue is %+v", q)
	}
	if d := call[Decision](r, "/api/review/undo", "{}"); d.Fact != first[1].Fact || next().Rows[0].Fact != d.Fact {
		t.Errorf("undid %+v", d)
	}
	if d := call[Decision](r, "/api/review/decide", Ruling{Fact{"Egypt", "member_of", "EU"}, "reject"}); d.Tail != "European Union" {
		t.Errorf("a decision has no ids: %+v", d)
	}
	if list := call[Decisions](r, "/api/review/decisions?offset=1", nil); list.Total != 2 || len(list.Rows) != 1 || list.Rows[0].Fact != first[0].Fact {
		t.Errorf("the decisions are %+v", list)
	}
	if rows := call[Queue](r, "/api/review/queue?top=400", nil).Rows; len(rows) != 400 {
		t.Errorf("a long queue has %d rows", len(rows))
	}
	r.wantProblem(409, "failure", "no such decision", "/api/review/undo", first[2].Fact)
	r.wantProblem(404, "unknown_name", "Atlantis", "/api/review/decide", Ruling{Fact{"Atlantis", "borders", "Spain"}, "accept"})
	r.wantProblem(400, "usage", "body.decision", "/api/review/decide", Ruling{first[2].Fact, "undo"})

	folder := t.TempDir()
	opt := Options{Model: countriesModel(t), Decisions: filepath.Join(folder, "log")}
	r = start(t, opt)
	check(t, os.Remove(folder))
	r.wantProblem(500, "failure", "not saved", "/api/review/decide", Ruling{first[0].Fact, "accept"})
	if _, err := New(opt); err == nil || !strings.Contains(err.Error(), "decisions cannot be kept") {
		t.Errorf("starting without a folder for decisions gives %v", err)
	}
}
