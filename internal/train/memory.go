package train

// Bytes estimates what one of so many ranks holds while it trains, beside the graphs. Kept is what outlasts [Trainer.Finish].
func (s Settings) Bytes(g Shape, ranks int) (training, kept float64) {
	const float, perGroup, perEntity = 4, 16, 25 // the last for chains of parts and for sampling
	rows := float64(g.Entities)
	if s.Paired() {
		rows = float64(g.Facts)
	}
	table, copies := float*float64(s.Floats())*rows/float64(ranks), 3.0 // current, average and best
	kept = 2 * table
	if s.Lean(g.Entities) {
		copies, kept = 1, table
	}
	copies += map[string]float64{Adagrad: 1, Adam: 2}[s.Optimizer]
	if ranks > 1 {
		kept = 0 // it is a file
	}
	shared := float64(g.Entities)
	if s.Samples != All {
		shared = min(shared, float64(s.Samples))
	}
	groups := min(float64(2*g.Facts), float64(g.Queries+2*g.Facts/s.groupLimit()))
	cases, columns, floats := min(float64(s.Batch), groups), shared/float64(ranks), float64(s.Floats())
	batch := float * (cases*(columns+8*floats) + columns*floats)
	if s.Form().Metric.NeedsScores() {
		batch += float * cases * columns
	}
	return copies*table + batch + perGroup*groups + perEntity*rows, kept
}
