package blend

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// Search says which missing facts to look for.
type Search struct {
	Count      int
	Links      []graph.Link         // both links of each relation that is wanted, sorted
	About      *int32               // the entity that each fact must have, if any
	Exhaustive bool                 // ask every query
	QueryWork  float64              // floating-point operations
	LargeFrom  int                  // the fewest entities of a large graph; 0 means the usual
	Deadline   time.Time            // zero for none
	Hunches    iter.Seq[graph.Fact] // may be nil: likely facts, known or not, the likeliest first; for a large graph
	Observe    func(asked, planned int)
}

// Finding is a missing fact.
type Finding struct {
	graph.Fact
	LogOdds float64
}

// The floating-point operations of a search: the least that it does, which on a small graph is every query, and the most.
// On a large graph, where no search comes near to asking every query, the most is for both ends together.
const leastWork, mostWork, mostLargeWork = 4e11, 4e13, 2e13

// Complete finds the likeliest facts that are not known. It asks the queries with the most room first, and stops
// when doubling their number has added next to nothing to the list.
func (j *Judge) Complete(ctx context.Context, s Search) (found []Finding, inTime bool, err error) {
	h := &hunt{Judge: j, Search: s, looked: time.Now(), judged: map[graph.Fact]bool{}, best: rank.NewTop[Finding](s.Count, rank.Excluded)}
	if err = h.takeDerived(ctx); err != nil {
		return nil, false, err
	}
	if model, ok := j.Ranker.Scorer.(*embed.Model); ok && model.Pairs != nil && s.About == nil {
		err = h.scanCells(ctx, model)
	} else {
		err = h.run(ctx)
	}
	if err != nil && err != errOutOfTime {
		return nil, false, err
	}
	return h.list(), err == nil, nil
}

var errOutOfTime = errors.New("out of time")

// hunt is a search under way.
type hunt struct {
	*Judge
	Search
	judged map[graph.Fact]bool
	best   *rank.Top[Finding]
	asked  int       // queries
	looked time.Time // at the clock
}

// chunk is how many queries are asked between looks at the floor and the clock.
func (h *hunt) chunk() int {
	chunk := 96 * int(min(max(2e8/h.QueryWork, 1), 10))
	if h.large() {
		return max(chunk, h.ranker().Block())
	}
	return chunk
}

func (h *hunt) large() bool { return h.Known.Entities() >= cmp.Or(h.LargeFrom, rank.LargeGraph) }

// mostLeads is how many more leads may be followed up: about as many as queries are asked, after a generous start.
// Only a model that scores nearly everything alike has so many.
func (h *hunt) mostLeads() int {
	if h.Exhaustive {
		return math.MaxInt32
	}
	return max(8*h.Count+int(2*leastWork/h.QueryWork)+h.asked-len(h.judged), h.chunk())
}

func (h *hunt) run(ctx context.Context) error {
	chunk := h.chunk()
	least := max(int(leastWork/h.QueryWork), h.Count, chunk)
	most, frugal := max(int(mostWork/h.QueryWork), 4*least), h.large() && !h.Exhaustive && h.About == nil
	if frugal {
		most = max(int(mostLargeWork/h.QueryWork), 4*least)
	}
	queries := h.plan(least, most)
	if frugal {
		hunches, err := h.hunches(ctx, most)
		if err != nil {
			return err
		}
		queries = interleave(hunches, queries)
	}

	h.looked = time.Now()

	// A first look at a few candidates of each query sets a floor, which spares the real one nearly all of its own.
	first := queries[:min(len(queries), max(chunk, h.Count/8))]
	for part := range slices.Chunk(first, chunk) {
		if err := h.ask(ctx, part, 2*h.Count/len(first)+1); err != nil {
			return err
		}
	}
	goal := least / 2
	if h.Exhaustive {
		goal = len(queries)
	}
	var before []Finding
	for part := range slices.Chunk(queries, chunk) {
		if err := h.ask(ctx, part, h.Count+h.mostLeads()/64); err != nil {
			return err
		}
		if h.asked += len(part); frugal && h.asked >= least && h.asked+len(h.judged) >= most {
			break
		}
		if h.asked >= goal {
			if len(before) == h.Count && newcomers(before, h.list()) <= h.Count/200 {
				break
			}
			before, goal = h.list(), 2*h.asked
		}
		h.Observe(h.asked, min(max(goal, least), len(queries)))
	}
	return nil
}

func newcomers(before, after []Finding) (count int) {
	old := make(map[graph.Fact]bool, len(before))
	for _, f := range before {
		old[f.Fact] = true
	}
	for _, f := range after {
		if !old[f.Fact] {
			count++
		}
	}
	return count
}

func (h *hunt) list() (findings []Finding) {
	for _, kept := range h.best.Best() {
		findings = append(findings, kept.Item)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.LogOdds, a.LogOdds) })
	return findings
}

// floor is the log-odds that one end of a fact must have, with the lift of its hint, for the fact to make the list.
func (h *hunt) floor() float64 {
	both := h.Odds.Both
	return (h.Odds.Curve.before(float64(h.best.Floor())) - both[0]) / (both[1] + both[2])
}

// lead is a candidate of which one end has been heard.
type lead struct {
	graph.Edge
	logOdds, hint float64
	promise       float64 // the log-odds, lifted by the hint
}

// leads is at most count candidates of a query whose promise reaches the floor.
func (h *hunt) leads(q graph.Query, row rank.Row, count int, floor float64) (leads []lead) {
	v := h.look(q, row)
	side := func(answer int32) float64 { return h.Odds.side(v.of(row.At(answer))) }
	take := func(answer int32, hint float64) {
		if logOdds := side(answer); logOdds+h.Odds.lift(hint) >= floor {
			leads = append(leads, lead{graph.Edge{Query: q, Answer: answer}, logOdds, hint, logOdds + h.Odds.lift(hint)})
		}
	}
	mayPass := func(answer int32, most float64) bool {
		return row.At(answer) > h.none() && side(answer)+h.Odds.lift(most) >= floor
	}
	for _, answer := range h.hinted(q, mayPass) {
		take(answer, h.hint(graph.Edge{Query: q, Answer: answer}))
		row.Set(answer, rank.Excluded)
	}
	for _, best := range row.Best(count, max(h.none(), h.Odds.scoreBelow(v, floor))) {
		take(best.Item, 0)
	}
	slices.SortStableFunc(leads, byPromise)
	return leads[:min(len(leads), count)]
}

func byPromise(a, b lead) int { return cmp.Compare(b.promise, a.promise) }

// ask judges from both ends the candidates of the queries that could make the list, at most each of a query.
func (h *hunt) ask(ctx context.Context, queries []graph.Query, each int) error {
	rows, floor := make([][]lead, len(queries)), h.floor()
	err := h.each(ctx, queries, func(i int, row rank.Row) { rows[i] = h.leads(queries[i], row, each, floor) })
	if err != nil {
		return err
	}
	leads := slices.Concat(rows...)
	slices.SortStableFunc(leads, byPromise)
	for leads = leads[:min(len(leads), h.mostLeads())]; ; {
		part := leads[:min(len(leads), max(h.chunk()/2, min(h.Count, 20*h.chunk())))]
		if err := h.follow(ctx, part); err != nil {
			return err
		}
		if h.outOfTime() {
			return errOutOfTime
		}
		if leads = leads[len(part):]; len(leads) == 0 {
			return nil
		}
	}
}

// outOfTime reports that another stretch like the last, and the reasons for the list, would pass the deadline.
func (h *hunt) outOfTime() bool {
	const perRow = 20 * time.Microsecond
	stretch := time.Since(h.looked)
	h.looked = time.Now()
	return !h.Deadline.IsZero() && time.Until(h.Deadline) < stretch+perRow*time.Duration(min(h.Count, len(h.judged)))
}

// follow asks the other end of each lead that still clears the floor.
func (h *hunt) follow(ctx context.Context, leads []lead) error {
	var reversed []graph.Edge
	var near []lead
	for _, lead := range leads {
		if lead.promise >= h.floor() && !h.judged[lead.Fact()] {
			h.judged[lead.Fact()] = true
			reversed, near = append(reversed, lead.Reverse()), append(near, lead)
		}
	}
	logOdds := make([]float64, len(reversed))
	err := h.examine(ctx, reversed, func(i int, _ float32, e evidence) {
		logOdds[i] = h.Odds.both(sides(near[i].logOdds, h.Odds.side(e), near[i].hint))
	})
	for i, edge := range reversed {
		h.best.Add(Finding{edge.Fact(), logOdds[i]}, float32(logOdds[i]))
	}
	if h.Count <= 20*h.chunk() {
		h.best.Best() // to raise the floor now; a long list is too slow to sort so often
	}
	return err
}

// scoreBelow is a score at or under which no candidate of a query reaches the given log-odds.
func (o *Odds) scoreBelow(v view, logOdds float64) float32 {
	if v.plain != nil {
		return v.plain.None
	}
	v.evidence[share] = 1 // the most it can be
	score := v.logTotal + (logOdds-o.side(v.evidence))/o.Side[logShare]
	return math.Nextafter32(float32(score), rank.Excluded)
}
