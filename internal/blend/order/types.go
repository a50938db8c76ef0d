package order

import "github.com/lacuna/lacuna/internal/graph"

// describeTypes says how usual each candidate's types are among the link's other answers.
func (c *clerk) describeTypes(d *dossier) {
	if c.Types == nil {
		return
	}
	back := graph.Inverse(d.Link)
	taste := c.Types.Taste(back)
	for i, candidate := range d.candidates {
		row, kinds := d.row(i), c.Types.Of(candidate)
		if len(kinds) == 0 {
			continue
		}
		own := flag(len(c.Facts.Answers(graph.Query{Entity: candidate, Link: back})) > 0)
		commonest, best, least := float32(0), float32(0), float32(1)
		for _, kind := range kinds {
			others := float32(taste.Of[kind]) - own
			rate := others / float32(c.Types.Size(kind))
			commonest, best, least = max(commonest, others/float32(taste.Holders+1)), max(best, rate), min(least, rate)
		}
		row[typeShare], row[typeBestRate], row[typeLeastRate], row[typeUnseen] = faint(commonest), faint(best), faint(least), flag(best == 0)
	}
}
