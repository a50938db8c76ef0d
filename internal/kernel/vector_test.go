package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs a test with every set of routines that this processor has.
func eachSet(t *testing.T, test func(t *testing.T)) {
	defer func(before routines) { active = before }(active)
	for _, active = range supported() {
		t.Run(active.name, test)
	}
}

func random(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

func near(got, want float32, tolerance float64) bool {
	return got == want || math.Abs(float64(got-want)) <= tolerance*(1+math.Abs(float64(want)))
}

func positive(x []float32) []float32 {
	for i := range x {
		x[i] = abs(x[i]) + 0.1
	}
	return x
}

// vectors are of one length, but gates is four times as long.
type vectors struct{ w, x, y, z, gates []float32 }

func TestRoutinesMatchTheirTwins(t *testing.T) {
	none := func(run func(r routines, v vectors)) func(routines, vectors) float32 {
		return func(r routines, v vectors) float32 { run(r, v); return 0 }
	}
	even := func(x []float32) []float32 { return x[:len(x)&^1] }
	cases := map[string]func(r routines, v vectors) float32{
		"scale":                  none(func(r routines, v vectors) { r.scale(v.w, 1.5) }),
		"shift":                  none(func(r routines, v vectors) { r.shift(v.w, 1.5) }),
		"divide":                 none(func(r routines, v vectors) { r.divide(v.w, positive(v.x)) }),
		"addScaled":              none(func(r routines, v vectors) { r.addScaled(v.w, v.x, -2) }),
		"addProduct":             none(func(r routines, v vectors) { r.addProduct(v.w, v.x, v.y) }),
		"addDifference":          none(func(r routines, v vectors) { r.addDifference(v.w, v.x, v.y, 3) }),
		"addSign":                none(func(r routines, v vectors) { r.addSign(v.w, v.x, v.y, -3) }),
		"gate":                   none(func(r routines, v vectors) { r.gate(v.w, v.x) }),
		"addSignedSquare":        none(func(r routines, v vectors) { r.addSignedSquare(v.w, v.x, 0.5) }),
		"addComplexProduct":      none(func(r routines, v vectors) { r.addComplexProduct(even(v.w), v.x, v.y, 1) }),
		"addConjugateProduct":    none(func(r routines, v vectors) { r.addComplexProduct(even(v.w), v.x, v.y, -1) }),
		"addComplexSignedSquare": none(func(r routines, v vectors) { r.addComplexSignedSquare(even(v.w), v.x, 2) }),
		"negateRoot":             none(func(r routines, v vectors) { r.negateRoot(positive(v.w), 0.25) }),
		"gelu":                   none(func(r routines, v vectors) { r.gelu(v.w) }),
		"lstmCell":               none(func(r routines, v vectors) { r.lstmCell(v.w, v.x, v.gates, v.y) }),
		"lstmCellSaturated":      none(func(r routines, v vectors) { portable.scale(v.gates, 100); r.lstmCell(v.w, v.x, v.gates, v.y) }),
		"lstmCellGradient":       none(func(r routines, v vectors) { r.lstmCellGradient(v.gates, v.w, v.x, v.y, v.z) }),
		"adagrad":                none(func(r routines, v vectors) { r.adagrad(v.w, positive(v.x), v.y, 0.01, 0.1) }),
		"adam":                   none(func(r routines, v vectors) { r.adam(v.w, v.x, positive(v.y), v.z, 0.01, 0.1, 0.2, 0.3) }),
		"pairBF16":               none(func(r routines, v vectors) { r.pairBF16(v.w, v.x, v.y) }),
		"pairDot":                func(r routines, v vectors) float32 { return r.pairDot(v.w, v.x) },
		"pairL1":                 func(r routines, v vectors) float32 { return r.pairL1(v.w, v.x) },
		"pairSquaredL2":          func(r routines, v vectors) float32 { return r.pairSquaredL2(v.w, v.x) },
		"sum":                    func(r routines, v vectors) float32 { return r.sum(v.w) },
		"highest":                func(r routines, v vectors) float32 { portable.scale(positive(v.w), -1); return r.highest(v.w) },
		"sumExp":                 func(r routines, v vectors) float32 { return r.sumExp(v.w, portable.highest(v.w)) },
		"exponentiate":           func(r routines, v vectors) float32 { return r.exponentiate(v.w, portable.highest(v.w)) },
		"sigmoid":                func(r routines, v vectors) float32 { portable.scale(v.w, 8); return r.sigmoid(v.w) },
		"countFrom": func(r routines, v vectors) float32 {
			for i := range v.w {
				v.w[i] = float32(math.Round(float64(v.w[i])))
			}
			above, equal := r.countFrom(v.w, 0)
			return float32(above + 200*equal)
		},
	}
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for name, run := range cases {
			for _, n := range []int{0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 128, 163} {
				// The floats round each vector are compared too, so a write past its end shows.
				const guard = 20
				got, shift := random(rng, 8*(n+2*guard)), rng.IntN(4)
				want := slices.Clone(got)
				cut := func(all []float32) vectors {
					at := func(i, size int) []float32 { return all[i*(n+2*guard)+guard+shift:][:size] }
					return vectors{at(0, n), at(1, n), at(2, n), at(3, n), at(4, 4*n)}
				}
				if g, w := run(active, cut(got)), run(portable, cut(want)); !near(g, w, 1e-5) {
					t.Errorf("%s of %d returns %v, want %v", name, n, g, w)
				}
				for i := range got {
					if !near(got[i], want[i], 2e-5) {
						t.Fatalf("%s of %d: float %d is %v, want %v", name, n, i, got[i], want[i])
					}
				}
			}
		}
	})
}

func TestWidenReadsSignedBytes(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 15, 16, 17, 48, 263} {
			x, dst := make([]byte, n+1)[1:], make([]float32, n+2)
			for i := range x {
				x[i] = byte(37*i + 5)
			}
			Widen(dst[1:][:n], x, 0.5)
			for i, b := range x {
				if dst[1+i] != float32(int8(b))/2 || dst[0] != 0 || dst[n+1] != 0 {
					t.Fatalf("%d bytes give %v", n, dst)
				}
			}
		}
	})
}

func TestExponentiateOverItsWholeRange(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for x := float32(-80); x <= 0; x += 0.37 {
			if got, want := Exponentiate([]float32{x}, 0), math.Exp(float64(x)); math.Abs(float64(got)/want-1) > 5e-7 {
				t.Errorf("exp(%v) = %v, want %v", x, got, want)
			}
		}
		masked := []float32{float32(math.Inf(-1))}
		if got := Exponentiate(slices.Clone(masked), 0); got != 0 {
			t.Errorf("exp(-Inf) = %v", got)
		}
		if loss := Sigmoid(masked); loss != 0 || masked[0] != 0 {
			t.Errorf("sigmoid(-Inf) = %v with loss %v", masked[0], loss)
		}
		nan := float32(math.NaN())
		if a, b := Exponentiate([]float32{nan}, 0), Sigmoid([]float32{nan}); a == a || b == b {
			t.Errorf("NaN became %v and %v", a, b)
		}
	})
}

func TestGELUOverItsWholeRange(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for x := float32(-30); x <= 30; x += 0.013 {
			got, want := []float32{x}, float64(x)*(1+math.Erf(float64(x)/math.Sqrt2))/2
			if GELU(got); math.Abs(float64(got[0])-want) > 1e-6 {
				t.Errorf("GELU(%v) = %v, want %v", x, got[0], want)
			}
		}
	})
}
