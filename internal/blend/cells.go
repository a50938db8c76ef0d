package blend

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// scanCells searches a universal schema, whose candidates are few enough to score all: relations times pairs.
func (h *hunt) scanCells(ctx context.Context, model *embed.Model) error {
	links := slices.DeleteFunc(slices.Clone(h.Links), func(l graph.Link) bool { return l != graph.Forward(graph.RelationOf(l)) })
	pairs, pool, v := model.Pairs.Facts(), h.Ranker.Pool, view{evidence: evidence{constant: 1}, plain: h.Plain}
	logOdds := func(score float32) float64 {
		side := h.Odds.side(v.of(score))
		return h.Odds.both(sides(side, side, 0))
	}
	var vectors, scores kernel.Matrix
	done := 0
	for part := range slices.Chunk(links, 48) {
		if err := ctx.Err(); err != nil {
			return err
		}
		pool.Gather(&vectors, model.Links, part)
		scores.Resize(len(part), len(pairs))
		pool.Compare(scores, vectors, model.Entities, model.Metric, kernel.Exact)
		for i, link := range part {
			// The product rounds otherwise than a single cell does, so it only screens.
			const slack = 1e-3
			least := float32((h.floor()-h.Odds.Side[constant])/h.Odds.Side[logit]) - slack
			for row, score := range scores.Row(i) {
				if score < least {
					continue
				}
				f := graph.Fact{Head: pairs[row].Head, Relation: graph.RelationOf(link), Tail: pairs[row].Tail}
				if !h.judged[f] && !h.Known.Has(f.Edge()) && !h.unfit(f.Edge()) && !h.Logic.Forbids(f.Edge()) {
					found := Finding{f, logOdds(model.CellScore(int32(row), f.Relation))}
					h.best.Add(found, float32(found.LogOdds))
				}
			}
		}
		if done += len(part); done < len(links) && h.outOfTime() {
			return errOutOfTime
		}
		h.Observe(done, len(links))
	}
	return nil
}
