package tagger

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
)

// dropout zeroes a share of a matrix and scales up the rest. A row's mask is a stretch of one long random one.
type dropout struct {
	mask   []float32
	starts []int
	result kernel.Matrix
}

const maskLength = 1 << 14

func newDropout(rng *rand.Rand, share float32) dropout {
	mask := make([]float32, maskLength)
	for i := range mask {
		if rng.Float32() >= share {
			mask[i] = 1 / (1 - share)
		}
	}
	return dropout{mask: mask}
}

// draw chooses the masks for a step, which serve for the values and then for their gradients.
func (d *dropout) draw(rng *rand.Rand, rows int) {
	d.starts = d.starts[:0]
	for range rows {
		d.starts = append(d.starts, rng.IntN(maskLength*3/4))
	}
}

// apply gives scratch that is good until the next call.
func (d *dropout) apply(x kernel.Matrix) kernel.Matrix {
	d.result.Resize(x.Rows, x.Cols)
	for i, start := range d.starts {
		clear(d.result.Row(i))
		kernel.AddProduct(d.result.Row(i), x.Row(i), d.mask[start:])
	}
	return d.result
}
