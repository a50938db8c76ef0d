package audit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// Critic is a network of one hidden layer that gives the log-odds that a case is wrong, as a correction to the
// embedding's guess.
type Critic struct {
	pool             *kernel.Pool
	wrong            float64 // the share of the given facts that is taken to be
	hidden, last     nn.Dense
	weights, average []kernel.Matrix // two for each layer
	relations        int
	input, units     kernel.Matrix
}

// A relation is told to the network by one of so many inputs, which those of a large vocabulary share.
const mostRelations = 256

// NewCritic trusts the guess alone until it has learned.
func NewCritic(pool *kernel.Pool, relations int, wrong float64) *Critic {
	return &Critic{pool: pool, wrong: wrong, relations: min(relations, mostRelations)}
}

// Learn starts anew, and tells the decoys from the given facts until it is done or a deadline that is not zero has passed.
func (c *Critic) Learn(ctx context.Context, cases []Case, seed uint64, deadline time.Time) error {
	const width, batch, epochs, mostSteps, rate, decay = 48, 128, 8, 5000, 0.003, 0.03
	decoys := len(cases) - Given(cases)
	if c.average = nil; decoys == 0 || decoys == len(cases) {
		return nil
	}
	rng := rand.New(rand.NewPCG(seed, 7))
	c.hidden, c.last = nn.Dense{In: len(cases[0].features) + c.relations, Out: width}, nn.Dense{In: width, Out: 1}
	c.weights = append(c.hidden.NewWeights(rng), nn.Zeros(c.last.NewWeights(rng))...)
	c.average = nn.Zeros(c.weights)
	optimiser, part := nn.AdamW{Rate: rate, Keep: 1 - rate*decay}, make([]Case, batch)
	for range min(epochs*len(cases)/batch, mostSteps) {
		if ctx.Err() != nil || !deadline.IsZero() && time.Now().After(deadline) {
			break
		}
		for i := range part {
			part[i] = cases[rng.IntN(len(cases))]
		}
		optimiser.Step(c.weights, c.average, c.gradients(part, float64(decoys)/float64(len(cases)-decoys)))
	}
	return ctx.Err()
}

// gradients are those of the loss of telling which cases are decoys. The wrong ones among the given facts look just
// like decoys, so what is surely wrong is a decoy only at the odds of their two numbers.
func (c *Critic) gradients(cases []Case, decoysPerFact float64) []kernel.Matrix {
	bySays := kernel.NewMatrix(len(cases), 1)
	for i, logOdds := range c.logOdds(c.weights, cases) {
		wrong := blend.Probability(logOdds)
		miss := decoysPerFact * wrong / (decoysPerFact*wrong + c.wrong)
		if cases[i].Decoy() {
			miss--
		}
		bySays.Row(i)[0] = float32(miss * (1 - wrong))
	}
	byUnits, byLast := c.last.Backward(c.pool, c.weights[2:], bySays)
	for i := range cases {
		kernel.Gate(byUnits.Row(i), c.units.Row(i))
	}
	_, byHidden := c.hidden.Backward(c.pool, c.weights[:2], byUnits)
	return slices.Concat(byHidden, byLast)
}

// Judge gives the log-odds that each case is wrong, were it a given fact.
func (c *Critic) Judge(cases []Case) (logOdds []float64) {
	for part := range slices.Chunk(cases, 1024) {
		logOdds = append(logOdds, c.logOdds(c.average, part)...)
	}
	return logOdds
}

func (c *Critic) logOdds(weights []kernel.Matrix, cases []Case) []float64 {
	const trust = 0.5 // an embedding is too sure of itself about what it has not learned
	logOdds := make([]float64, len(cases))
	for i := range cases {
		logOdds[i] = math.Log(c.wrong/(1-c.wrong)) + trust*float64(cases[i].guess)
	}
	if weights == nil {
		return logOdds
	}
	c.input.Resize(len(cases), c.hidden.In)
	for i := range cases {
		relation := c.input.Row(i)[copy(c.input.Row(i), cases[i].features):]
		clear(relation)
		relation[int(cases[i].Relation)%c.relations] = 1
	}
	c.units = c.hidden.Forward(c.pool, weights[:2], c.input)
	for i := range cases {
		kernel.Gate(c.units.Row(i), c.units.Row(i))
	}
	says := c.last.Forward(c.pool, weights[2:], c.units)
	for i := range cases {
		logOdds[i] += float64(says.Row(i)[0])
	}
	return logOdds
}
