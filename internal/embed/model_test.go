package embed

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

func TestScoresAreThePublishedFormulas(t *testing.T) {
	const dim = 11
	type term func(h, r, t complex128) float64
	same, negated := func(x float64) float64 { return x }, func(x float64) float64 { return -x }
	negatedRoot := func(x float64) float64 { return -math.Sqrt(x) }
	squared := func(z complex128) float64 { return real(z * cmplx.Conj(z)) }
	pool, rng := kernel.NewPool(0), rand.New(rand.NewPCG(1, 1))
	defer pool.Close()
	for _, c := range []struct {
		name   string
		norm   int
		term   term
		finish func(float64) float64
	}{
		{"complex", 2, func(h, r, t complex128) float64 { return real(h * r * cmplx.Conj(t)) }, same},
		{"distmult", 2, func(h, r, t complex128) float64 { return real(h * r * t) }, same},
		{"transe", 1, func(h, r, t complex128) float64 { return cmplx.Abs(h + r - t) }, negated},
		{"transe", 2, func(h, r, t complex128) float64 { return squared(h + r - t) }, negatedRoot},
		{"rotate", 2, func(h, r, t complex128) float64 { return squared(h*r - t) }, negatedRoot},
	} {
		form, _ := FormOf(c.name, c.norm)
		m := &Model{Form: form, Entities: kernel.NewMatrix(5, form.Floats(dim)), Links: kernel.NewMatrix(2, form.Floats(dim))}
		for _, table := range []kernel.Matrix{m.Entities, m.Links} {
			for i := range table.Data {
				table.Data[i] = float32(rng.NormFloat64())
			}
		}
		number := func(row []float32, k int) complex128 {
			if len(row) == dim {
				return complex(float64(row[k]), 0)
			}
			return complex(float64(row[k]), float64(row[dim+k]))
		}
		scores := kernel.NewMatrix(1, 5)
		m.Score(pool, scores, []graph.Query{{Entity: 3, Link: 1}})
		for tail, got := range scores.Data {
			sum := 0.0
			for k := range dim {
				sum += c.term(number(m.Entities.Row(3), k), number(m.Links.Row(1), k), number(m.Entities.Row(tail), k))
			}
			if want := c.finish(sum); math.Abs(float64(got)-want) > 1e-4 {
				t.Errorf("%s, norm %d: score %v, want %v", c.name, c.norm, got, want)
			}
		}
	}
}
