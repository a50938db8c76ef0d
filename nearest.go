package lacuna

import (
	"cmp"
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/text"
)

// Neighbour is a phrase, a path of two relations, or a relation, and the cosine of its vector with another.
type Neighbour struct {
	Kind       string // "phrase", "path" or "relation"
	Steps      Steps
	Similarity float32
}

// Nearest lists the top phrases, then paths, then relations, whose operators are most like that of some steps.
// The phrases are among the text's 2,000 commonest, and the paths among those that the facts have.
func (m *Model) Nearest(ctx context.Context, steps Steps, top int) (neighbours []Neighbour, err error) {
	if err := cmp.Or(checkTop(top), steps.check()); err != nil {
		return nil, err
	}
	err = m.use(func(c *contents, judge *blend.Judge) error {
		vector, links, err := m.compose(ctx, c, judge.Ranker.Pool, steps)
		if err != nil {
			return err
		}
		if c.corpus != nil {
			neighbours = c.nearestPhrases(steps, vector, top)
		}
		relations, paths := rank.NewTop[[]graph.Link](top, rank.Excluded), rank.NewTop[[]graph.Link](top, rank.Excluded)
		offer := func(to *rank.Top[[]graph.Link], path ...graph.Link) {
			// A path through the relation itself is near it for no reason worth telling.
			if !slices.Equal(path, links) && (len(links) != 1 || !slices.Contains(path, links[0])) {
				to.Add(path, embed.Cosine(vector, c.embedding.Path(path...)))
			}
		}
		for first := range graph.Link(c.embedding.Links.Rows) {
			offer(relations, first)
			for _, second := range c.habits.After(first) {
				if !c.betterSwapped(links, first, second) {
					offer(paths, first, second)
				}
			}
		}
		neighbours = slices.Concat(neighbours, c.neighbours("path", paths), c.neighbours("relation", relations))
		return nil
	})
	return neighbours, err
}

// betterSwapped chooses between two orders of a path, which have the same vector: the one whose start is more like that
// of the links asked about.
func (c *contents) betterSwapped(asked []graph.Link, first, second graph.Link) bool {
	if !slices.Contains(c.habits.After(second), first) {
		return false
	}
	var usual []graph.Link // at that start, the commonest first
	if len(asked) > 0 {
		usual = c.habits.After(graph.Inverse(asked[0]))
	}
	place := func(link graph.Link) uint { return uint(slices.Index(usual, link)) } // the last if it is not there
	return cmp.Or(cmp.Compare(place(second), place(first)), cmp.Compare(second, first)) < 0
}

func (v vocabulary) neighbours(kind string, paths *rank.Top[[]graph.Link]) (neighbours []Neighbour) {
	for _, path := range paths.Best() {
		n := Neighbour{Kind: kind, Similarity: path.Score}
		for _, link := range path.Item {
			n.Steps = append(n.Steps, v.step(link))
		}
		neighbours = append(neighbours, n)
	}
	return neighbours
}

func (c *contents) nearestPhrases(asked Steps, vector []float32, count int) (neighbours []Neighbour) {
	mirrored, vectors := slices.Clone(vector), kernel.MatrixOf(c.corpus.vectors, len(vector))
	c.embedding.Operator.Mirror(mirrored)
	top := rank.NewTop[Step](count, rank.Excluded)
	itself, isKnown := c.corpus.phrases.ID(text.Phrase(asked[0].Phrase))
	for i, phrase := range c.corpus.common {
		if len(asked) == 1 && asked[0].Relation == "" && isKnown && phrase == itself {
			continue
		}
		forth, back := embed.Cosine(vector, vectors.Row(i)), embed.Cosine(mirrored, vectors.Row(i))
		top.Add(Step{Phrase: c.corpus.phrases.Name(phrase), Back: back > forth}, max(forth, back))
	}
	for _, step := range top.Best() {
		neighbours = append(neighbours, Neighbour{"phrase", Steps{step.Item}, step.Score})
	}
	return neighbours
}
