package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/testenv"
)

func loadData(t *testing.T) *data {
	d, err := load(testenv.Data(t, "rules", "nyt-freebase"))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// The figures come with the data, from another scorer.
func TestBaselinesGetTheirKnownFigures(t *testing.T) {
	d := loadData(t)
	for name, want := range map[string]string{"Mintz09": "0.3135 0.4715", "Yao11": "0.4128 0.4911", "Surdeanu12": "0.5493 0.5449"} {
		r, err := d.baseline(name)
		if got := fmt.Sprintf("%.4f %.4f", r.MAP, r.WeightedMAP); err != nil || got != want || r.True != 356 || r.Relations != 19 {
			t.Errorf("%s: got %s on %d true cells of %d relations (error: %v), want %s", name, got, r.True, r.Relations, err, want)
		}
	}
}

func TestNoAnswerReachesTraining(t *testing.T) {
	d := loadData(t)
	isFreebase := func(f lacuna.Fact) bool { return !strings.HasPrefix(f.Relation, "path#") }
	for _, zeroShot := range []task{d.testTask(0, d.concluded), d.heldOutTask(1, d.concluded)} {
		if slices.ContainsFunc(zeroShot.train, isFreebase) {
			t.Error("a zero-shot run learns a Freebase cell")
		}
	}
	heldOut, taken := d.heldOutTask(5, d.evaluated), map[pair]bool{}
	for _, j := range d.test {
		taken[pairOf(j.Fact)] = true
	}
	for _, cell := range heldOut.train {
		if isFreebase(cell) {
			taken[pairOf(cell)] = true
		}
	}
	if slices.ContainsFunc(heldOut.judged, func(j lacuna.Judgement) bool { return taken[pairOf(j.Fact)] }) {
		t.Error("settings are chosen on a test pair, or on one whose labels are learned")
	}
}

func TestAutoHasNothingOfTheCellsThatItHoldsOut(t *testing.T) {
	d := loadData(t)
	learned, held := d.holdOut(d.testTask(0, d.concluded).train)
	text, err := textOf(t.Context(), learned)
	if err != nil {
		t.Fatal(err)
	}
	if triples := text.Stats().Triples; len(held) == 0 || triples > len(d.text)-len(held) || triples < len(learned)*9/10 {
		t.Errorf("%d cells are learned and %d held out, and the text has %d triples", len(learned), len(held), triples)
	}
	if _, held := d.holdOut(d.testTask(1, d.evaluated).train); slices.ContainsFunc(held, func(f lacuna.Fact) bool { return !isFreebase(f) }) {
		t.Error("with labels to hand, the blend is fitted on a pattern")
	}
}

func TestFairTuningDropsOnlyPairsThatFreebaseBroughtIn(t *testing.T) {
	d := loadData(t)
	all, inFreebase, fair := d.heldOutTask(5, d.evaluated), map[pair]bool{}, map[pair]bool{}
	for _, cell := range d.freebase {
		inFreebase[pairOf(cell)] = true
	}
	for _, j := range all.fair().judged {
		fair[pairOf(j.Fact)] = true
	}
	dropped := 0
	for _, j := range all.judged {
		if !fair[pairOf(j.Fact)] {
			if dropped++; !inFreebase[pairOf(j.Fact)] {
				t.Fatalf("%v is left out, though Freebase lacks it", pairOf(j.Fact))
			}
		}
	}
	if dropped == 0 || len(fair) == 0 {
		t.Errorf("%d pairs are kept and %d cells dropped", len(fair), dropped)
	}
}

func TestAPatternBecomesAPhrase(t *testing.T) {
	if phrase, reversed := phraseOf("path#nn|<-nn<-unit->prep->of->pobj->|pobj:INV"); phrase != "nn unit prep of pobj" || !reversed {
		t.Errorf("got %q, reversed: %v", phrase, reversed)
	}
}
