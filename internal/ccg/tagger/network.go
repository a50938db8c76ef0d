package tagger

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// network is a model while it learns.
type network struct {
	*Model
	pool  *kernel.Pool
	rng   *rand.Rand
	steps int64

	featureRows, partRows, ownRows, biasRow parameter
	lstmWeights                             [4]parameter
	parts                                   [][]int32 // of each category, whose output row is its own plus theirs
	namesWord                               []bool    // for each feature

	layers [2]nn.BiLSTM
	dense  nn.Dense
	noise  [3]dropout // of the input and of each layer

	active                      [][]int32 // the features of each token of the batch
	input, outputRows, byOutput kernel.Matrix
	links                       []float32
}

// parameter is weights with their gradient and Adam's moments.
type parameter struct{ weights, gradient, means, squares kernel.Matrix }

func newParameter(weights kernel.Matrix) parameter {
	zeros := nn.Zeros([]kernel.Matrix{weights, weights, weights})
	return parameter{weights, zeros[0], zeros[1], zeros[2]}
}

func newNetwork(m *Model, size int, pool *kernel.Pool, rng *rand.Rand) *network {
	n := &network{Model: m, pool: pool, rng: rng, dense: nn.Dense{In: 2 * size, Out: m.outputSize()}}
	n.featureRows = newParameter(kernel.NewMatrix(m.features.Len(), size))
	for i := range n.featureRows.weights.Data {
		n.featureRows.weights.Data[i] = 0.05 * float32(rng.NormFloat64())
	}
	for id := range int32(m.features.Len()) {
		kind := m.features.Name(id)[0]
		n.namesWord = append(n.namesWord, kind == wordFeature || kind == lemmaFeature)
	}
	for k := range n.layers {
		n.layers[k] = nn.BiLSTM{In: (k + 1) * size, Hidden: size, Layers: 1}
		for side, weights := range n.layers[k].NewWeights(rng) {
			n.lstmWeights[2*k+side] = newParameter(weights)
		}
	}
	dense := n.dense.NewWeights(rng)
	n.ownRows, n.biasRow, n.outputRows = newParameter(dense[0]), newParameter(dense[1]), nn.Zeros(dense)[0]
	var parts int
	n.parts, parts = categoryParts(m.Categories)
	n.partRows = newParameter(kernel.NewMatrix(parts, 2*size))
	n.noise = [3]dropout{newDropout(rng, 0.3), newDropout(rng, 0.25), newDropout(rng, 0.25)}
	return n
}

func (n *network) layerWeights(k int) []kernel.Matrix {
	return []kernel.Matrix{n.lstmWeights[2*k].weights, n.lstmWeights[2*k+1].weights}
}

func (n *network) denseWeights() []kernel.Matrix {
	copy(n.outputRows.Data, n.ownRows.weights.Data)
	for category, parts := range n.parts {
		for _, part := range parts {
			kernel.AddScaled(n.outputRows.Row(category), n.partRows.weights.Row(int(part)), 1)
		}
	}
	return []kernel.Matrix{n.outputRows, n.biasRow.weights}
}

// embed sums the features of a batch's words, hiding some so that the network learns to do without them.
func (n *network) embed(batch []*sentence) (lengths []int) {
	const unmarked = 0.15 // of converted sentences, so that what only they show is also learned without the mark
	converted, _ := n.features.ID(convertedFeature)
	n.active = n.active[:0]
	for _, s := range batch {
		lengths = append(lengths, len(s.tokens))
		marked := s.converted && n.rng.Float32() > unmarked
		for _, t := range s.tokens {
			features := slices.Clone(t.features)
			if n.rng.Float32() < t.rarity {
				features = slices.DeleteFunc(features, func(id int32) bool { return n.namesWord[id] })
			}
			if marked {
				features = append(features, converted)
			}
			n.active = append(n.active, features)
		}
	}
	n.input.Resize(len(n.active), n.featureRows.weights.Cols)
	for i, features := range n.active {
		clear(n.input.Row(i))
		for _, id := range features {
			kernel.AddScaled(n.input.Row(i), n.featureRows.weights.Row(int(id)), 1)
		}
	}
	return lengths
}

// gradients sets those of a batch's loss, which it returns.
func (n *network) gradients(batch []*sentence) (loss float64) {
	lengths := n.embed(batch)
	for k := range n.noise {
		n.noise[k].draw(n.rng, n.input.Rows)
	}
	input := n.noise[0].apply(n.input)
	first := n.noise[1].apply(n.layers[0].Forward(n.pool, n.layerWeights(0), input, lengths))
	second := n.noise[2].apply(n.layers[1].Forward(n.pool, n.layerWeights(1), first, lengths))
	addRows(second, first)
	addRows(second.Columns(0, input.Cols), input)
	dense := n.denseWeights()
	output := n.dense.Forward(n.pool, dense, second)

	n.byOutput.Resize(output.Rows, output.Cols)
	clear(n.byOutput.Data[:output.Rows*n.byOutput.Stride])
	row := 0
	for _, s := range batch {
		end := row + len(s.tokens)
		loss += n.loss(s, output.Slice(row, end), n.byOutput.Slice(row, end))
		row = end
	}

	bySum, byDense := n.dense.Backward(n.pool, dense, n.byOutput)
	n.ownRows.gradient, n.biasRow.gradient = byDense[0], byDense[1]
	byFirst := n.backward(1, bySum)
	addRows(byFirst, bySum)
	byInput := n.backward(0, byFirst)
	addRows(byInput, bySum)
	byInput = n.noise[0].apply(byInput)
	for category, parts := range n.parts {
		n.partRows.addGradient(parts, byDense[0].Row(category))
	}
	for i, features := range n.active {
		n.featureRows.addGradient(features, byInput.Row(i))
	}
	return loss
}

func (n *network) backward(k int, byOutput kernel.Matrix) (byInput kernel.Matrix) {
	byInput, byWeights := n.layers[k].Backward(n.pool, n.layerWeights(k), n.noise[k+1].apply(byOutput))
	n.lstmWeights[2*k].gradient, n.lstmWeights[2*k+1].gradient = byWeights[0], byWeights[1]
	return byInput
}

func (p *parameter) addGradient(rows []int32, gradient []float32) {
	for _, row := range rows {
		kernel.AddScaled(p.gradient.Row(int(row)), gradient, 1)
	}
}

// loss is the cross-entropy of a sentence's known labels. It adds its gradient to byOutput.
func (n *network) loss(s *sentence, output, byOutput kernel.Matrix) (loss float64) {
	for i, t := range s.tokens {
		own, byOwn := n.split(output.Row(i)), n.split(byOutput.Row(i))
		loss += crossEntropy(byOwn.categories, own.categories, t.category) + crossEntropy(byOwn.tags, own.tags, t.tag)
		if t.head == Unknown {
			continue
		}
		n.links = slices.Grow(n.links[:0], i)[:i]
		n.scoreLinks(n.links, &output)
		loss += crossEntropy(n.links, n.links, t.head)
		for head, byLink := range n.links {
			byOwn.byDistance[distanceKind(i-head)] += byLink
			kernel.AddScaled(byOwn.asDependent, n.split(output.Row(head)).asHead, byLink)
			kernel.AddScaled(n.split(byOutput.Row(head)).asHead, own.asDependent, byLink)
		}
	}
	return loss
}

// crossEntropy sets its gradient by the scores, unless the label is unknown.
func crossEntropy(gradient, scores []float32, label int) float64 {
	const lowest = -30 // below the highest score; less would give numbers so small that products with them are slow
	if label == Unknown {
		return 0
	}
	highest, right := kernel.Max(scores), scores[label]
	for i, score := range scores {
		gradient[i] = max(score-highest, lowest)
	}
	sum := kernel.Exponentiate(gradient, 0)
	kernel.Scale(gradient, 1/sum)
	gradient[label]--
	return math.Log(float64(sum)) + float64(highest-right)
}

func (n *network) denseParameters() []*parameter {
	w := &n.lstmWeights
	return []*parameter{&n.partRows, &n.ownRows, &n.biasRow, &w[0], &w[1], &w[2], &w[3]}
}

// step is one of Adam with weight decay. Of the features' vectors it moves only those in the batch.
func (n *network) step(rate float32) {
	const decay = 0.05
	n.steps++
	keep, rate := 1-decay*rate, kernel.AdamRate(rate, n.steps)
	move := func(p *parameter, row int) {
		kernel.Scale(p.weights.Row(row), keep)
		kernel.Adam(p.weights.Row(row), p.means.Row(row), p.squares.Row(row), p.gradient.Row(row), rate)
		clear(p.gradient.Row(row))
	}
	for _, p := range n.denseParameters() {
		n.pool.For(p.weights.Rows, func(_, lo, hi int) {
			for row := lo; row < hi; row++ {
				move(p, row)
			}
		})
	}
	touched := slices.Concat(n.active...)
	slices.Sort(touched)
	touched = slices.Compact(touched)
	n.pool.For(len(touched), func(_, lo, hi int) {
		for _, row := range touched[lo:hi] {
			move(&n.featureRows, int(row))
		}
	})
}

// export rounds the weights into the model.
func (n *network) export() {
	n.vectors, n.output, n.biases = round(n.featureRows.weights), round(n.denseWeights()[0]), n.biasRow.weights.Data
	for i, p := range n.lstmWeights {
		n.lstms[i] = round(p.weights)
	}
}
