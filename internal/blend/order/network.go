package order

import (
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// The units of the two hidden layers.
const width, narrow = 64, 32

// chunk is how many dossiers go through the network at a time, so that their rows stay in cache.
const chunk = 32

// Weights are the tables of one network after another: two for each layer, and then one with a row for each link,
// which is added to the first layer.
type Weights []kernel.Matrix

const layers = 3

func (w Weights) networks() []Weights { return slices.Collect(slices.Chunk(w, 2*layers+1)) }

// network says what to add to each candidate's log-share. One goroutine uses it at a time.
type network struct {
	dense    [layers]nn.Dense
	input    kernel.Matrix
	dossiers []dossier
	starts   []int // of each among the rows
	outputs  [layers]kernel.Matrix
	bySays   kernel.Matrix
	byLinks  kernel.Matrix
}

func newNetwork() *network {
	return &network{dense: [layers]nn.Dense{{In: Features, Out: width}, {In: width, Out: narrow}, {In: narrow, Out: 1}}}
}

// newWeights start by adding nothing.
func (n *network) newWeights(rng *rand.Rand, links int) (w Weights) {
	for i := range n.dense {
		w = append(w, n.dense[i].NewWeights(rng)...)
	}
	clear(w[2*layers-2].Data)
	return append(w, kernel.NewMatrix(links, width))
}

func (w Weights) clone() Weights {
	c := slices.Clone(w)
	for i := range c {
		c[i].Data = slices.Clone(c[i].Data)
	}
	return c
}

// each visits the rows of each dossier.
func (n *network) each(pool *kernel.Pool, visit func(dossier, first, end int)) {
	pool.For(len(n.starts)-1, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(i, n.starts[i], n.starts[i+1])
		}
	})
}

// says is what the last forward made of each candidate of a dossier.
func (n *network) says(dossier int) []float32 {
	says := make([]float32, n.starts[dossier+1]-n.starts[dossier])
	for k := range says {
		says[k] = n.outputs[layers-1].Row(n.starts[dossier] + k)[0]
	}
	return says
}

func (n *network) forward(pool *kernel.Pool, w Weights, dossiers []dossier) {
	n.dossiers, n.starts = dossiers, append(n.starts[:0], 0)
	for _, d := range dossiers {
		n.starts = append(n.starts, n.starts[len(n.starts)-1]+len(d.candidates))
	}
	n.input.Resize(n.starts[len(dossiers)], w[0].Cols)
	n.each(pool, func(i, first, end int) {
		for row := first; row < end; row++ {
			copy(n.input.Row(row), dossiers[i].row(row-first))
		}
	})
	x := n.input
	for layer := range n.dense {
		x = n.dense[layer].Forward(pool, w[2*layer:][:2], x)
		if n.outputs[layer] = x; layer == layers-1 {
			break
		}
		n.each(pool, func(i, first, end int) {
			for row := first; row < end; row++ {
				if layer == 0 {
					kernel.AddScaled(x.Row(row), w[2*layers].Row(int(dossiers[i].Link)), 1)
				}
				kernel.Gate(x.Row(row), x.Row(row))
			}
		})
	}
}

// backward takes bySays back to the weights.
func (n *network) backward(pool *kernel.Pool, w Weights) Weights {
	gradients, by := make(Weights, len(w)), n.bySays
	for layer := layers - 1; layer >= 0; layer-- {
		if layer < layers-1 {
			n.each(pool, func(_, first, end int) {
				for row := first; row < end; row++ {
					kernel.Gate(by.Row(row), n.outputs[layer].Row(row))
				}
			})
		}
		if layer == 0 {
			gradients[2*layers] = n.linkGradients(w[2*layers].Rows, by)
		}
		var byWeights []kernel.Matrix
		by, byWeights = n.dense[layer].Backward(pool, w[2*layer:][:2], by)
		copy(gradients[2*layer:], byWeights)
	}
	return gradients
}

func (n *network) linkGradients(links int, byHidden kernel.Matrix) kernel.Matrix {
	if n.byLinks.Rows == 0 {
		n.byLinks = kernel.NewMatrix(links, byHidden.Cols)
	}
	clear(n.byLinks.Data)
	for i, d := range n.dossiers {
		for row := n.starts[i]; row < n.starts[i+1]; row++ {
			kernel.AddScaled(n.byLinks.Row(int(d.Link)), byHidden.Row(row), 1)
		}
	}
	return n.byLinks
}
