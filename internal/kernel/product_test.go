package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// gapped is a random matrix with spare floats after each row but the last.
func gapped(rng *rand.Rand, rows, cols int) Matrix {
	stride := cols + rng.IntN(5)
	return Matrix{random(rng, (rows-1)*stride+cols), rows, cols, stride}
}

func slowScore(m Metric, x, y []float32) float64 {
	var dot, l1, l2 float64
	for k := range x {
		a, b := float64(x[k]), float64(y[k])
		dot, l1, l2 = dot+a*b, l1+math.Abs(a-b), l2+(a-b)*(a-b)
	}
	return []float64{Dot: dot, L1: -l1, L2: -math.Sqrt(l2)}[m]
}

// roundBF16 makes every number of m one that a Fast product takes exactly.
func roundBF16(m Matrix) Matrix {
	for i, v := range m.Data {
		m.Data[i] = joinBF16(0, v)
	}
	return m
}

var shapes = [][3]int{{1, 1, 1}, {1, 70, 33}, {5, 3, 2}, {12, 32, 16}, {13, 33, 7}, {25, 300, 19}, {101, 17, 258}, {7, 41, 531}, {530, 9, 5}}

func eachProduct(t *testing.T, test func(t *testing.T, p *Pool, rng *rand.Rand, m Metric, precision Precision, x, y Matrix)) {
	eachSet(t, func(t *testing.T) {
		p, rng := NewPool(0), rand.New(rand.NewPCG(2, 2))
		defer p.Close()
		for _, s := range shapes {
			for _, m := range []Metric{Dot, L1, L2} {
				test(t, p, rng, m, Exact, gapped(rng, s[0], s[2]), gapped(rng, s[1], s[2]))
			}
			test(t, p, rng, Dot, Fast, roundBF16(gapped(rng, s[0], s[2])), roundBF16(gapped(rng, s[1], s[2])))
		}
	})
}

func TestCompareMatchesLoops(t *testing.T) {
	eachProduct(t, func(t *testing.T, p *Pool, rng *rand.Rand, m Metric, precision Precision, x, y Matrix) {
		got := gapped(rng, x.Rows, y.Rows)
		want := slices.Clone(got.Data)
		for i := range x.Rows {
			for j := range y.Rows {
				want[i*got.Stride+j] = float32(slowScore(m, x.Row(i), y.Row(j)))
			}
		}
		p.Compare(got, x, y, m, precision)
		for i := range want {
			if !near(got.Data[i], want[i], 1e-4) {
				t.Fatalf("metric %d, %dx%dx%d: float %d is %v, want %v", m, x.Rows, y.Rows, x.Cols, i, got.Data[i], want[i])
			}
		}
		if pair := m.Score(x.Row(0), y.Row(0)); !near(pair, want[0], 1e-4) {
			t.Fatalf("metric %d: one pair scores %v, want %v", m, pair, want[0])
		}
	})
}

func transposed(m Matrix) Matrix {
	flipped := NewMatrix(m.Cols, m.Rows)
	transpose(flipped.Data, flipped.Stride, m)
	return flipped
}

func TestOtherProductsMatchCompare(t *testing.T) {
	var reused Packed
	eachProduct(t, func(t *testing.T, p *Pool, _ *rand.Rand, m Metric, precision Precision, x, y Matrix) {
		products := map[string]func(dst Matrix){
			"Worker.Compare": func(dst Matrix) { p.Worker(0).Compare(dst, x, y, m, precision) },
		}
		if m == Dot {
			products["Pool.Multiply"] = func(dst Matrix) { p.Multiply(dst, x, transposed(y), precision) }
			products["Worker.Multiply"] = func(dst Matrix) { p.Worker(0).Multiply(dst, x, transposed(y), precision) }
			products["Pool.MultiplyColumns"] = func(dst Matrix) { p.MultiplyColumns(dst, transposed(x), transposed(y), precision) }
			products["Packed.Set"] = func(dst Matrix) {
				reused.Set(p.Worker(0), transposed(y), precision)
				p.Worker(0).MultiplyPacked(dst, x, &reused)
			}
			products["Packed.SetTransposed"] = func(dst Matrix) {
				reused.SetTransposed(p.Worker(0), y, precision)
				p.Worker(0).MultiplyPacked(dst, x, &reused)
			}
		}
		want := NewMatrix(x.Rows, y.Rows+3)
		p.Compare(want.Columns(1, 1+y.Rows), x, y, m, precision)
		for name, run := range products {
			got := NewMatrix(want.Rows, want.Cols)
			if run(got.Columns(1, 1+y.Rows)); !slices.Equal(got.Data, want.Data) {
				t.Errorf("%s, metric %d, %dx%dx%d differs", name, m, x.Rows, y.Rows, x.Cols)
			}
		}
	})
}

func TestGradientsMatchOnePairAtATime(t *testing.T) {
	eachProduct(t, func(t *testing.T, p *Pool, rng *rand.Rand, m Metric, precision Precision, x, y Matrix) {
		pulls := roundBF16(gapped(rng, x.Rows, y.Rows))
		dx, dy := gapped(rng, x.Rows, x.Cols), gapped(rng, y.Rows, y.Cols)
		wantX, wantY := NewMatrix(x.Rows, x.Cols), NewMatrix(y.Rows, y.Cols)
		for i := range x.Rows {
			for j := range y.Rows {
				m.AddGradient(wantX.Row(i), x.Row(i), y.Row(j), pulls.Row(i)[j])
				m.AddGradient(wantY.Row(j), y.Row(j), x.Row(i), pulls.Row(i)[j])
			}
		}
		p.Gradients(dx, dy, x, y, pulls, m, precision)
		for _, pair := range [][2]Matrix{{dx, wantX}, {dy, wantY}} {
			for i := range pair[0].Rows {
				if !slices.EqualFunc(pair[0].Row(i), pair[1].Row(i), func(a, b float32) bool { return near(a, b, 2e-4) }) {
					t.Fatalf("metric %d, %dx%dx%d: row %d differs", m, x.Rows, y.Rows, x.Cols, i)
				}
			}
		}
	})
}

// Processors without bfloat16 products still check the pairing, through a tile that does what the instruction does.
func TestPairedOperandsMultiplyRight(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, depth := range []int{1, 2, 7, 40} {
		x, y := roundBF16(gapped(rng, 3, depth)), roundBF16(gapped(rng, depth, 5))
		a, b := byRows(x).paired(&Matrix{}), byColumns(y).paired(&Matrix{})
		var got, want float32
		for k := range a.depth {
			u, v := math.Float32bits(a.at(2, k)), math.Float32bits(b.at(4, k))
			got += math.Float32frombits(u<<16)*math.Float32frombits(v<<16) + math.Float32frombits(u>>16<<16)*math.Float32frombits(v>>16<<16)
		}
		for k := range depth {
			want += x.Row(2)[k] * y.Row(k)[4]
		}
		if !near(got, want, 1e-5) {
			t.Errorf("depth %d: %v, want %v", depth, got, want)
		}
	}
}

func TestEqualVectorsTieWhereverTheyStand(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(4, 4))
		// With a stride of 0, every row is the same.
		x, y := Matrix{random(rng, 301), 14, 301, 0}, Matrix{random(rng, 301), 275, 301, 0}
		for _, m := range []Metric{Dot, L1, L2} {
			one, all := NewMatrix(1, 1), NewMatrix(x.Rows, y.Rows)
			for threads := 1; threads <= 3; threads++ {
				p := NewPool(threads)
				p.Compare(one, x.Slice(0, 1), y.Slice(0, 1), m, Exact)
				p.Compare(all, x, y, m, Exact)
				p.Close()
				if _, equal := CountFrom(all.Data, one.Data[0]); equal != len(all.Data) {
					t.Errorf("metric %d on %d threads: %d of %d tie", m, threads, equal, len(all.Data))
				}
			}
		}
	})
}

func TestPoolCoversEachIndexOnceWithDenormalsFlushed(t *testing.T) {
	p := NewPool(0)
	defer p.Close()
	for n := range 40 {
		visits, tiny := make([]int, n), slices.Repeat([]float32{1e-30}, n)
		p.For(n, func(_, lo, hi int) {
			Scale(tiny[lo:hi], 1e-10)
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Fatalf("visits: %v", visits)
		}
		if active.name != portable.name && Max(tiny) > 0 {
			t.Fatalf("denormals were kept: %v", tiny)
		}
	}
	outside := []float32{1e-30}
	if Scale(outside, 1e-10); outside[0] == 0 {
		t.Error("the caller's thread still flushes denormals")
	}
}

func reportGigaflops(b *testing.B, flopsEach int) {
	b.ReportMetric(float64(flopsEach)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

// BenchmarkPeak runs a tile on operands that never leave the first-level cache, on every processor.
func BenchmarkPeak(b *testing.B) {
	peak := func(name string, run tile, flopsPerTerm int) {
		b.Run(name, func(b *testing.B) {
			const depth, repeats = 128, 1000
			p := NewPool(0)
			defer p.Close()
			p.For(b.N, func(_, lo, hi int) {
				rng := rand.New(rand.NewPCG(5, 5))
				dst, x, y := NewMatrix(active.tileRows, active.tileCols), random(rng, active.tileRows*depth), random(rng, (depth+1)*active.tileCols)
				for range (hi - lo) * repeats {
					run(&dst.Data[0], dst.Stride, &x[0], depth, &y[0], depth, 1, false)
				}
			})
			reportGigaflops(b, repeats*flopsPerTerm*active.tileRows*active.tileCols*depth)
		})
	}
	peak("float32", active.tileDot, 2)
	if HasBF16() {
		peak("bfloat16", active.tileBF16, 4)
	}
}

// BenchmarkProducts times the three products of a training step: queries x candidates x floats.
func BenchmarkProducts(b *testing.B) {
	p, rng := NewPool(0), rand.New(rand.NewPCG(6, 6))
	defer p.Close()
	scratch := func(rows, cols int) (m Matrix) {
		m.Resize(rows, cols)
		copy(m.Data, random(rng, len(m.Data)))
		return m
	}
	for _, s := range [][3]int{{512, 14505, 512}, {1024, 1024, 512}, {1024, 64, 200}} {
		x, y, scores := scratch(s[0], s[2]), NewMatrix(s[1], s[2]), scratch(s[0], s[1])
		dx, dy := scratch(s[0], s[2]), scratch(s[1], s[2])
		copy(y.Data, random(rng, len(y.Data)))
		run := func(name string, product func()) {
			b.Run(fmt.Sprint(name, s), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				reportGigaflops(b, 2*s[0]*s[1]*s[2])
			})
		}
		run("Dot", func() { p.Compare(scores, x, y, Dot, Fast) })
		run("L1", func() { p.Compare(scores, x, y, L1, Fast) })
		run("L2", func() { p.Compare(scores, x, y, L2, Fast) })
		run("ByQueries", func() { p.gradient(dx, x, y, byRows(scores), Dot, Fast) })
		run("ByCandidates", func() { p.gradient(dy, y, x, byColumns(scores), Dot, Fast) })
	}
}
