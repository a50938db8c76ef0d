package pretrained

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// config is config.json.
type config struct {
	Type         string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Dim          int     `json:"hidden_size"`
	Wide         int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Activation   string  `json:"hidden_act"`
	Epsilon      float64 `json:"layer_norm_eps"`
	Padding      int32   `json:"pad_token_id"`
	PositionKind string  `json:"position_embedding_type"`
	IsDecoder    bool    `json:"is_decoder"`

	// DistilBERT's names for the same.
	DistilDim        int    `json:"dim"`
	DistilWide       int    `json:"hidden_dim"`
	DistilHeads      int    `json:"n_heads"`
	DistilLayers     int    `json:"n_layers"`
	DistilActivation string `json:"activation"`

	layout layout
}

func readConfig(ctx context.Context, from source) (c config, err error) {
	c = config{Segments: 2, Epsilon: 1e-12, Padding: 1, PositionKind: "absolute"}
	if err := readJSON(ctx, from, "config.json", &c); err != nil {
		return c, err
	}
	c.Dim, c.Wide = cmp.Or(c.Dim, c.DistilDim), cmp.Or(c.Wide, c.DistilWide)
	c.Heads, c.Layers = cmp.Or(c.Heads, c.DistilHeads), cmp.Or(c.Layers, c.DistilLayers)
	c.Activation = cmp.Or(c.Activation, c.DistilActivation, "gelu")
	c.layout, err = layoutOf(c.Type)
	if err = cmp.Or(err, c.check()); err != nil {
		return c, fmt.Errorf("config.json: %w", err)
	}
	return c, nil
}

func (c config) check() error {
	switch {
	case c.Activation != "gelu":
		return fmt.Errorf("the activation %q is not supported, only gelu", c.Activation)
	case c.PositionKind != "absolute":
		return fmt.Errorf("the position_embedding_type %q is not supported, only absolute", c.PositionKind)
	case c.IsDecoder:
		return errors.New("is_decoder is not supported")
	case min(c.Vocabulary, c.Positions, c.Dim, c.Wide, c.Heads, c.Layers) <= 0, c.layout.hasSegments && c.Segments <= 0:
		return errors.New("a size is missing or not positive")
	case c.Dim%c.Heads != 0:
		return fmt.Errorf("%d heads do not divide the hidden size %d", c.Heads, c.Dim)
	case c.Epsilon < 0, c.layout.afterPadding && c.Padding < 0:
		return errors.New("layer_norm_eps or pad_token_id is negative")
	}
	return nil
}

// network takes the weights that the configuration calls for.
func (c config) network(w *weights) (*nn.Transformer, error) {
	var factors []float32
	affine := func(outputs, inputs int, fused ...string) nn.Affine {
		var bias []float32
		factors = factors[:0]
		for _, name := range fused {
			factors = append(factors, w.floats(name+".weight", outputs, inputs)...)
			bias = append(bias, w.floats(name+".bias", outputs)...)
		}
		if w.err != nil {
			return nn.Affine{}
		}
		return nn.NewAffine(kernel.MatrixOf(factors, inputs), bias)
	}
	norm := func(name string) nn.LayerNorm {
		return nn.LayerNorm{Gain: w.floats(name+".weight", c.Dim), Bias: w.floats(name+".bias", c.Dim), Epsilon: c.Epsilon}
	}
	names := c.layout
	t := &nn.Transformer{
		Words:        w.matrix("embeddings.word_embeddings.weight", c.Vocabulary, c.Dim),
		Positions:    w.matrix("embeddings.position_embeddings.weight", c.Positions, c.Dim),
		Norm:         norm("embeddings.LayerNorm"),
		Heads:        c.Heads,
		AfterPadding: names.afterPadding,
		Padding:      c.Padding,
	}
	for i := 0; i < c.Layers && w.err == nil; i++ {
		layer := fmt.Sprintf("%s.%d.", names.layers, i)
		t.Layers = append(t.Layers, nn.TransformerLayer{
			Project:       affine(c.Dim, c.Dim, layer+names.query, layer+names.key, layer+names.value),
			Merge:         affine(c.Dim, c.Dim, layer+names.merge),
			AttentionNorm: norm(layer + names.attentionNorm),
			Widen:         affine(c.Wide, c.Dim, layer+names.widen),
			Narrow:        affine(c.Dim, c.Wide, layer+names.narrow),
			OutputNorm:    norm(layer + names.outputNorm),
		})
	}
	if names.hasSegments {
		if segments := w.matrix("embeddings.token_type_embeddings.weight", c.Segments, c.Dim); w.err == nil {
			t.Segment = segments.Row(0)
		}
	}
	if names.hasDistanceBias {
		if buckets := w.matrix("encoder.relative_attention_bias.weight", distanceBuckets, c.Heads); w.err == nil {
			t.DistanceBias = distanceBias(buckets, c.Positions)
		}
	}
	return t, w.err
}

// distanceBuckets is half for the tokens behind, and half for those ahead.
const distanceBuckets = 32

// distanceBias spells out MPNet's bias for every distance up to furthest. Distances below 8 have a bucket each, and
// from there the buckets widen by √2.
func distanceBias(buckets kernel.Matrix, furthest int) kernel.Matrix {
	bias := kernel.NewMatrix(buckets.Cols, 2*furthest+1)
	for ahead := -furthest; ahead <= furthest; ahead++ {
		bucket := max(ahead, -ahead)
		if bucket >= 8 {
			bucket = min(bits.Len(uint(bucket*bucket))+1, distanceBuckets/2-1)
		}
		if ahead > 0 {
			bucket += distanceBuckets / 2
		}
		for head, value := range buckets.Row(bucket) {
			bias.Row(head)[furthest+ahead] = value
		}
	}
	return bias
}
