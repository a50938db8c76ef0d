package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Change is how a trainer's data differs from what an earlier model learned.
type Change struct {
	From   *embed.Model
	Epochs int     // that it was trained for
	Places []int32 // each of its entities' number now; relations keep theirs

	Added, Retracted *graph.Graph
	Triples          []graph.Fact // those of the text that are new
	Ruled            []int32      // the relations of new rules
}

// Adjust takes the place of Run. It starts from the earlier weights, and goes several times over what changed, each
// time among other facts so as not to forget them.
func (t *Trainer) Adjust(ctx context.Context, c Change) (*embed.Model, error) {
	t.begin(t.data.Learn, t.data.Stages[0])
	fresh := t.freshEdges(c)
	t.inherit(c, fresh)
	focus, others := t.divide(t.groups, t.facts, c, fresh)
	size := len(focus)
	rng := t.random(orderStream, -1)
	if size+len(c.Triples) > 0 && t.Optimizer != Adam { // Adam soon forgets its past anyway
		t.prime(c, fresh, rng)
	}
	if t.text != nil {
		size = max(size, t.focusText(c, fresh, rng))
	}
	rounds := t.rounds(c, fresh, size)
	t.average.CopyFrom(t.current)
	for round := range rounds {
		groups := slices.Concat(focus, drawGroups(others, t.roundSize(size)-len(focus), rng))
		rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		for batch := range slices.Chunk(groups, t.Batch) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.Steps, t.Queries = t.Steps+1, t.Queries+int64(len(batch))
			t.step(batch, t.Steps)
		}
		if t.addToAverage(); !t.average.Finite() {
			return nil, t.diverged("the weights overflowed")
		}
		if t.Observe != nil {
			if err := t.Observe(Progress{Epochs: float64(round + 1), Planned: float64(rounds)}); err != nil {
				return nil, err
			}
		}
	}
	return t.average, nil
}

// freshEdges is the new facts and triples, numbered as in the universal graph.
func (t *Trainer) freshEdges(c Change) *graph.Graph { return c.Added.With(t.afterRelations(c.Triples)) }

// keptEdges is how many of an entity's edges the earlier model learned.
func (t *Trainer) keptEdges(entity int32, fresh *graph.Graph) int {
	return t.universe.Degree(entity) - fresh.Degree(entity)
}

// inherit copies the earlier weights. An entity keeps the share of its vector that it keeps of its facts.
func (t *Trainer) inherit(c Change, fresh *graph.Graph) {
	for was, entity := range c.Places {
		kept, lost := t.keptEdges(entity, fresh), c.Retracted.Degree(entity)
		if kept == 0 && lost > 0 {
			continue
		}
		row := t.current.Entities.Row(int(entity))
		if copy(row, c.From.Entities.Row(was)); lost > 0 {
			kernel.Scale(row, float32(kept)/float32(kept+lost))
		}
	}
	for i, table := range c.From.Tables()[1:] {
		copy(t.current.Tables()[1+i].Data, table.Data)
	}
}

// divide sets apart the groups that the change bears on.
func (t *Trainer) divide(groups []group, edges *graph.Graph, c Change, fresh *graph.Graph) (focus, others []group) {
	for _, g := range groups {
		const much = 4 // an entity with one edge in so many changed is learned again as a whole
		changed := fresh.Degree(g.Entity) + c.Retracted.Degree(g.Entity)
		isFresh := func(answer int32) bool { return fresh.Has(graph.Edge{Query: g.Query, Answer: answer}) }
		if much*changed >= t.universe.Degree(g.Entity) || len(c.Retracted.Answers(g.Query)) > 0 ||
			slices.Contains(c.Ruled, graph.RelationOf(g.Link)) || changed > 0 && slices.ContainsFunc(edges.Targets[g.start:][:g.count], isFresh) {
			focus = append(focus, g)
		} else {
			others = append(others, g)
		}
	}
	return focus, others
}

// focusText makes a share of the draws from the text fall on what changed. It gives the number of groups of facts
// that go with one draw of each of those.
func (t *Trainer) focusText(c Change, fresh *graph.Graph, rng *rand.Rand) int {
	all := t.text.groups
	focus, others := t.divide(all, t.universe, c, fresh)
	if len(focus) == 0 {
		return 0
	}
	size := int(math.Ceil(float64(len(focus)) / textRatio(len(all), len(t.groups))))
	if len(focus) < len(others) {
		share := float64(size) / float64(t.roundSize(size))
		wanted := int(math.Ceil(share * float64(len(all))))
		t.text.groups = slices.Concat(drawGroups(focus, wanted, rng), drawGroups(others, len(all)-wanted, rng))
	}
	return size
}

// drawGroups takes so many groups, each as often as any other, give or take one.
func drawGroups(from []group, count int, rng *rand.Rand) (drawn []group) {
	for i := 0; len(from) > 0 && i < count; i++ {
		at := i % len(from)
		other := at + rng.IntN(len(from)-at)
		from[at], from[other] = from[other], from[at]
		drawn = append(drawn, from[at])
	}
	return drawn
}

// roundSize is the groups in a round of which so many changed. With fewer others, the new facts crowd out the old.
func (t *Trainer) roundSize(changed int) int { return max(4*changed, t.Batch) }

// rounds keeps the work in proportion to the change, unless that is so small that many rounds cost little.
func (t *Trainer) rounds(c Change, fresh *graph.Graph, size int) int {
	if size == 0 {
		return 0
	}
	const fewest, most, leastShare, ruledShare = 4, 30, 0.05, 0.2
	share := max(float64(fresh.Len()+c.Retracted.Len())/float64(t.universe.Len()), leastShare)
	if len(c.Ruled) > 0 {
		share = max(share, ruledShare)
	}
	affordable := share * float64(c.Epochs*len(t.groups))
	return min(max(int(affordable)/t.roundSize(size), fewest), most)
}

// prime stands in for Adagrad's sums of squares, which are not saved and without which the first steps would wreck
// the weights. It measures the gradients in a few steps that move nothing, and gives each row the share of a whole
// run's that its old facts would have brought. So a new row learns at the full rate, and a hub hardly moves.
func (t *Trainer) prime(c Change, fresh *graph.Graph, rng *rand.Rand) {
	const steps = 4
	const earlier = 4 // how much larger the squares were over the run than they are at its end
	settings, groups := t.Settings, drawGroups(slices.Clone(t.groups), steps*t.Batch, rng)
	t.Rate, t.EncoderRate = 0, 0
	for batch := range slices.Chunk(groups, t.Batch) {
		t.Steps++
		t.step(batch, t.Steps)
	}
	t.Settings = settings
	times := earlier * float64(c.Epochs*len(t.groups)) / float64(len(groups))

	entityCounts, linkCounts := make([]float64, t.entities.weights.Rows), make([]float64, t.links.weights.Rows)
	for entity := range entityCounts {
		entityCounts[entity] = float64(t.keptEdges(int32(entity), fresh))
	}
	for q, answers := range t.facts.Queries() {
		linkCounts[q.Link] += float64(len(answers) - len(c.Added.Answers(q)))
	}
	t.entities.spreadSquares(entityCounts, times)
	t.links.spreadSquares(linkCounts, times)
	for _, table := range t.tables()[2:][:len(c.From.Encoder)] {
		counts := table.meanSquares()
		floor := sum(counts) / float64(len(counts)) // for the rows that these few steps missed
		for row := range counts {
			counts[row] += floor
		}
		table.spreadSquares(counts, times)
	}
}

// spreadSquares multiplies the sums of squares, and shares them out among the rows by some counts.
func (t *table) spreadSquares(counts []float64, times float64) {
	each := times * sum(t.meanSquares()) / max(sum(counts), math.SmallestNonzeroFloat32)
	for row, count := range counts {
		kernel.Fill(t.squares.Row(row), float32(each*count))
	}
}

func (t *table) meanSquares() []float64 {
	means := make([]float64, t.squares.Rows)
	for row := range means {
		means[row] = sum(t.squares.Row(row)) / float64(t.squares.Cols)
	}
	return means
}

func sum[T int | float32 | float64](values []T) (total float64) {
	for _, value := range values {
		total += float64(value)
	}
	return total
}
