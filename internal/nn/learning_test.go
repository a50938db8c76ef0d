package nn

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/kernel"
)

// table is a matrix for the slow twins.
type table [][]float64

func tableOf(m kernel.Matrix) table {
	rows := make(table, m.Rows)
	for i := range rows {
		for _, v := range m.Row(i) {
			rows[i] = append(rows[i], float64(v))
		}
	}
	return rows
}

func tablesOf(matrices ...kernel.Matrix) (tables []table) {
	for _, m := range matrices {
		tables = append(tables, tableOf(m))
	}
	return tables
}

// noise is a random matrix with gaps between its rows.
func noise(rng *rand.Rand, rows, cols int) (m kernel.Matrix) {
	m.Resize(rows, cols)
	randomize(rng, m.Data, 1)
	return m
}

// trainee is a layer, bound to the lengths of a batch if it needs them, and its slow twin.
type trainee struct {
	rows, in   int
	newWeights func(*rand.Rand) []kernel.Matrix
	forward    func(*kernel.Pool, []kernel.Matrix, kernel.Matrix) kernel.Matrix
	backward   func(*kernel.Pool, []kernel.Matrix, kernel.Matrix) (kernel.Matrix, []kernel.Matrix)
	slow       func(weights []table, x table) table
	rounds     bool // to bfloat16, where the processor has it
}

// outcome is what went in and out of one pass. The input comes first in given and gradients, and then the weights.
type outcome struct {
	given, gradients []table
	output, byOutput table
}

func (tr trainee) pass(threads int) outcome {
	pool, rng := kernel.NewPool(threads), rand.New(rand.NewPCG(1, 1))
	defer pool.Close()
	x, weights := noise(rng, tr.rows, tr.in), tr.newWeights(rng)
	for _, w := range weights { // or biases would be 0
		kernel.AddScaled(w.Data, noise(rng, 1, len(w.Data)).Data, 0.05)
	}
	output := tr.forward(pool, weights, x)
	byOutput := noise(rng, output.Rows, output.Cols)
	byInput, byWeights := tr.backward(pool, weights, byOutput)
	return outcome{
		given:     append(tablesOf(x), tablesOf(weights...)...),
		gradients: append(tablesOf(byInput), tablesOf(byWeights...)...),
		output:    tableOf(output), byOutput: tableOf(byOutput),
	}
}

// agrees allows for rounding, which grows with the root of the number of terms in a sum.
func (tr trainee) agrees(got, want float64, terms int) bool {
	tolerance := 1e-5
	if tr.rounds && kernel.HasBF16() {
		tolerance = 2e-2
	}
	return math.Abs(got-want) <= tolerance*(math.Sqrt(float64(terms))+math.Abs(want))
}

func (tr trainee) checkOutput(t *testing.T) {
	t.Helper()
	got := tr.pass(0)
	want := tr.slow(got.given[1:], got.given[0])
	sameRow := func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(a, b float64) bool { return tr.agrees(a, b, 1) })
	}
	if !slices.EqualFunc(got.output, want, sameRow) {
		t.Errorf("%d rows of %d: the output differs from the slow twin's", tr.rows, tr.in)
	}
}

// checkGradients compares each derivative, or in large matrices every so many, with a difference of the twin's loss.
func (tr trainee) checkGradients(t *testing.T, every int) {
	t.Helper()
	got := tr.pass(0)
	lossWith := func(number *float64, change float64) (loss float64) {
		defer func(before float64) { *number = before }(*number)
		*number += change
		for i, row := range tr.slow(got.given[1:], got.given[0]) {
			for j, v := range row {
				loss += v * got.byOutput[i][j]
			}
		}
		return loss
	}
	const change = 1e-5
	for k, numbers := range got.given {
		for i, row := range numbers {
			for j := range row {
				if (i*len(row)+j)%every != 0 {
					continue
				}
				want := (lossWith(&row[j], change) - lossWith(&row[j], -change)) / (2 * change)
				if !tr.agrees(got.gradients[k][i][j], want, tr.rows) {
					t.Fatalf("%d rows of %d: matrix %d at %d,%d has derivative %v, want %v", tr.rows, tr.in, k, i, j, got.gradients[k][i][j], want)
				}
			}
		}
	}
}

func (tr trainee) checkThreads(t *testing.T) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	want := tr.pass(1)
	for _, threads := range []int{2, 3, 5} {
		if !reflect.DeepEqual(tr.pass(threads), want) {
			t.Errorf("%d threads give other numbers than one", threads)
		}
	}
}
