package order

import "github.com/lacuna/lacuna/internal/text/wording"

// featureCount leaves out those of the wording where there is none.
func (s *Sources) featureCount() int {
	if s.Wording == nil {
		return wordingMean
	}
	return Features
}

// describeWording says how often the words between the query's entity and each candidate come with the link.
func (c *clerk) describeWording(d *dossier) {
	if c.Wording == nil {
		return
	}
	highest := float32(0)
	c.Wording.Answers(d.Query, func(answer int32, reading wording.Reading) {
		if place := c.places[answer]; place > 0 {
			row := d.row(int(place - 1))
			row[wordingMean], row[wordingLogMean], row[wordingBest] = 4*reading.Mean, 2*faint(reading.Mean), 3*reading.Best
			highest = max(highest, row[wordingLogMean])
		}
	})
	d.set(queryBestWording, highest)
}
