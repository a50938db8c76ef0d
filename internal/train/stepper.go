package train

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/team"
)

// stepper takes gradient steps. Its random numbers follow from the seed and the step's number alone, so a run
// can resume anywhere.
type stepper struct {
	Settings
	form            embed.Form
	pool            *kernel.Pool
	entities, links *table
	rows            int // of the whole table of entities

	team   *team.Team // nil for one process, as is guests
	shard  team.Shard
	guests *guests

	facts       *graph.Graph
	universe    *graph.Graph // the facts and the textual triples
	groups      []group
	shuffledFor int // the epoch whose order the groups are in

	entityTerm, relationTerm *term
	logic                    *logic       // nil without rules
	text                     *phrasing    // nil without a corpus
	closed                   *closedWorld // nil in an open world
	skipGram                 *skipGram    // nil without prose

	// Universal schema alone has these.
	pairs               *embed.Pairs
	pairFacts           []graph.Fact // by row
	pairGroups          []group      // whose Entity is a row, and whose start is among the cells
	cellRows, cellLinks []int32      // the facts, by row
	spared              *graph.Graph
	rowLinks            []uint64
}

// group is a query and some of its answers. They share one row of the product, which is most of the work.
type group struct {
	graph.Query
	start, count uint32 // among the graph's edges
}

// The streams of random numbers.
const (
	initialStream = iota << 56
	orderStream
	stepStream
	entityStream
	linkStream
)

func newStepper(s Settings, on Hardware, entities, relations int) *stepper {
	form, floats := s.Form(), s.Floats()
	st := &stepper{
		Settings: s, form: form, pool: on.Pool, rows: entities, team: on.Team, shard: on.Team.Shard(),
		entities: tableOver(kernel.NewMatrix(on.Team.Shard().Rows(entities), floats), s.Optimizer, on.Pool.Threads()),
	}
	st.links = st.smallTable(kernel.NewMatrix(2*relations, floats))
	st.links.unit = form.Unit
	if on.Team != nil {
		st.guests = newGuests(on.Team, st.entities)
	}
	return st
}

// smallTable is for weights that are too few to save memory on.
func (s *stepper) smallTable(weights kernel.Matrix) *table {
	if s.Optimizer == RowAdagrad {
		return tableOver(weights, Adagrad, s.pool.Threads())
	}
	return tableOver(weights, s.Optimizer, s.pool.Threads())
}

// tables is in the order of [embed.Model.Tables].
func (s *stepper) tables() []*table {
	if s.text == nil {
		return []*table{s.entities, s.links}
	}
	return append([]*table{s.entities, s.links}, s.text.tables...)
}

func (s *stepper) random(stream, number int64) *rand.Rand {
	return rand.New(rand.NewPCG(s.Seed, uint64(stream+number)))
}

// initialise draws small weights. Each row has a stream of its own, so any rank or thread can draw it.
func (s *stepper) initialise() {
	spread, linkSpread := float32(0.002), float32(0.002)
	if s.Lean(s.rows) && s.form.Metric == kernel.Dot { // it has few epochs, and small links would waste some of the first
		linkSpread = 1
	}
	draw := func(row []float32, stream int64, spread float32) {
		source := rand.NewPCG(s.Seed^uint64(stream)*0x9e3779b97f4a7c15, uint64(stream))
		for i := range row {
			row[i] = float32(int32(source.Uint64())) * (spread / (1 << 31))
		}
	}
	s.pool.For(s.shard.Held(s.rows), func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			draw(s.entities.weights.Row(row), entityStream+int64(s.shard.Entity(int32(row))), spread)
		}
	})
	for row := range s.links.weights.Rows {
		if draw(s.links.weights.Row(row), linkStream+int64(row), linkSpread); s.links.unit {
			kernel.ToUnitCircle(s.links.weights.Row(row))
		}
	}
}

// learn sets the facts that steps learn from.
func (s *stepper) learn(facts *graph.Graph) {
	s.facts, s.universe = facts, facts
	if s.pairs != nil {
		s.learnPairs()
		return
	}
	if s.closed != nil {
		s.learnClosed()
		return
	}
	if s.text != nil {
		s.joinText()
	}
	s.regroup()
	entityCounts, linkCounts := make([]int, s.rows), make([]int, s.links.weights.Rows)
	for _, g := range s.groups {
		entityCounts[g.Entity] += int(g.count)
		linkCounts[g.Link] += int(g.count)
	}

	s.entityTerm = &term{left: s.entities, candidates: s.entities, operator: s.form.Operator, metric: s.form.Metric}
	switch s.Loss {
	case Softmax:
		s.entityTerm.loss, s.entityTerm.shared = softmax, newSample(s.Samples, entityCounts, s.shard)
	case Logistic:
		s.entityTerm.loss, s.entityTerm.shared = logistic(s.LogisticOffset()), newSample(s.Samples, slices.Repeat([]int{1}, len(entityCounts)), s.shard)
	case Margin:
		s.entityTerm.loss, s.entityTerm.shared = hinge(float32(s.Margin)), &sample{}
	}

	s.relationTerm = &term{
		left: s.entities, candidates: s.links, operator: s.form.Operator,
		metric: s.form.Metric, loss: softmax, shared: newSample(relationSamples, linkCounts, team.Whole),
	}
	if s.form.Unit {
		s.relationTerm.metric = kernel.Dot // it orders rotations as the distance does
	}
}

// LogisticOffset starts a product at the share of candidates that are true. A distance only takes away from it.
func (s *stepper) LogisticOffset() float32 {
	if s.form.Metric != kernel.Dot {
		return float32(s.Margin)
	}
	return float32(math.Log(float64(2*s.facts.Len()) / float64(len(s.groups)) / float64(s.facts.Entities())))
}

func (s *stepper) stepsPerEpoch() int { return 1 + (len(s.groups)-1)/s.Batch }

// batch is the groups of one step of an epoch.
func (s *stepper) batch(epoch, step int) []group {
	if s.shuffledFor != epoch {
		s.regroup()
		s.random(orderStream, int64(epoch)).Shuffle(len(s.groups), func(i, j int) { s.groups[i], s.groups[j] = s.groups[j], s.groups[i] })
		s.shuffledFor = epoch
		s.pool.For(s.stepsPerEpoch(), func(_, lo, hi int) {
			for step := lo; step < hi; step++ {
				slices.SortFunc(s.batch(epoch, step), func(a, b group) int { return cmp.Compare(a.start, b.start) })
			}
		})
	}
	steps := s.stepsPerEpoch()
	return s.groups[step*len(s.groups)/steps : (step+1)*len(s.groups)/steps]
}

// regroup divides each query's answers into groups, in the graph's order.
func (s *stepper) regroup() {
	s.groups, s.shuffledFor = s.groups[:0], -1
	if s.pairs != nil {
		s.groups = append(s.groups, s.pairGroups...)
		return
	}
	if s.closed != nil {
		s.groups = s.appendEveryQuery(s.groups)
		return
	}
	s.groups = appendGroups(s.groups, s.facts, s.groupLimit())
}

func appendGroups(groups []group, g *graph.Graph, limit int) []group {
	start, count := 0, 0
	if cap(groups) == 0 { // growing would hold a large graph's twice
		for _, answers := range g.Queries() {
			count += 1 + (len(answers)-1)/limit
		}
		groups = kernel.Allocate[group](count)[:0]
	}
	for q, answers := range g.Queries() {
		for left, parts := len(answers), 1+(len(answers)-1)/limit; parts > 0; parts-- {
			groups = append(groups, group{q, uint32(start), uint32(left / parts)})
			start, left = start+left/parts, left-left/parts
		}
	}
	return groups
}

// pose fills the terms with a batch and returns its number of edges.
func (s *stepper) pose(batch []group, rng *rand.Rand) (edges int) {
	s.entityTerm.reset()
	if s.logic != nil {
		defer s.poseRules(rng)
	}
	if s.skipGram != nil {
		s.skipGram.pose(2*len(batch), rng)
	}
	if s.closed != nil {
		return s.poseClosed(batch, rng)
	}
	if s.pairs == nil {
		return s.poseQueries(batch, rng)
	}
	for _, g := range batch {
		s.poseCells(g.Entity, s.cellLinks[g.start:][:g.count], rng)
		edges += 2 * int(g.count)
	}
	return edges
}

func (s *stepper) poseQueries(batch []group, rng *rand.Rand) (edges int) {
	entities, relations := s.entityTerm, s.relationTerm
	relations.reset()
	warm := int32(0)
	for _, g := range batch { // in a loop of its own, the waits for memory overlap
		warm += s.facts.Targets[g.start]
	}
	runtime.KeepAlive(warm)
	for _, g := range batch {
		answers := s.facts.Targets[g.start:][:g.count]
		entities.moves = append(entities.moves, move{table: s.links, row: g.Link})
		s.poseAnswers(g.Entity, answers, 1)
		if s.RelationWeight > 0 { // one answer stands for the group
			relations.moves, relations.own = append(relations.moves, move{s.entities, g.Entity, true}), append(relations.own, g.Link)
			relations.add(question{left: answers[rng.IntN(len(answers))], answers: 1, weight: float32(s.RelationWeight)})
		}
		edges += len(answers)
	}
	if s.text != nil {
		s.poseText(len(batch), rng)
	}
	if s.Paths > 1 {
		s.poseWalks(len(batch), rng)
	}
	if s.Loss == Margin {
		s.drawNegatives(rng.Uint64())
	}
	entities.shared.draw(rng)
	relations.shared.draw(rng)
	return edges
}

// poseAnswers adds the case that the latest moves lead from an entity to the answers.
func (s *stepper) poseAnswers(entity int32, answers []int32, weight float32) {
	t := s.entityTerm
	t.own = append(t.own, answers...)
	if s.Loss == Margin {
		t.own = resized(t.own, len(t.own)+s.Samples)
	} else if s.Loss == Softmax && t.shared.drawn() && !slices.Contains(answers, entity) {
		t.own = append(t.own, entity) // its own hardest rival, which a draw would seldom bring
	}
	t.add(question{left: entity, answers: len(answers), weight: weight, penalised: weight})
}

// drawNegatives fills the room after each case's answer with other entities.
func (s *stepper) drawNegatives(seed uint64) {
	t, last := s.entityTerm, int32(s.facts.Entities()-1)
	s.pool.For(len(t.cases), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			own, source := t.own[t.cases[i].start:t.cases[i].end], rand.NewPCG(seed, uint64(i))
			for j := 1; j < len(own); j++ {
				drawn, _ := bits.Mul64(source.Uint64(), uint64(last))
				if own[j] = int32(drawn); own[j] == own[0] {
					own[j] = last
				}
			}
		}
	})
}

// terms is the parts of the objective.
func (s *stepper) terms() []*term {
	terms := []*term{s.entityTerm}
	if s.RelationWeight > 0 {
		terms = append(terms, s.relationTerm)
	}
	if s.logic != nil {
		terms = append(terms, s.logic.term)
	}
	if s.skipGram != nil {
		terms = append(terms, s.skipGram.term)
	}
	return terms
}

// gradients runs the terms on the batch that was posed, and returns its loss.
func (s *stepper) gradients() (loss float64) {
	if s.team != nil {
		s.localise()
	}
	if s.text != nil {
		s.text.encode(s.pool)
	}
	for _, t := range s.terms() {
		loss += t.run(s.pool)
	}
	if s.text != nil {
		s.text.derive(s.pool, s.penalty())
	}
	return loss
}

func (s *stepper) penalty() penalty {
	return penalty{float32(s.N3), float32(s.L2), s.form.Operator == embed.Multiply}
}

// step learns from one batch. Steps are numbered from 1.
func (s *stepper) step(batch []group, number int64) (loss float64, edges int) {
	edges = s.pose(batch, s.random(stepStream, number))
	loss = s.gradients()
	if s.closed != nil {
		s.noteRivals(batch)
	}
	pace := float32(1)
	if s.Optimizer == Adam {
		pace = kernel.AdamRate(1, number)
	}
	if s.text != nil {
		for _, t := range s.text.tables {
			t.update(s.pool, penalty{}, pace*float32(s.EncoderRate))
		}
	}
	if s.skipGram != nil {
		s.skipGram.term.candidates.update(s.pool, penalty{}, pace*float32(s.Rate))
	}
	s.entities.update(s.pool, s.penalty(), pace*float32(s.Rate))
	s.links.update(s.pool, s.penalty(), pace*float32(s.Rate))
	return loss, edges
}
