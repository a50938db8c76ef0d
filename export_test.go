package lacuna_test

import (
	"errors"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

// documentedScore is the table of docs/export.md.
func documentedScore(v lacuna.Vectors, relations lacuna.VectorTable, f lacuna.Fact) (score float64) {
	row := func(t lacuna.VectorTable, name string) (numbers []complex128) {
		x := t.Row(slices.Index(t.Names, name))
		imaginary := make([]float32, len(x))
		if v.Model == "complex" || v.Model == "rotate" {
			x, imaginary = x[:len(x)/2], x[len(x)/2:]
		}
		for i := range x {
			numbers = append(numbers, complex(float64(x[i]), float64(imaginary[i])))
		}
		return numbers
	}
	r := row(relations, f.Relation)
	if v.Model == "universal-schema" {
		for i, p := range row(v.Entities, f.Head+"\t"+f.Tail) {
			score += real(p * r[i])
		}
		return score
	}
	h, t, norm := row(v.Entities, f.Head), row(v.Entities, f.Tail), 2.0
	for i := range r {
		switch v.Model {
		case "complex", "distmult":
			score += real(h[i] * r[i] * cmplx.Conj(t[i]))
		case "rotate":
			score += math.Pow(cmplx.Abs(h[i]*r[i]-t[i]), norm)
		case "transe":
			norm = float64(v.Norm)
			score += math.Pow(cmplx.Abs(h[i]+r[i]-t[i]), norm)
		}
	}
	if v.Model == "rotate" || v.Model == "transe" {
		return -math.Pow(score, 1/norm)
	}
	return score
}

func TestVectorsGiveTheScores(t *testing.T) {
	for _, opt := range []lacuna.Options{
		{Model: "complex"}, {Model: "distmult"}, {Model: "rotate"}, {Model: "transe", Norm: 1}, {Model: "transe", Norm: 2}, {Model: "universal-schema"},
	} {
		opt.Dim, opt.Epochs, opt.Threads = 8, 2, 1
		model := must(lacuna.Train(t.Context(), countries(), opt))
		v, scored := must(model.Vectors()), must(model.Score(t.Context(), countries()))
		check := func(relations lacuna.VectorTable, f lacuna.Fact, want float32) {
			if got := documentedScore(v, relations, f); !(math.Abs(got-float64(want)) < 1e-4*math.Abs(got)+1e-7) {
				t.Fatalf("%s gives %v the score %v, and its vectors give %v", opt.Model, f, want, got)
			}
		}
		for _, s := range scored {
			check(v.Relations, s.Fact, s.Score)
		}
		if f := scored[0]; opt.Model != "universal-schema" {
			p := must(model.Predict(t.Context(), lacuna.Query{Relation: f.Relation, Tail: f.Tail}, 1))[0]
			check(v.Inverses, lacuna.Fact{Head: f.Tail, Relation: f.Relation, Tail: p.Entity}, p.Score)
		}
	}
}

func TestFailedExportReplacesNothing(t *testing.T) {
	model := must(lacuna.Train(t.Context(), countries(), lacuna.Options{Model: "complex", Dim: 4, Epochs: 1, Threads: 1}))
	folder := t.TempDir()
	first, last := filepath.Join(folder, "entities.npy"), filepath.Join(folder, "relations.json")
	must(0, errors.Join(os.WriteFile(first, []byte("old"), 0o666), os.Mkdir(last, 0o777)))
	if _, err := model.Export(folder, lacuna.ExportNumPy); err == nil || !strings.Contains(err.Error(), last) || strings.Contains(err.Error(), first) {
		t.Errorf("got %v, want an error about %s", err, last)
	}
	if entries := must(os.ReadDir(folder)); len(entries) != 2 || string(must(os.ReadFile(first))) != "old" {
		t.Errorf("the folder has %v, or its file has changed", entries)
	}
}
