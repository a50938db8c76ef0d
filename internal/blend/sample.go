package blend

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/rank"
)

// thin keeps count of the items that each visits, favouring those of larger size, and says how many items each
// stands for. This is priority sampling (Duffield, Lund and Thorup), which keeps all where there are no more.
func thin[T any](count int, rng *rand.Rand, each func(visit func(item T, size float64))) (items []T, weights []float64) {
	type sized struct {
		item T
		size float64
	}
	top := rank.NewTop[sized](count+1, 0)
	each(func(item T, size float64) { top.Add(sized{item, size}, float32(size/(1-rng.Float64()))) })
	kept, threshold := top.Best(), 0.0
	if len(kept) > count {
		kept, threshold = kept[:count], float64(kept[count].Score)
	}
	for _, k := range kept {
		items, weights = append(items, k.Item.item), append(weights, max(1, threshold/k.Item.size))
	}
	return items, weights
}
