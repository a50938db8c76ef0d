package lacuna

import (
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/machine"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/train"
)

// memoryNeeded estimates the peak of one rank, in bytes.
func (r *run) memoryNeeded(s Settings, shape train.Shape) float64 {
	const (
		program, garbage   = 40e6, 1.08
		perFact, perEntity = 32, 40 // two graphs, and the index of the names
		perTriple          = 100
		habitsPerQuery     = 8
	)
	entities, ranks := float64(shape.Entities), r.team().Size()
	held := perFact*float64(shape.Facts) + perTriple*float64(shape.Triples) + perEntity*entities + float64(len(r.names.entities.Text))
	training, finishing := s.Bytes(shape, ranks)
	checking, fitting := r.rankingBytes(s, shape)
	if r.blends() {
		fitting += order.Bytes(shape.Entities, min(r.heldOut.Len(), mostBlendFacts(shape.Entities)))
	}
	habits := habitsPerQuery * float64(shape.Queries+shape.Entities)
	return program + garbage*(held+max(training+checking, finishing+max(habits, fitting)))
}

// rankingBytes is what scores take while the held-out facts are checked, and while the model is fitted on them.
func (r *run) rankingBytes(s Settings, shape train.Shape) (checking, fitting float64) {
	whole := rank.WholeBytes(shape.Entities)
	switch {
	case shape.Entities < rank.LargeGraph || s.Paired() || shape.Triples > 0:
		return whole, whole
	case r.Types != nil || r.Report != "":
		return 0, whole + rank.OutlineBytes(shape.Entities)
	}
	return 0, rank.OutlineBytes(shape.Entities)
}

// memoryLimit is that of the rank which has least.
func (r *run) memoryLimit() float64 {
	neighbours := 1
	if r.Cluster != nil {
		neighbours = r.Cluster.neighbours
	}
	return float64(slices.Min(team.Each(r.team(), machine.Memory(neighbours))))
}

// fitMemory settles those of the given settings that are open and whose defaults would not fit.
func (r *run) fitMemory(given Settings, shape train.Shape) (Settings, error) {
	const fewestFloats = 32
	limit, usual, fitted := r.memoryLimit(), given.WithDefaults(shape, 0), given
	s := usual
	for ; r.memoryNeeded(s, shape) > limit; s = fitted.WithDefaults(shape, 0) {
		switch {
		case given.Optimizer == "" && s.Optimizer != train.RowAdagrad:
			fitted.Optimizer = train.RowAdagrad
		case given.Dim == 0 && s.Floats() >= 2*fewestFloats:
			fitted.Dim = s.Dim / 2
		default:
			return given, r.checkMemory(s, shape)
		}
	}
	if s != usual {
		r.notef("the usual settings need %s of memory, and there is %s, so training uses --dim %d --optimizer %s",
			bytesText(r.memoryNeeded(usual, shape)), bytesText(limit), s.Dim, s.Optimizer)
	} else if need := r.memoryNeeded(s, shape); need > 1e9 {
		r.notef("training needs about %s of memory%s", bytesText(need), r.perRank())
	}
	return fitted, nil
}

func (r *run) checkMemory(s Settings, shape train.Shape) error {
	need, limit := r.memoryNeeded(s, shape), r.memoryLimit()
	if need <= limit {
		return nil
	}
	return fmt.Errorf("training with --dim %d needs about %s of memory%s, and there is %s; lower --dim or --samples, or use more memory or more machines",
		s.Dim, bytesText(need), r.perRank(), bytesText(limit))
}

func (r *run) perRank() string {
	if r.Cluster == nil {
		return ""
	}
	return " for each rank"
}

func bytesText(bytes float64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", bytes/1e9)
}
