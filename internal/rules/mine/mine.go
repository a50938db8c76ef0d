// Package mine finds weighted rules in a graph.
package mine

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// Mined is a rule and the evidence for it. Its Weight is its smoothed confidence, in which a chain's groundings from
// one entity count as at most a few.
type Mined struct {
	rules.Rule
	// Groundings is how many different conclusions the rule draws, and Support how many of those hold. Both are
	// estimates for a chain with too many to count.
	Support, Groundings int
	Example             rules.Binding // a grounding where the rule holds
}

// Result is the rules of a graph, best first.
type Result struct {
	Rules   []Mined
	Options Options // as used
	Why     string  // when there are no rules: the threshold responsible
}

// miner is what the searches for each kind of rule share.
type miner struct {
	Options
	ctx     context.Context
	pool    *kernel.Pool
	graph   *graph.Graph
	facts   [][]graph.Fact // by relation, in random order
	starts  [][]int32      // by link, in random order
	doubted atomic.Bool    // a rule had enough support, but not enough confidence
}

// Graph mines implications, inverses, chains, rules with a constant and exclusions. The rules do not depend on the
// number of threads.
func Graph(ctx context.Context, pool *kernel.Pool, g *graph.Graph, relations int, opt Options) (Result, error) {
	if err := opt.check(); err != nil {
		return Result{}, err
	}
	m := newMiner(ctx, pool, g, relations, opt.withDefaults(g))
	chains, explained := m.mineChains()
	mined := slices.Concat(chains, m.constants(explained), m.exclusions())
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	slices.SortStableFunc(mined, func(a, b Mined) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.Support-a.Support) })
	result := Result{Rules: mined, Options: m.Options}
	if len(mined) == 0 {
		result.Why = m.whyNothing()
	}
	return result, nil
}

func newMiner(ctx context.Context, pool *kernel.Pool, g *graph.Graph, relations int, opt Options) *miner {
	m := &miner{Options: opt, ctx: ctx, pool: pool, graph: g}
	m.facts, m.starts = make([][]graph.Fact, relations), walk.Starts(g, relations)
	for _, f := range graph.Shuffled(g.Facts(), opt.Seed) {
		if f.Head != f.Tail {
			m.facts[f.Relation] = append(m.facts[f.Relation], f)
		}
	}
	random := rand.New(rand.NewPCG(opt.Seed, 1))
	for _, starts := range m.starts {
		random.Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
	}
	return m
}

func (m *miner) whyNothing() string {
	switch {
	case m.doubted.Load():
		return fmt.Sprintf("no rule reaches a confidence of %g; lower --min-confidence", m.MinConfidence)
	case m.MinSupport > 1:
		return fmt.Sprintf("no rule is supported by %d facts; lower --min-support or add facts", m.MinSupport)
	}
	return "no rule is supported by even one fact, as --min-support 1 asks; add facts"
}

// smoothing is counted as so many failures of every rule, which keeps two out of two from looking certain.
const smoothing = 5

func smoothed(support, groundings float64) float64 { return support / (groundings + smoothing) }

// weigh gives a rule's weight, which is 0 if it misses a threshold.
func (m *miner) weigh(support int, confidence float64) float32 {
	if support < m.MinSupport {
		return 0
	}
	if confidence < m.MinConfidence {
		if !m.doubted.Load() { // a store each time would have the threads fight over it
			m.doubted.Store(true)
		}
		return 0
	}
	return float32(confidence)
}

// leastSeen is how often a rule has to turn up in a sample.
func (m *miner) leastSeen() int { return min(m.MinSupport, 2) }

// work is what each stage of the search for chains may spend, in about the time it takes to read an edge.
func (m *miner) work() int {
	const operationsPerUnit = 3000 // over all stages
	work := 10_000 * min(max(m.graph.Len(), 20_000), 100_000)
	if m.Affordable > 0 {
		return min(work, int(m.Affordable/operationsPerUnit))
	}
	return work
}

// each runs tasks of very unequal size, until the context ends. Each thread makes its own task function, to hold its
// scratch memory.
func (m *miner) each(tasks int, newWorker func() func(task int)) {
	var next atomic.Int64
	m.pool.For(m.pool.Threads(), func(_, _, _ int) {
		run := newWorker()
		for task := int(next.Add(1)) - 1; task < tasks && m.ctx.Err() == nil; task = int(next.Add(1)) - 1 {
			run(task)
		}
	})
}
