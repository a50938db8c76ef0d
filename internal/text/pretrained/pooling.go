package pretrained

import (
	"math"

	"github.com/lacuna/lacuna/internal/kernel"
)

// pooling makes one vector of a text's tokens.
type pooling int

// In the order in which sentence-transformers joins them.
const (
	firstPooling pooling = iota
	maxPooling
	meanPooling
	rootPooling // the sum over the root of the length
	weightedPooling
	lastPooling
)

type poolingName struct{ mode, flag string }

var poolingNames = [...]poolingName{
	firstPooling:    {"cls", "pooling_mode_cls_token"},
	maxPooling:      {"max", "pooling_mode_max_tokens"},
	meanPooling:     {"mean", "pooling_mode_mean_tokens"},
	rootPooling:     {"mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"},
	weightedPooling: {"weightedmean", "pooling_mode_weightedmean_tokens"},
	lastPooling:     {"lasttoken", "pooling_mode_lasttoken"},
}

// summarise writes a text's vector into dst, which must be zero.
func (r *recipe) summarise(dst []float32, tokens kernel.Matrix) {
	for i, p := range r.poolings {
		p.apply(dst[i*tokens.Cols:][:tokens.Cols], tokens)
	}
	if r.normalise {
		kernel.Scale(dst, float32(1/max(math.Sqrt(float64(kernel.Dot.Score(dst, dst))), 1e-12)))
	}
}

func (p pooling) apply(dst []float32, tokens kernel.Matrix) {
	n := float64(tokens.Rows)
	weighted := func(weight func(position float64) float64) {
		for i := range tokens.Rows {
			kernel.AddScaled(dst, tokens.Row(i), float32(weight(float64(i+1))))
		}
	}
	switch p {
	case firstPooling:
		copy(dst, tokens.Row(0))
	case lastPooling:
		copy(dst, tokens.Row(tokens.Rows-1))
	case meanPooling:
		weighted(func(float64) float64 { return 1 / n })
	case rootPooling:
		weighted(func(float64) float64 { return 1 / math.Sqrt(n) })
	case weightedPooling:
		weighted(func(position float64) float64 { return position / (n * (n + 1) / 2) })
	case maxPooling:
		copy(dst, tokens.Row(0))
		for i := range tokens.Rows {
			for j, value := range tokens.Row(i) {
				dst[j] = max(dst[j], value)
			}
		}
	}
}
