package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestSketchesBoundDotProducts(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, floats := range []int{1, 16, 50, 128, 200} {
			const rows = 9
			table, size := MatrixOf(random(rng, rows*floats), floats), SketchBytes(floats)
			clear(table.Row(0))
			Scale(table.Row(1), 20)
			sketches := make([]byte, 1+rows*size)[1:]
			for i := range rows {
				Sketch(sketches[i*size:], table.Row(i))
			}
			x, got, want := random(rng, floats), make([]float32, rows+1), make([]float32, rows)
			probe := NewProbe(x)
			doubt := probe.Dots(got[:rows], sketches)
			if step := sketchDotsPortably(want, probe.padded, sketches); !near(doubt, 1.01*step*probe.halfSize, 1e-5) || got[rows] != 0 {
				t.Errorf("%d floats: a doubt of %v with a step of %v, and %v past the end", floats, doubt, step, got[rows])
			}
			for i := range rows {
				own := probe.Dots(make([]float32, 1), sketches[i*size:])
				if exact := Dot.Score(x, table.Row(i)); !near(got[i], want[i], 1e-4) || abs(got[i]-exact) > own {
					t.Errorf("%d floats, row %d: %v, want %v, and within %v of %v", floats, i, got[i], want[i], own, exact)
				}
				if !IsSketchOf(sketches[i*size:], table.Row(i)) || IsSketchOf(sketches[i*size:], table.Row((i+1)%rows)) {
					t.Errorf("%d floats: the checksum of row %d does not tell it from the next", floats, i)
				}
			}
		}
	})
}
