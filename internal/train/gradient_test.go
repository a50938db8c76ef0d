package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/team"
	"github.com/lacuna/lacuna/internal/text/encode"
)

func randomGraph(entities, relations, facts int) *graph.Graph {
	rng := rand.New(rand.NewPCG(1, 1))
	var list []graph.Fact
	for range facts {
		list = append(list, graph.Fact{Head: rng.Int32N(int32(entities)), Relation: rng.Int32N(int32(relations)), Tail: rng.Int32N(int32(entities))})
	}
	return graph.New(entities, list)
}

func newPool(t testing.TB) *kernel.Pool {
	pool := kernel.NewPool(0)
	t.Cleanup(pool.Close)
	return pool
}

// twoNumbers stands for a pretrained model.
type twoNumbers struct{}

func (twoNumbers) Dim() int { return 2 }

func (twoNumbers) Encode(_ context.Context, _ *kernel.Pool, texts []string, _ func(int)) (kernel.Matrix, error) {
	m := kernel.NewMatrix(len(texts), 2)
	for i, text := range texts {
		copy(m.Row(i), []float32{float32(len(text)), 3})
	}
	return m, nil
}

func randomText(t *testing.T, s Settings, entities, triples int) Text {
	phrases := []string{"", "is in", "was born in", ", the son of"}
	text := Text{Triples: randomGraph(entities, len(phrases), triples).Facts(), Encoder: encode.Project(twoNumbers{}, s.Floats(), nil)}
	if !encode.IsPretrained(s.Encoder) {
		text.Encoder = encode.New(s.EncoderShape(), encode.Vocabulary(s.Encoder, phrases, []int{1, 1, 1, 1}))
	}
	if err := text.Encoder.Read(t.Context(), newPool(t), phrases); err != nil {
		t.Fatal(err)
	}
	return text
}

// posed is a stepper with large random weights and one batch ready, of a graph with 12 entities.
func posed(t *testing.T, s Settings) *stepper {
	st, rng := newStepper(s, Hardware{Pool: newPool(t)}, 12, 2), rand.New(rand.NewPCG(2, 2))
	if s.Encoder != "" {
		st.learnText(randomText(t, s, 12, 20))
	}
	for _, table := range st.tables() {
		for i := range table.weights.Data {
			table.weights.Data[i] = float32(rng.IntN(129)-64) / 64 // exact in bfloat16
		}
	}
	st.learn(randomGraph(12, 2, 40))
	st.pose(st.batch(0, 0), rng)
	return st
}

// slowScore is an edge's score, from a fresh copy of every step.
func (s *stepper) slowScore(e graph.Edge) float64 {
	query := make([]float32, s.Floats())
	s.form.Operator.Apply(query, s.entities.weights.Row(int(e.Entity)), s.links.weights.Row(int(e.Link)))
	return float64(s.form.Metric.Score(query, s.entities.weights.Row(int(e.Answer))))
}

func (s *stepper) slowPenalty(t *table, row int32) (total float64) {
	x := t.weights.Row(int(row))
	for k := 0; k < s.Dim && !t.unit; k++ {
		modulus := math.Abs(float64(x[k]))
		if len(x) > s.Dim {
			modulus = math.Hypot(modulus, float64(x[s.Dim+k]))
		}
		total += (s.N3*modulus + s.L2) * modulus * modulus
	}
	return total
}

// slowLoss is the objective of the posed batch, one candidate at a time.
func (s *stepper) slowLoss() (total float64) {
	softplus := func(x float64) float64 { return math.Log1p(math.Exp(x)) }
	term, whole := s.entityTerm, 0.0
	if s.text != nil {
		s.text.encode(s.pool)
	}
	for _, c := range term.cases {
		query, penalty := slices.Clone(s.entities.weights.Row(int(c.left))), s.slowPenalty(s.entities, c.left)
		for _, m := range term.moves[c.first:c.last] {
			vector := slices.Clone(m.table.weights.Row(int(m.row)))
			if m.mirrored {
				s.form.Operator.Mirror(vector)
			}
			s.form.Operator.Apply(query, slices.Clone(query), vector)
			penalty += s.slowPenalty(m.table, m.row)
		}
		score := func(e int32) float64 {
			return float64(s.form.Metric.Score(query, s.entities.weights.Row(int(e))))
		}
		own, sum := term.own[c.start:c.end], 0.0
		for _, e := range own {
			sum += math.Exp(score(e))
		}
		for i, e := range term.shared.rows {
			if !slices.Contains(own, e) && s.Loss == Logistic {
				share := float64(term.shared.mean)
				if term.shared.uneven {
					share = math.Exp(float64(term.shared.logShares[i]))
				}
				total += share * softplus(score(e)+float64(s.LogisticOffset()))
			} else if !slices.Contains(own, e) && term.shared.drawn() {
				sum += math.Exp(score(e) + float64(term.shared.logShares[i]))
			} else if !slices.Contains(own, e) {
				sum += math.Exp(score(e))
			}
		}
		for _, rival := range own[c.answers:] {
			if s.Loss == Logistic {
				total += softplus(score(rival) + float64(s.LogisticOffset()))
			}
		}
		for _, answer := range own[:c.answers] {
			total += penalty + s.slowPenalty(s.entities, answer)
			switch s.Loss {
			case Softmax:
				total += math.Log(sum) - score(answer)
			case Logistic:
				total += softplus(-score(answer) - float64(s.LogisticOffset()))
			case Margin:
				for _, negative := range own[1:] {
					total += max(0, s.Margin+score(negative)-score(answer)) / float64(s.Samples)
				}
			}
		}
		whole, total = whole+float64(c.weight)*total, 0
	}
	for _, c := range s.relationTerm.cases {
		head := s.relationTerm.moves[c.first].row
		score := func(l int32) float64 {
			return s.slowScore(graph.Edge{Entity: head, Link: l, Answer: c.left})
		}
		sum := 0.0
		for link := range int32(s.links.weights.Rows) {
			if s.form.Unit { // on the unit circle this differs from the distance only by a monotone map
				sum += math.Exp(s.rotatedDot(head, link, c.left) - s.rotatedDot(head, s.relationTerm.own[c.start], c.left))
			} else {
				sum += math.Exp(score(link) - score(s.relationTerm.own[c.start]))
			}
		}
		total += s.RelationWeight * math.Log(sum)
	}
	return whole + total + s.slowSkipGram()
}

func (s *stepper) rotatedDot(head, link, tail int32) float64 {
	defer func(m kernel.Metric) { s.form.Metric = m }(s.form.Metric)
	s.form.Metric = kernel.Dot
	return s.slowScore(graph.Edge{Entity: head, Link: link, Answer: tail})
}

func TestGradientsMatchFiniteDifferencesOfThePlainObjective(t *testing.T) {
	for _, model := range []Settings{{Model: "complex"}, {Model: "distmult"}, {Model: "rotate"}, {Model: "transe"}, {Model: "transe", Norm: 1}} {
		for _, loss := range []Settings{{Loss: Softmax, Samples: All}, {Loss: Softmax, Samples: 5}, {Loss: Logistic, Samples: All}, {Loss: Logistic, Samples: 5}, {Loss: Margin, Samples: 3}} {
			t.Run(fmt.Sprint(model.Model, model.Norm, loss.Loss, loss.Samples), func(t *testing.T) {
				s := posed(t, Settings{
					Model: model.Model, Norm: model.Norm, Loss: loss.Loss, Samples: loss.Samples,
					Dim: 5, Batch: 10, Margin: 1.003, N3: 0.05, L2: 0.02, RelationWeight: 0.7,
				})
				if s.form.Metric == kernel.L1 {
					kernel.Shift(s.links.weights.Data, 1.0/128) // no two numbers coincide
				}
				checkGradients(t, s)
			})
		}
	}
}

func TestGradientsReachEveryEncoderThroughMixedPaths(t *testing.T) {
	for _, model := range []string{"complex", "distmult", "rotate", "transe"} {
		for _, encoder := range []string{encode.Token, encode.Ngrams, encode.BiLSTM, "some/model"} {
			t.Run(model+" "+encoder, func(t *testing.T) {
				s := posed(t, Settings{
					Model: model, Loss: Softmax, Samples: 5, Dim: 3, Batch: 6, N3: 0.05, Paths: 4, Walks: 4, PathWeight: 0.5,
					Encoder: encoder, EncoderDim: 2, EncoderLayers: 2, TextWeight: 0.7,
				})
				moves := s.entityTerm.moves
				mixed := slices.ContainsFunc(s.entityTerm.cases, func(c question) bool {
					return c.last-c.first > 1 && moves[c.first].table != moves[c.first+1].table
				})
				if !mixed || !slices.ContainsFunc(moves, func(m move) bool { return m.mirrored }) {
					t.Fatal("the batch has no path of both relations and phrases, or no phrase read backwards")
				}
				if len(s.text.batch) > 4 {
					t.Errorf("a phrase is encoded twice: %v", s.text.batch)
				}
				checkGradients(t, s)
			})
		}
	}
}

func checkGradients(t *testing.T, s *stepper) {
	s.gradients()
	var got []kernel.Matrix
	for i, table := range s.tables() {
		table.chain()
		got = append(got, kernel.NewMatrix(table.weights.Rows, table.weights.Cols))
		for row := range table.weights.Rows {
			table.gradient(got[i].Row(row), int32(row), s.penalty())
		}
	}
	for i, table := range s.tables() {
		for k, gradient := range got[i].Data {
			lower, higher := s.slopes(&table.weights.Data[k])
			if g, slack := float64(gradient), gradientTolerance()*(1+math.Abs(lower)); !(g > lower-slack && g < higher+slack) {
				t.Fatalf("table %d, number %d: gradient %v, want %v to %v", i, k, g, lower, higher)
			}
		}
	}
}

// slopes are those on either side of a weight. They differ only at the kink of a hinge or of L1.
func (s *stepper) slopes(weight *float32) (lower, higher float64) {
	const step = 1.0 / 2048
	defer func(before float32) { *weight = before }(*weight)
	middle := s.slowLoss()
	*weight += step
	right := (s.slowLoss() - middle) / step
	*weight -= 2 * step
	left := (middle - s.slowLoss()) / step
	return min(left, right), max(left, right)
}

func TestAnEpochHoldsEachEdgeOnce(t *testing.T) {
	s := newStepper(Settings{Model: "complex", Loss: Softmax, Samples: All, Dim: 2, Batch: 7}, Hardware{Pool: newPool(t)}, 40, 1)
	g := randomGraph(40, 1, 500)
	s.learn(g)
	seen := map[graph.Edge]int{}
	for step := range s.stepsPerEpoch() {
		for _, group := range s.batch(3, step) {
			for _, answer := range g.Targets[group.start:][:group.count] {
				seen[graph.Edge{Query: group.Query, Answer: answer}]++
			}
		}
	}
	for e, times := range seen {
		if times != 1 || !g.Has(e) || len(seen) != 2*g.Len() {
			t.Fatalf("%v came %d times, among %d of %d edges", e, times, len(seen), 2*g.Len())
		}
	}
}

func TestASampleStandsForEachRowOnce(t *testing.T) {
	const draws = 20000
	counts := []int{500, 0, 3, 40, 1, 0, 7, 90}
	s, rng, shares := newSample(3, counts, team.Whole), rand.New(rand.NewPCG(3, 3)), make([]float64, len(counts))
	for range draws {
		s.draw(rng)
		for i, row := range s.rows {
			shares[row] += math.Exp(float64(s.logShares[i])) / draws
		}
	}
	for row, share := range shares {
		if math.Abs(share-1) > 0.05 {
			t.Errorf("row %d counts %.3f times on average", row, share)
		}
	}
}

// The loss of the rules is checked against its own slopes, its formulas being tested where they are written.
func TestTheRulesGradientsMatchFiniteDifferences(t *testing.T) {
	var names graph.List
	for i := range 12 {
		names.Add(fmt.Sprint("e", i), fmt.Sprint("r", i%2), "e0")
	}
	const text = "r0(X, Y) => r1(Y, X) | r1(X, Y)\n0.5: r0(X, Y) & r1(Y, Z) => !r0(X, Z) & r1(X, Z)"
	list, err := rules.Parse(text, "rules", rules.Names{Entities: &names.Entities, Relations: &names.Relations}, func(int32) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	g := randomGraph(12, 2, 60)
	for _, model := range []string{"complex", "transe", embed.UniversalSchema} {
		s := Settings{Model: model, Loss: Softmax, Samples: 6, Dim: 3, Batch: 30, RuleWeight: 0.7, Groundings: 1}
		st, rng := newStepper(s, Hardware{Pool: newPool(t)}, 144, 2), rand.New(rand.NewPCG(4, 4))
		if s.Paired() {
			st.pairs = embed.NewPairs(12, g.Facts())
		}
		for _, table := range []*table{st.entities, st.links} {
			for i := range table.weights.Data {
				table.weights.Data[i] = float32(rng.IntN(129)-64) / 64
			}
		}
		st.learn(g)
		st.learnRules(list, rules.World{True: g, False: graph.New(12, nil)})
		st.pose(st.batch(0, 0), rng)
		st.logic.run(st.pool)
		st.links.chain()
		got := kernel.NewMatrix(st.links.weights.Rows, s.Floats())
		for row := range got.Rows {
			st.links.gradient(got.Row(row), int32(row), penalty{})
		}
		for i, gradient := range got.Data {
			const step = 1.0 / 64
			st.links.weights.Data[i] += step
			above := st.logic.run(st.pool)
			st.links.weights.Data[i] -= 2 * step
			want := (above - st.logic.run(st.pool)) / (2 * step)
			st.links.weights.Data[i] += step
			if !(math.Abs(float64(gradient)-want) < gradientTolerance()*(1+math.Abs(want))) {
				t.Errorf("%s, number %d: gradient %v, want %v", model, i, gradient, want)
			}
		}
		if kernel.Max(got.Data) < 0.05 {
			t.Errorf("%s: the rules give no gradient", model)
		}
	}
}

func gradientTolerance() float64 {
	if kernel.HasBF16() {
		return 0.1
	}
	return 0.01
}
