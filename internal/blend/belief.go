package blend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
)

// Obedience is how far an embedding obeys a rule where the premise is known to hold.
type Obedience struct {
	Score      float64                      // the rule's mean probability; NaN without groundings
	Groundings []rank.Scored[rules.Binding] // with their probabilities, the lowest first
}

// Obey measures each rule on at most so many groundings, by the embedding alone.
func Obey(ctx context.Context, ranker *rank.Ranker, model *embed.Model, world rules.World, list []rules.Rule, most int) ([]Obedience, error) {
	grounder, results := rules.NewGrounder(list, world), make([]Obedience, len(list))
	const batch = 1 << 18 // ground atoms
	for first := 0; first < len(list); {
		beliefs, last := map[graph.Fact]float64{}, first
		for ; last < len(list) && len(beliefs) < batch; last++ {
			atoms := list[last].Atoms()
			grounder.Each(last, most, func(b rules.Binding) {
				results[last].Groundings = append(results[last].Groundings, rank.Scored[rules.Binding]{Item: slices.Clone(b)})
				for _, atom := range atoms {
					beliefs[atom.Ground(b)] = 0
				}
			})
		}
		if err := believe(ctx, ranker, model, world.True, beliefs); err != nil {
			return nil, err
		}
		for ; first < last; first++ {
			results[first].measure(list[first], func(f graph.Fact) float64 { return beliefs[f] })
		}
	}
	return results, nil
}

func (o *Obedience) measure(rule rules.Rule, belief func(graph.Fact) float64) {
	for i, g := range o.Groundings {
		truth := rule.Probability(g.Item, belief, nil)
		o.Score, o.Groundings[i].Score = o.Score+truth, float32(truth)
	}
	o.Score /= float64(len(o.Groundings))
	slices.SortStableFunc(o.Groundings, func(a, b rank.Scored[rules.Binding]) int { return cmp.Compare(a.Score, b.Score) })
}

// believe sets each fact's probability by the embedding alone. Under universal schema that is the sigmoid of its
// score. Otherwise it is the chance of winning a softmax against the candidates that are not known, at its better end.
func believe(ctx context.Context, ranker *rank.Ranker, model *embed.Model, known *graph.Graph, beliefs map[graph.Fact]float64) error {
	var facts []graph.Fact
	for f := range beliefs {
		if model.Pairs == nil {
			facts = append(facts, f)
		} else if row, ok := model.Pairs.Row(f); ok {
			beliefs[f] = Probability(float64(model.CellScore(row, f.Relation)))
		}
	}
	asked := graph.New(known.Entities(), facts)
	var queries []graph.Query
	for q := range asked.Queries() {
		queries = append(queries, q)
	}
	logOdds := make([]float64, len(asked.Targets))
	err := ranker.Each(ctx, queries, func(_, i int, scores []float32) {
		start, answers := asked.Find(queries[i])
		for k, answer := range answers {
			logOdds[start+k] = float64(scores[answer])
		}
		rank.Exclude(scores, known.Answers(queries[i]))
		rivals := kernel.LogSumExp(scores)
		for k, answer := range answers {
			own := 0.0 // the answer's part of the rivals
			if scores[answer] > rank.Excluded {
				own = min(math.Exp(logOdds[start+k]-rivals), 1)
			}
			logOdds[start+k] -= rivals + math.Log1p(-own)
		}
	})
	for _, f := range facts {
		forward, _ := asked.Place(f.Edge())
		backward, _ := asked.Place(f.Edge().Reverse())
		beliefs[f] = Probability(max(logOdds[forward], logOdds[backward]))
	}
	return err
}

// Implications lists the rules "one relation implies another, either way round" that are worth measuring: for each
// premise all the wanted conclusions if those are few, and else the ones whose vectors are most like its own.
func Implications(model *embed.Model, conclusions []graph.Link) (list []rules.Rule) {
	most := 8
	if model.Pairs != nil {
		most = 128 // a belief costs one product of two vectors, not a pass over the entities
	}
	if len(conclusions) > most {
		most = 8
	}
	x, y := rules.Variable(0), rules.Variable(1)
	for premise := range int32(model.Links.Rows / 2) {
		top := rank.NewTop[graph.Link](most, rank.Excluded)
		for _, link := range conclusions {
			if link != graph.Forward(premise) {
				top.Add(link, linkLikeness(model, graph.Forward(premise), link))
			}
		}
		for _, link := range top.Best() {
			conclusion := graph.Edge{Entity: int32(x), Link: link.Item, Answer: int32(y)}.Fact()
			list = append(list, rules.Rule{Weight: 1, Variables: []string{"X", "Y"}, Formula: rules.Formula{Op: rules.Implies, Parts: []rules.Formula{
				{Atom: rules.Atom{Head: x, Relation: premise, Tail: y}},
				{Atom: rules.Atom{Head: rules.Term(conclusion.Head), Relation: conclusion.Relation, Tail: rules.Term(conclusion.Tail)}},
			}}})
		}
	}
	return list
}
