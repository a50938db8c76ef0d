package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rows"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/rules/mine"
)

// Mining says which rules to find. What is left zero follows from the graph.
type Mining struct {
	MinSupport    int      // the fewest cases in which a rule must hold
	MinConfidence float64  // the lowest weight
	MaxLength     int      // of a chain
	Relations     []string // conclude only these; none means all
	Top           int      // the most rules; 0 means all
	Seed          uint64
	Threads       int
	Cluster       *Cluster // whose ranks divide the mining of facts; each gets all the rules
	Observer
}

// MinedRule is a weighted rule and the evidence for it.
type MinedRule struct {
	Rule       string  // with its weight, as a line of a file of rules
	Confidence float64 // that weight
	Support    int     // the cases in which it is known to hold
	Groundings int     // the cases in which its premise is
	Example    Claims
}

func (opt Mining) check() error {
	if opt.MinSupport < 0 || opt.MaxLength < 0 || opt.Top < 0 || !(opt.MinConfidence >= 0 && opt.MinConfidence <= 1) {
		return optionErrorf("--min-support, --max-length and --top must be positive, and --min-confidence from 0 to 1")
	}
	return nil
}

// Mine finds rules in the facts, best first: implications, inverses, chains, rules with a constant, and exclusions.
func Mine(ctx context.Context, facts *Facts, opt Mining) ([]MinedRule, error) {
	names := facts.vocabulary()
	links, err := names.links(opt.Relations)
	if err = opt.Cluster.team().Agree(cmp.Or(opt.check(), err)); err != nil {
		return nil, err
	}
	pool := kernel.NewPool(opt.Cluster.threads(opt.Threads))
	defer pool.Close()
	known := graph.New(names.entities.Len(), facts.list.Facts)
	search := mine.Options{MinSupport: opt.MinSupport, MinConfidence: opt.MinConfidence, MaxLength: opt.MaxLength, Seed: opt.Seed}
	if ranks := opt.Cluster.team(); ranks != nil {
		if err := checkSameJob(ranks, fmt.Sprint(search, names.relations.Len(), known.Checksum())); err != nil {
			return nil, err
		}
		search.Team = ranks
	}
	result, err := mine.Graph(ctx, pool, known, names.relations.Len(), search)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(result.Rules, func(m mine.Mined) bool {
		_, wanted := slices.BinarySearch(links, graph.Forward(conclusionOf(m.Rule).Relation))
		return !wanted
	})
	if len(found) == 0 {
		opt.notef("%s", cmp.Or(result.Why, "no rule concludes that --relation; try a lower --min-support or --min-confidence"))
	}
	return opt.spell(names, known, found), nil
}

func conclusionOf(rule rules.Rule) rules.Atom {
	return rules.Rule{Formula: rule.Formula.Parts[1]}.Atoms()[0]
}

func (opt Mining) spell(names vocabulary, known *graph.Graph, found []mine.Mined) (mined []MinedRule) {
	for _, m := range found[:min(len(found), cmp.Or(opt.Top, len(found)))] {
		mined = append(mined, MinedRule{m.Text(names.forRules()), m.Weight, m.Support, m.Groundings, names.knownAtoms(known, m.Rule, m.Example)})
	}
	return mined
}

// Mine finds the rules "one relation implies another" that the embedding obeys best. A rule's weight is its mean
// probability, by the embedding alone, over the known facts of its premise; its support counts those where the
// conclusion is known too. By default a premise needs 10 facts and a rule a weight of 0.8.
func (m *Model) Mine(ctx context.Context, opt Mining) (mined []MinedRule, err error) {
	const mostGroundings = 64
	if err := opt.check(); err != nil {
		return nil, err
	}
	if opt.MinSupport > mostGroundings || opt.MaxLength > 1 {
		return nil, optionErrorf("from a model, rules have one premise and are measured on %d facts at most; lower --min-support or --max-length, or mine the facts", mostGroundings)
	}
	leastFacts, leastWeight := cmp.Or(opt.MinSupport, 10), cmp.Or(opt.MinConfidence, 0.8)
	err = m.useEmbedding(func(c *contents, judge *blend.Judge) error {
		links, err := c.links(opt.Relations)
		if err != nil {
			return err
		}
		list, world := blend.Implications(c.embedding, links), c.given()
		results, err := blend.Obey(ctx, judge.Ranker, c.embedding, world, list, mostGroundings)
		var found []mine.Mined
		culprit := fmt.Sprintf("--min-support %d", leastFacts)
		for i, o := range results {
			if len(o.Groundings) < leastFacts {
				continue
			}
			if culprit = fmt.Sprintf("--min-confidence %v", leastWeight); o.Score < leastWeight {
				continue
			}
			rule := mine.Mined{Rule: list[i], Groundings: len(o.Groundings), Example: o.Groundings[len(o.Groundings)-1].Item}
			rule.Weight = min(math.Round(1000*o.Score)/1000, 0.999)
			for _, g := range o.Groundings {
				if world.True.Has(conclusionOf(list[i]).Ground(g.Item).Edge()) {
					rule.Support, rule.Example = rule.Support+1, g.Item
				}
			}
			found = append(found, rule)
		}
		slices.SortStableFunc(found, func(a, b mine.Mined) int { return cmp.Compare(b.Weight, a.Weight) })
		if mined = opt.spell(c.vocabulary, world.True, found); err == nil && len(mined) == 0 {
			opt.notef("no rule passes %s; try a lower one", culprit)
		}
		return err
	})
	return mined, err
}

// WriteRules writes a file of rules, each with its evidence in a comment.
func WriteRules(w io.Writer, mined []MinedRule) error {
	for _, m := range mined {
		example := rows.Printable(m.Example.String()) // a line break in a name must not end the comment
		if _, err := fmt.Fprintf(w, "%s  # support %d of %d, as in %s\n", m.Rule, m.Support, m.Groundings, example); err != nil {
			return err
		}
	}
	return nil
}
