// Package mine finds weighted rules in a graph.
package mine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/team"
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
	sample
	ctx     context.Context
	pool    *kernel.Pool
	graph   *graph.Graph
	effort  effort
	doubted atomic.Bool // a rule had enough support, but not enough confidence
	err     error       // of a context that has ended on some rank
}

// Graph mines implications, inverses, chains, rules with a constant and exclusions. The rules do not depend on the
// number of threads or ranks. If the context ends on one rank, all return the same error.
func Graph(ctx context.Context, pool *kernel.Pool, g *graph.Graph, relations int, opt Options) (Result, error) {
	if err := opt.check(); err != nil {
		return Result{}, err
	}
	m := newMiner(ctx, pool, g, relations, opt.withDefaults(g))
	chains, explained := m.mineChains()
	mined := slices.Concat(chains, m.constants(explained, mostProperties), m.exclusions())
	if m.err != nil {
		return Result{}, m.err
	}
	slices.SortStableFunc(mined, func(a, b Mined) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.Support-a.Support) })
	result := Result{Rules: mined, Options: m.Options}
	if len(mined) == 0 {
		result.Why = m.whyNothing()
	}
	return result, nil
}

func newMiner(ctx context.Context, pool *kernel.Pool, g *graph.Graph, relations int, opt Options) *miner {
	return &miner{Options: opt, sample: newSample(g, relations, mostSampled, opt.Seed), ctx: ctx, pool: pool, graph: g, effort: newEffort(g, opt)}
}

// effort is what the search for chains may spend, in about the time it takes to read an edge.
type effort struct {
	stage int // on each of its stages
	start int // on following a chain from one entity
}

func newEffort(g *graph.Graph, opt Options) effort {
	const operationsPerUnit = 3000 // over all stages
	e := effort{stage: 10_000 * min(max(g.Len(), 20_000), 100_000), start: 1 << 20}
	if opt.Affordable > 0 {
		e.stage = min(e.stage, int(opt.Affordable/operationsPerUnit))
	}
	if huge(g) {
		e = effort{stage: e.stage / 4, start: 1 << 14}
	}
	e.stage = slices.Min(team.Each(opt.Team, e.stage)) // each rank may have its own idea of the time
	return e
}

func (m *miner) whyNothing() string {
	doubted := m.doubted.Load()
	switch team.Any(m.Team, &doubted); {
	case doubted:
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
