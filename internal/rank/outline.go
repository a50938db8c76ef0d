package rank

import (
	"math"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// outline is a [Row] of a large graph. Of each run of entities it holds only a bound on the scores and the softmax's
// sum. A run is opened, which scores it again, when one of its scores is changed or may be among the best. So a row
// takes a thirtieth of the memory. The known answers are held aside, or a hub's would open every run.
type outline struct {
	model         *embed.Model
	query         []float32
	highest, sums []float32    // of each run that is not open
	aside         *embed.Aside // a score there is Excluded once its run is open
	last          int          // the place in it that was looked up last
	screened      bool         // the bounds and sums are from sketches
	shift         float32      // to add to the model's scores

	places []int32   // for each run, 1 + its place among those that are open
	opened []float32 // their scores, with the last run filled up
	masses []float32
}

// reset keeps the scratch memory.
func (o *outline) reset(model *embed.Model, query, highest, sums []float32, aside *embed.Aside) {
	o.model, o.query, o.highest, o.sums, o.aside, o.last, o.shift, o.opened = model, query, highest, sums, aside, 0, 0, o.opened[:0]
	o.places = append(o.places[:0], make([]int32, len(highest))...)
	for run, bound := range highest {
		if bound == Excluded { // all of it is aside
			sums[run] = 0
		}
	}
}

func (o *outline) score(entity int32) float32 {
	return o.model.Metric.Score(o.query, o.model.Vector(entity)) + o.shift
}

// open gives the scores of a run, until the next is opened.
func (o *outline) open(run int) []float32 {
	if o.places[run] == 0 {
		place := o.aside.From(run * kernel.Run)
		for e := int32(run * kernel.Run); e < int32((run+1)*kernel.Run); e++ {
			score := Excluded
			if place < len(o.aside.Rows) && o.aside.Rows[place] == e {
				score, o.aside.Scores[place] = o.aside.Scores[place], Excluded
				place++
			} else if int(e) < o.model.Entities.Rows {
				score = o.score(e)
			}
			o.opened = append(o.opened, score)
		}
		o.places[run], o.highest[run] = int32(len(o.opened)/kernel.Run), Excluded
	}
	return o.opened[int(o.places[run]-1)*kernel.Run:][:kernel.Run]
}

// held is where an entity's score is kept, or nil.
func (o *outline) held(entity int32) *float32 {
	if run := int(entity / kernel.Run); o.places[run] != 0 {
		return &o.open(run)[entity%kernel.Run]
	}
	rows := o.aside.Rows
	for range 2 { // known answers are mostly asked for in order
		if o.last < len(rows) && rows[o.last] == entity {
			return &o.aside.Scores[o.last]
		}
		o.last++
	}
	if o.last = o.aside.From(int(entity)); o.last < len(rows) && rows[o.last] == entity {
		return &o.aside.Scores[o.last]
	}
	return nil
}

func (o *outline) At(entity int32) float32 {
	if score := o.held(entity); score != nil {
		return *score
	}
	return o.score(entity)
}

func (o *outline) Set(entity int32, score float32) {
	place := o.held(entity)
	if place == nil {
		place = &o.open(int(entity / kernel.Run))[entity%kernel.Run]
	}
	*place = score
}

func (o *outline) Shift(by float32) {
	o.shift += by
	kernel.Shift(o.highest, by)
	kernel.Shift(o.opened, by)
	kernel.Shift(o.aside.Scores, by)
}

func (o *outline) ExcludeAll() { o.Shift(Excluded) }

// weigh sets the masses: for each run that is not open, its exp(bound - highest). The total is over all scores.
func (o *outline) weigh() (highest, total float32) {
	if highest = max(kernel.Max(o.highest), kernel.Max(o.opened), kernel.Max(o.aside.Scores)); highest == Excluded {
		return highest, 0
	}
	o.masses = append(o.masses[:0], o.highest...)
	kernel.Exponentiate(o.masses, highest)
	return highest, kernel.Dot.Score(o.masses, o.sums) + kernel.SumExp(o.opened, highest) + kernel.SumExp(o.aside.Scores, highest)
}

// LogSumExp scores the best runs again first. They may hold most of the sum, which a sketch gives only roughly.
func (o *outline) LogSumExp() float64 {
	if o.screened {
		o.Best(16, Excluded)
	}
	highest, total := o.weigh()
	return float64(highest) + math.Log(float64(total))
}

// openAside opens the runs in which a score above the given one is held aside.
func (o *outline) openAside(score float32) {
	for i, row := range o.aside.Rows {
		if o.aside.Scores[i] > score {
			o.open(int(row / kernel.Run))
		}
	}
}

// openFrom opens every run that may have a score as high as the given one.
func (o *outline) openFrom(score float32) {
	// A run's highest is rounded otherwise than its scores are once it is open.
	score -= float32(2e-5 * (1 + min(math.Abs(float64(score))+math.Abs(float64(o.shift)), 1e30)))
	o.openAside(score)
	for run, highest := range o.highest {
		if highest > score {
			o.open(run)
		}
	}
}

func (o *outline) Best(count int, floor float32) []Scored[int32] {
	if count <= 0 {
		return nil
	}
	least := floor // that so many scores are known to reach
	raise := func() {
		if best := Best(o.opened, count, least); len(best) == count {
			least = max(floor, math.Nextafter32(best[count-1].Score, Excluded))
		}
	}
	raise()
	for _, run := range Best(o.highest, count, least) {
		o.open(int(run.Item))
	}
	raise()
	o.openFrom(least)
	top := NewTop[int32](count, least)
	for run, place := range o.places {
		if place != 0 {
			for i, score := range o.open(run) {
				top.Add(int32(run*kernel.Run+i), score)
			}
		}
	}
	return top.Best()
}

func (o *outline) Above(score float32) int {
	o.openFrom(score)
	return Whole(o.opened).Above(score)
}

func (o *outline) Draw(count int, rng *rand.Rand) []Scored[int32] {
	o.openAside(Excluded)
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

// sweepBlock is how many queries share a pass over the table, and atOnce how many of their rows are in use together.
const sweepBlock, atOnce = 192, 12

// outlines is a ranker's memory for them.
type outlines struct {
	vectors, highest, sums kernel.Matrix
	aside                  [sweepBlock]embed.Aside
	rows                   []Row
}

// eachOutline visits the rows of some queries, a few at a time. With screened, there is one.
func (r *Ranker) eachOutline(queries []graph.Query, screened bool, visit func([]Row)) (err error) {
	s, pool, model := &r.outlines, r.Pool, r.base().(*embed.Model)
	runs, aside := (model.Entities.Rows+kernel.Run-1)/kernel.Run, s.aside[:len(queries)]
	s.vectors.Resize(len(queries), model.Entities.Cols)
	s.highest.Resize(len(queries), runs)
	s.sums.Resize(len(queries), runs)
	model.Ask(pool, s.vectors, queries)
	for i, q := range queries {
		if aside[i].Reset(nil); r.Known != nil {
			aside[i].Reset(r.Known.Answers(q))
		}
	}
	if screened {
		err = model.Screen(pool, s.highest.Row(0), s.sums.Row(0), s.vectors.Row(0), &aside[0])
	} else {
		err = model.Summarise(pool, s.highest, s.sums, s.vectors, aside)
	}
	if err != nil {
		return err
	}
	for len(s.rows) < max(atOnce, 2*pool.Threads()) {
		s.rows = append(s.rows, &outline{})
	}
	for first := 0; first < len(queries); first += len(s.rows) {
		rows := s.rows[:min(len(s.rows), len(queries)-first)]
		for i, row := range rows {
			row.(*outline).reset(model, s.vectors.Row(first+i), s.highest.Row(first+i), s.sums.Row(first+i), &aside[first+i])
			row.(*outline).screened = screened
		}
		visit(rows)
	}
	return nil
}
