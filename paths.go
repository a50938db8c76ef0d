package lacuna

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/train"
)

// Step is a relation, or else the words that a sentence would have between two entities.
type Step struct {
	Relation, Phrase string
	Back             bool // from tail to head
}

// String has ^ before a step back, and round a phrase curly quotes, which no output format has to escape.
func (s Step) String() string {
	words := cmp.Or(s.Relation, "“"+s.Phrase+"”")
	if s.Back {
		return "^" + words
	}
	return words
}

// Steps is steps to take in turn.
type Steps []Step

func (s Steps) String() string { return joined(s, " / ") }

// Path asks where some steps lead from Head, or from where they lead to Tail.
type Path struct {
	Head  string
	Steps Steps
	Tail  string
}

const mostSteps = 64

func (s Steps) check() error {
	if len(s) == 0 || len(s) > mostSteps {
		return optionErrorf("a path has %d steps; it must have from 1 to %d", len(s), mostSteps)
	}
	return nil
}

var errNoOperators = errors.New("paths and phrases need a model with operators: complex, distmult, rotate or transe")

// Follow gives the top answers to a path, best first. They come from the vectors, with no walk on the graph, so they
// include both what the known facts lead to and what they miss. A probability is the answer's share: the chance that
// one walk along the path ends there.
func (m *Model) Follow(ctx context.Context, p Path, top int) (predictions []Prediction, err error) {
	if err := cmp.Or(checkEnds(p.Head, p.Tail), checkTop(top), p.Steps.check()); err != nil {
		return nil, err
	}
	steps := slices.Clone(p.Steps)
	if p.Head == "" {
		slices.Reverse(steps)
		for i := range steps {
			steps[i].Back = !steps[i].Back
		}
	}
	err = m.use(func(c *contents, judge *blend.Judge) error {
		start, err := c.entity(p.Head + p.Tail)
		if err != nil {
			return err
		}
		vector, links, err := m.compose(ctx, c, judge.Ranker.Pool, steps)
		if err != nil {
			return err
		}
		onePhrase, reason := len(steps) == 1 && links == nil, func(int32) Reason { return Reason{} }
		if path := (graph.Path{Start: start, Links: links}); links != nil {
			trail := c.known.Follow(path)
			reason = func(end int32) Reason { return Reason{Way: c.shown().spellAll(c.known.Way(path, trail, end))} }
		} else if onePhrase {
			reason = func(end int32) Reason { return Reason{Quote: c.corpus.quote(start, end)} }
		}
		ranker := rank.Ranker{Pool: judge.Ranker.Pool, Scorer: c.embedding.Over(vector)}
		return ranker.Each(ctx, []graph.Query{{Entity: start}}, func(_, _ int, scores []float32) {
			if onePhrase { // it stands between two different entities
				scores[start] = rank.Excluded
			}
			best, sharpness := rank.Best(scores, top, rank.Excluded), m.sharpness()
			kernel.Scale(scores, sharpness)
			total := kernel.LogSumExp(scores)
			for _, answer := range best {
				share := min(math.Exp(float64(scores[answer.Item])-total), 1)
				predictions = append(predictions, Prediction{c.entities.Name(answer.Item), answer.Score, share, reason(answer.Item)})
			}
		})
	})
	return predictions, err
}

// sharpness turns scores into log-probabilities. Only the softmax trains them as such.
func (m *Model) sharpness() float32 {
	if m.Info().Settings.Loss == train.Softmax {
		return 1
	}
	return float32(m.header.Odds.Sharpness())
}

// compose gives the vector of some steps, and their links unless one is a phrase.
func (m *Model) compose(ctx context.Context, c *contents, pool *kernel.Pool, steps Steps) (vector []float32, links []graph.Link, err error) {
	if !c.hasOperators() {
		return nil, nil, errNoOperators
	}
	vectors := make([][]float32, len(steps))
	for i, step := range steps {
		if step.Relation == "" {
			if vectors[i], err = m.encode(ctx, c, pool, step.Phrase); err != nil {
				return nil, nil, err
			}
			if step.Back {
				c.embedding.Operator.Mirror(vectors[i])
			}
			continue
		}
		link, err := c.link(step.Relation, step.Back)
		if err != nil {
			return nil, nil, err
		}
		vectors[i], links = c.embedding.Links.Row(int(link)), append(links, link)
	}
	if len(links) < len(steps) {
		links = nil
	}
	return c.embedding.Operator.Compose(vectors...), links, nil
}

func (c *contents) hasOperators() bool { return c.embedding != nil && c.embedding.Pairs == nil }

func (v vocabulary) step(link graph.Link) Step {
	relation := graph.RelationOf(link)
	return Step{Relation: v.relations.Name(relation), Back: link != graph.Forward(relation)}
}
