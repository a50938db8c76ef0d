package train

import (
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/graph"
)

// mostSteps is the longest path that can be trained.
const mostSteps = 16

// poseWalks draws walks to go with so many groups of facts. The operators of a walk's links,
// one after another, should lead from its start to its end.
func (s *stepper) poseWalks(groups int, rng *rand.Rand) {
	var room [mostSteps]graph.Link
	for range int(s.Walks*float64(groups) + rng.Float64()) {
		g := s.facts
		if rng.IntN(3) == 0 { // phrases outnumber facts, and most say little: walks over both alone blur the facts
			g = s.universe
		}
		path, end, ok := g.Walk(rng, 2+rng.IntN(s.Paths-1), room[:])
		if !ok {
			continue
		}
		for _, link := range path.Links {
			s.entityTerm.moves = append(s.entityTerm.moves, s.move(link))
		}
		s.poseAnswers(path.Start, []int32{end}, float32(s.PathWeight))
	}
}
