package nn

import (
	"context"
	"math"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Transformer is a trained encoder of BERT's kind, for inference only. Its weights are only read, so they can serve
// many threads.
type Transformer struct {
	Words, Positions kernel.Matrix
	Segment          []float32 // added to every token, unless nil
	Norm             LayerNorm
	Layers           []TransformerLayer
	Heads            int

	// AfterPadding counts positions as RoBERTa does: the token Padding stands at position Padding, and the others
	// follow from there.
	AfterPadding bool
	Padding      int32

	// DistanceBias, unless empty, is added to the scores of attention. It has a row for each head, and its middle
	// column is for a token and itself.
	DistanceBias kernel.Matrix
}

// TransformerLayer is attention and then a feed-forward network, each added to its input and normalised.
type TransformerLayer struct {
	Project, Merge Affine // Project gives queries, keys and values side by side
	AttentionNorm  LayerNorm
	Widen, Narrow  Affine
	OutputNorm     LayerNorm
}

// Affine is a product and a bias whose weights never change, and so are packed once.
type Affine struct {
	weights kernel.Packed
	bias    []float32
}

// NewAffine takes a row of weights and a bias for each output. It keeps bias, and copies weights.
func NewAffine(weights kernel.Matrix, bias []float32) Affine {
	a := Affine{bias: bias}
	a.weights.SetTransposed(new(kernel.Worker), weights, kernel.Fast)
	return a
}

// LayerNorm gives a vector mean 0 and variance 1, then scales and shifts each number.
type LayerNorm struct {
	Gain, Bias []float32
	Epsilon    float64
}

// TransformerScratch is one thread's memory for [Transformer.Forward].
type TransformerScratch struct{ tokens, projected, scores, wide, change kernel.Matrix }

// Dim is the length of a token's vector.
func (t *Transformer) Dim() int { return t.Words.Cols }

// MaxTokens is the length of the longest sequence that has positions.
func (t *Transformer) MaxTokens() int { return t.Positions.Rows - t.firstPosition() }

func (t *Transformer) firstPosition() int {
	if t.AfterPadding {
		return int(t.Padding) + 1
	}
	return 0
}

// Forward returns a row for each token, one sequence after another with no padding, valid until s is used again. It
// runs on the calling thread. A sequence's rows do not depend on the other sequences.
func (t *Transformer) Forward(ctx context.Context, worker *kernel.Worker, s *TransformerScratch, sequences [][]int32) (kernel.Matrix, error) {
	t.embed(&s.tokens, sequences)
	for _, layer := range t.Layers {
		if err := ctx.Err(); err != nil {
			return kernel.Matrix{}, err
		}
		layer.Project.apply(worker, &s.projected, s.tokens)
		first := 0
		for _, sequence := range sequences {
			t.attend(worker, &s.scores, s.projected.Slice(first, first+len(sequence)))
			first += len(sequence)
		}
		layer.Merge.apply(worker, &s.change, s.projected.Columns(0, t.Dim()))
		layer.AttentionNorm.update(s.tokens, s.change)

		layer.Widen.apply(worker, &s.wide, s.tokens)
		for i := range s.wide.Rows {
			kernel.GELU(s.wide.Row(i))
		}
		layer.Narrow.apply(worker, &s.change, s.wide)
		layer.OutputNorm.update(s.tokens, s.change)
	}
	return s.tokens, nil
}

func (t *Transformer) embed(dst *kernel.Matrix, sequences [][]int32) {
	rows := 0
	for _, sequence := range sequences {
		rows += len(sequence)
	}
	dst.Resize(rows, t.Dim())
	sum := make([]float32, t.Dim())
	row := 0
	for _, sequence := range sequences {
		next := t.firstPosition()
		for _, id := range sequence {
			position := int(t.Padding)
			if !t.AfterPadding || id != t.Padding {
				position = next
				next++
			}
			copy(sum, t.Words.Row(int(id)))
			if t.Segment != nil {
				kernel.AddScaled(sum, t.Segment, 1)
			}
			kernel.AddScaled(sum, t.Positions.Row(position), 1)
			t.Norm.apply(dst.Row(row), sum)
			row++
		}
	}
}

// attend replaces the queries of one sequence by the values that they attend to.
func (t *Transformer) attend(worker *kernel.Worker, scores *kernel.Matrix, projected kernel.Matrix) {
	dim, width := t.Dim(), t.Dim()/t.Heads
	for i := range projected.Rows {
		kernel.Scale(projected.Row(i)[:dim], float32(1/math.Sqrt(float64(width))))
	}
	scores.Resize(projected.Rows, projected.Rows)
	for head := range t.Heads {
		part := func(i int) kernel.Matrix { return projected.Columns(i*dim+head*width, i*dim+(head+1)*width) }
		queries, keys, values := part(0), part(1), part(2)
		worker.Compare(*scores, queries, keys, kernel.Dot, kernel.Exact)
		for i := range scores.Rows {
			row := scores.Row(i)
			if t.DistanceBias.Rows > 0 {
				kernel.AddScaled(row, t.DistanceBias.Row(head)[t.DistanceBias.Cols/2-i:], 1)
			}
			kernel.Scale(row, 1/kernel.Exponentiate(row, kernel.Max(row)))
		}
		worker.Multiply(queries, *scores, values, kernel.Exact)
	}
}

func (a *Affine) apply(worker *kernel.Worker, dst *kernel.Matrix, x kernel.Matrix) {
	dst.Resize(x.Rows, len(a.bias))
	worker.MultiplyPacked(*dst, x, &a.weights)
	for i := range dst.Rows {
		kernel.AddScaled(dst.Row(i), a.bias, 1)
	}
}

// update sets each row of x to the norm of its sum with that of change, which it spoils.
func (n LayerNorm) update(x, change kernel.Matrix) {
	for i := range x.Rows {
		kernel.AddScaled(change.Row(i), x.Row(i), 1)
		n.apply(x.Row(i), change.Row(i))
	}
}

// apply spoils x.
func (n LayerNorm) apply(dst, x []float32) {
	kernel.Shift(x, -kernel.Sum(x)/float32(len(x)))
	variance := float64(kernel.Dot.Score(x, x)) / float64(len(x))
	kernel.Scale(x, float32(1/math.Sqrt(variance+n.Epsilon)))
	copy(dst, n.Bias)
	kernel.AddProduct(dst, x, n.Gain)
}
