package order

import (
	"cmp"
	"slices"

	"github.com/lacuna/lacuna/internal/rules"
)

// ballot is what the rules say of one candidate.
type ballot struct {
	count                                   int32
	odds, best, second, sum, narrow, denial float32
	byLength                                [4]float32
}

// countVotes takes the candidates so far to be those that a broad rule is tried on.
func (c *clerk) countVotes(d *dossier) {
	c.votes.reset()
	for hit := range c.Rules.Hits(d.Query, d.candidates) {
		kind, narrow := min(hit.Length, 3), hit.Weight/float32(len(hit.Answers))
		if hit.Broad {
			narrow = 0
		}
		for _, answer := range hit.Answers {
			b := c.votes.touch(answer)
			if hit.Denies {
				b.denial = max(b.denial, hit.Weight)
				continue
			}
			if b.count == 1 {
				b.second = hit.Weight
			}
			b.odds = rules.Combined(b.odds, hit.Weight, int(b.count))
			b.count, b.best, b.sum, b.narrow = b.count+1, max(b.best, hit.Weight), b.sum+hit.Weight, b.narrow+narrow
			b.byLength[kind] = max(b.byLength[kind], hit.Weight)
		}
	}
}

func (c *clerk) describeRules(d *dossier) {
	odds := make([]float32, len(d.candidates))
	for i, candidate := range d.candidates {
		row, b := d.row(i), c.votes.of(candidate)
		row[ruleOdds], row[ruleLogOdds], row[ruleBest], row[ruleSecond] = 3*b.odds, faint(b.odds), 3*b.best, 3*b.second
		row[ruleSum], row[ruleCount], row[ruleNarrow], row[ruleDenial] = squash(4*b.sum), squash(b.count), faint(b.narrow), b.denial
		for kind, weight := range b.byLength {
			row[ruleByLength+kind] = faint(weight / 10)
		}
		odds[i] = b.odds
	}
	slices.SortFunc(odds, func(a, b float32) int { return cmp.Compare(b, a) })
	for i, candidate := range d.candidates {
		better, _ := slices.BinarySearchFunc(odds, c.votes.of(candidate).odds, func(a, b float32) int { return cmp.Compare(b, a) })
		d.row(i)[rulePlace], d.row(i)[queryBestRule] = squash(better), 3*odds[0]
	}
}
