package rank

import (
	"math"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// outline is a [Row] of a large graph. Of each run of entities it holds only the highest score and the softmax's sum.
// A run is opened, which scores it again, when one of its scores is changed or may be among the best. So nothing is
// approximate, and a row takes a thirtieth of the memory.
type outline struct {
	model         *embed.Model
	query         []float32
	highest, sums []float32 // of each run that is not open
	shift         float32   // to add to the model's scores

	places []int32   // for each run, 1 + its place among those that are open
	opened []float32 // their scores, with the last run filled up
	masses []float32
}

// reset keeps the scratch memory.
func (o *outline) reset(model *embed.Model, query, highest, sums []float32) {
	o.model, o.query, o.highest, o.sums, o.shift, o.opened = model, query, highest, sums, 0, o.opened[:0]
	o.places = append(o.places[:0], make([]int32, len(highest))...)
}

func (o *outline) score(entity int) float32 {
	return o.model.Metric.Score(o.query, o.model.Entities.Row(entity)) + o.shift
}

// open gives the scores of a run, until the next is opened.
func (o *outline) open(run int) []float32 {
	if o.places[run] == 0 {
		for e := run * kernel.Run; e < (run+1)*kernel.Run; e++ {
			score := Excluded
			if e < o.model.Entities.Rows {
				score = o.score(e)
			}
			o.opened = append(o.opened, score)
		}
		o.places[run], o.highest[run] = int32(len(o.opened)/kernel.Run), Excluded
	}
	return o.opened[int(o.places[run]-1)*kernel.Run:][:kernel.Run]
}

func (o *outline) At(entity int32) float32 {
	if run := int(entity / kernel.Run); o.places[run] != 0 {
		return o.open(run)[entity%kernel.Run]
	}
	return o.score(int(entity))
}

func (o *outline) Set(entity int32, score float32) {
	o.open(int(entity / kernel.Run))[entity%kernel.Run] = score
}

func (o *outline) Shift(by float32) {
	o.shift += by
	kernel.Shift(o.highest, by)
	kernel.Shift(o.opened, by)
}

func (o *outline) ExcludeAll() { o.Shift(Excluded) }

// weigh sets the masses: for each run that is not open, its sum of exp(score - highest). The total is over all runs.
func (o *outline) weigh() (highest, total float32) {
	if highest = max(kernel.Max(o.highest), kernel.Max(o.opened)); highest == Excluded {
		return highest, 0
	}
	o.masses = append(o.masses[:0], o.highest...)
	kernel.Exponentiate(o.masses, highest)
	return highest, kernel.Dot.Score(o.masses, o.sums) + kernel.SumExp(o.opened, highest)
}

func (o *outline) LogSumExp() float64 {
	highest, total := o.weigh()
	return float64(highest) + math.Log(float64(total))
}

// slack is more than the rounding by which a run's highest may differ from its best score once it is open.
func (o *outline) slack(score float32) float32 {
	return float32(1e-4 * (1 + min(math.Abs(float64(score))+math.Abs(float64(o.shift)), 1e30)))
}

func (o *outline) Best(count int, floor float32) []Scored[int32] {
	least := floor // that so many scores are known to reach
	for _, known := range [][]float32{o.opened, o.highest} {
		if count > 0 && count <= len(known) {
			if best := Best(known, count, least); len(best) == count {
				least = best[count-1].Score
			}
		}
	}
	least -= 2 * o.slack(least)
	top := NewTop[int32](count, max(floor, least))
	for run, highest := range o.highest {
		if highest > least || o.places[run] != 0 {
			for i, score := range o.open(run) {
				top.Add(int32(run*kernel.Run+i), score)
			}
		}
	}
	return top.Best()
}

func (o *outline) Above(score float32) int {
	least := score - o.slack(score)
	for run, highest := range o.highest {
		if highest > least {
			o.open(run)
		}
	}
	return Whole(o.opened).Above(score)
}

func (o *outline) Draw(count int, rng *rand.Rand) []Scored[int32] {
	highest, total := o.weigh()
	if highest == Excluded {
		return nil
	}
	d := newDraw(highest, total, count, rng)
	for run, mass := range o.masses {
		if o.places[run] != 0 || !d.passes(mass*o.sums[run]) {
			d.search(run*kernel.Run, o.open(run))
		}
	}
	return d.drawn
}

// outlineBlock is how many queries share a pass over the table, and atOnce how many of their rows are in use together.
// A hub's row may come to be open throughout.
const outlineBlock, atOnce = 192, 12

// outlines is a ranker's memory for them.
type outlines struct {
	vectors, highest, sums kernel.Matrix
	rows                   []Row
}

// eachOutline visits the rows of some queries, a few at a time.
func (r *Ranker) eachOutline(queries []graph.Query, visit func([]Row)) error {
	s, pool, model := &r.outlines, r.Pool, r.base().(*embed.Model)
	runs := (model.Entities.Rows + kernel.Run - 1) / kernel.Run
	s.vectors.Resize(len(queries), model.Entities.Cols)
	s.highest.Resize(len(queries), runs)
	s.sums.Resize(len(queries), runs)
	model.Ask(pool, s.vectors, queries)
	if err := model.Summarise(pool, s.highest, s.sums, s.vectors); err != nil {
		return err
	}
	for len(s.rows) < max(atOnce, 2*pool.Threads()) {
		s.rows = append(s.rows, &outline{})
	}
	for first := 0; first < len(queries); first += len(s.rows) {
		rows := s.rows[:min(len(s.rows), len(queries)-first)]
		for i, row := range rows {
			row.(*outline).reset(model, s.vectors.Row(first+i), s.highest.Row(first+i), s.sums.Row(first+i))
		}
		visit(rows)
	}
	return nil
}
