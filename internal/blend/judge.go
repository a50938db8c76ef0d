// Package blend turns scores and the known facts into probabilities and reasons, and finds the likeliest missing facts.
package blend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
)

// Judge gives probabilities to facts that are not known. One goroutine uses it at a time.
type Judge struct {
	Ranker *rank.Ranker
	Known  *graph.Graph
	Habits *Habits
	Odds   Odds
	Plain  *Plain // nil for a scorer whose scores mean something only within a query
	Logic  *Logic // nil without rules or false facts
	Types  *Types // nil without types
}

// Plain is how to read a score that stands for a probability by itself.
type Plain struct {
	Logit   func(score float32) float64
	None    float32 // the score of what is no candidate
	Highest float32
}

// The plain readings.
var (
	Logits      = &Plain{func(score float32) float64 { return float64(score) }, rank.Excluded, 100}
	Confidences = &Plain{func(score float32) float64 { return max(min(logOddsOf(float64(score)), 20), -50) }, 0, 1}
)

// PlainOdds take a plain scorer at its word.
var PlainOdds = Odds{Side: evidence{logit: 1}, Both: [4]float64{0, 0.5, 0.5}}

// none is the score that a candidate must be above.
func (j *Judge) none() float32 {
	if j.Plain != nil {
		return j.Plain.None
	}
	return rank.Excluded
}

// Odds weighs the evidence. Each end of a fact gives log-odds of its own, and the fact's follow from the two
// and from the hint of its pair.
type Odds struct {
	Side  evidence   `json:"side"`
	Both  [4]float64 `json:"both"` // a constant, the higher side, the lower side, the hint
	Curve curve      `json:"curve,omitempty"`
}

// Sharpness is what scores must be multiplied by to differ as log-odds do.
func (o Odds) Sharpness() float64 { return o.Side[logShare] }

// view is what a query's row of scores says about all its candidates alike.
type view struct {
	evidence
	plain    *Plain
	logTotal float64 // of the candidates' exponentiated scores
	logKnown float64 // of the known answers'
	answers  int     // how many those are
}

// OddLoop reports a link from an entity to itself, under a relation that has none.
func (j *Judge) OddLoop(e graph.Edge) bool {
	return e.Answer == e.Entity && j.Habits.Loops[e.Link] == 0
}

// unfit reports an edge that the scorer has no say about, so that only a rule can make it likely.
func (j *Judge) unfit(e graph.Edge) bool { return j.OddLoop(e) || j.Types.RulesOut(e) }

// each visits the row of each query, on several threads.
func (j *Judge) each(ctx context.Context, queries []graph.Query, visit func(query int, row rank.Row)) error {
	return j.ranker().EachRow(ctx, queries, visit)
}

func (j *Judge) ranker() *rank.Ranker {
	if j.Ranker.Known = j.Known; j.Types != nil { // misfits are all over a row
		j.Ranker.OutlineFrom = math.MaxInt
	}
	return j.Ranker
}

// look takes what is no candidate out of a query's scores, and sums up the rest.
func (j *Judge) look(q graph.Query, row rank.Row) view {
	answers := j.Logic.withCertain(q, j.Known.Answers(q))
	known := rank.Take(row, answers)
	if j.OddLoop(graph.Edge{Query: q, Answer: q.Entity}) {
		row.Set(q.Entity, rank.Excluded)
	}
	j.Logic.exclude(q, row)
	j.Types.exclude(q, row)
	if j.Plain != nil {
		return view{evidence: evidence{constant: 1}, plain: j.Plain}
	}
	return j.viewOf(q, row.LogSumExp(), kernel.LogSumExp(known), len(answers))
}

func (j *Judge) viewOf(q graph.Query, logTotal, logKnown float64, answers int) view {
	v := view{evidence: evidence{constant: 1}, logTotal: logTotal, logKnown: logKnown, answers: answers}
	logRoom := math.Log(j.Habits.RoomOf(j.Known, q, answers))
	if answers == 0 {
		v.evidence[unanswered], v.evidence[emptyRoom] = 1, logRoom
		return v
	}
	const extreme = 30
	count := math.Log(float64(answers))
	v.evidence[room], v.evidence[logAnswers] = logRoom, count
	v.evidence[surplus] = count - softplus(min(logKnown-logTotal, extreme))
	return v
}

// forgetting is the view of a query if one of its known answers, with the given score, were a candidate.
func (j *Judge) forgetting(v view, q graph.Query, score float32) view {
	if v.plain != nil {
		return v
	}
	own := float64(score)
	logKnown := v.logKnown + math.Log1p(-min(math.Exp(own-v.logKnown), 1-1e-6))
	return j.viewOf(q, own+softplus(v.logTotal-own), logKnown, v.answers-1)
}

func (v view) of(score float32) evidence {
	if v.plain != nil {
		v.evidence[logit] = v.plain.Logit(score)
		return v.evidence
	}
	v.evidence[logShare] = float64(score) - v.logTotal
	v.evidence[share] = math.Exp(v.evidence[logShare])
	return v.evidence
}

func (o *Odds) side(e evidence) float64 { return dot(o.Side[:], e[:]) }

func (o *Odds) both(whole []float64) float64 { return o.Curve.at(dot(o.Both[:], whole)) }

// alone is the log-odds of a fact of which one end is heard.
func (o *Odds) alone(e evidence) float64 { return o.Curve.at(o.side(e)) }

// sides is the evidence about a whole fact.
func sides(a, b, hint float64) []float64 { return []float64{1, max(a, b), min(a, b), hint} }

// lift is what a hint is worth, as log-odds at both ends.
func (o *Odds) lift(hint float64) float64 { return hint * o.Both[3] / (o.Both[1] + o.Both[2]) }

// Answer is a candidate's score and its log-odds, from the side that was asked.
type Answer struct {
	graph.Edge
	Score   float32
	LogOdds float64
}

// Answers is the count best candidates for a query.
func (j *Judge) Answers(ctx context.Context, q graph.Query, count int) (answers []Answer, err error) {
	err = j.ranker().OneRow(ctx, q, func(row rank.Row) {
		derived := slices.DeleteFunc(j.Logic.derivedAnswers(q), func(e graph.Edge) bool { return j.Known.Has(e) || j.Logic.Forbids(e) })
		own := make([]float32, len(derived))
		for i, e := range derived {
			own[i] = row.At(e.Answer)
		}
		v := j.look(q, row)
		for _, best := range row.Best(count, j.none()) {
			if _, derived := j.Logic.Derivation(graph.Edge{Query: q, Answer: best.Item}.Fact()); !derived {
				answers = append(answers, Answer{graph.Edge{Query: q, Answer: best.Item}, best.Score, j.Odds.alone(v.of(best.Score))})
			}
		}
		for i, e := range derived {
			logOdds := j.Logic.logOdds(e)
			if !j.unfit(e) {
				logOdds = max(logOdds, j.Odds.alone(v.of(own[i])))
			}
			answers = append(answers, Answer{e, j.raise(v, e, own[i]), logOdds})
		}
		slices.SortStableFunc(answers, func(a, b Answer) int { return cmp.Or(cmp.Compare(b.LogOdds, a.LogOdds), cmp.Compare(b.Score, a.Score)) })
		answers = answers[:min(len(answers), count)]
	})
	return answers, err
}

// Place is how many answers come before one in [Judge.Answers], of which the first few are given. A known answer, and
// one that comes after all of those, is placed by its score. It is -1 for any other that is no candidate.
func (j *Judge) Place(ctx context.Context, e graph.Edge, first []Answer) (place int, err error) {
	if place = slices.IndexFunc(first, func(a Answer) bool { return a.Edge == e }); place >= 0 {
		return place, nil
	}
	err = j.each(ctx, []graph.Query{e.Query}, func(_ int, row rank.Row) {
		own := row.At(e.Answer)
		if j.look(e.Query, row); !j.Known.Has(e) && row.At(e.Answer) <= j.none() {
			return
		}
		place = 0
		for _, a := range first {
			if row.Set(a.Answer, rank.Excluded); a.Score > own || !j.Known.Has(e) {
				place++
			}
		}
		place += row.Above(max(own, j.none()))
	})
	return place, err
}

// examine scores the edges, asking each distinct query once, and visits them on several threads.
// A known edge gets the evidence that it would have if it alone were missing.
func (j *Judge) examine(ctx context.Context, edges []graph.Edge, visit func(edge int, score float32, e evidence)) error {
	order := make([]int, len(edges))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(edges[a].Entity, edges[b].Entity), cmp.Compare(edges[a].Link, edges[b].Link))
	})
	var queries []graph.Query
	var starts []int
	for at, i := range order {
		if at == 0 || edges[i].Query != queries[len(queries)-1] {
			queries, starts = append(queries, edges[i].Query), append(starts, at)
		}
	}
	starts = append(starts, len(order))
	own := make([]float32, len(edges))
	return j.each(ctx, queries, func(query int, row rank.Row) {
		asked := order[starts[query]:starts[query+1]]
		for _, i := range asked {
			own[i] = row.At(edges[i].Answer)
		}
		v := j.look(queries[query], row)
		for _, i := range asked {
			seen := v
			if j.Known.Has(edges[i]) {
				seen = j.forgetting(v, queries[query], own[i])
			}
			visit(i, j.raise(v, edges[i], own[i]), seen.of(own[i]))
		}
	})
}

// Verdict is a fact's score, from head to tail, and its probability, from both ends.
type Verdict struct {
	Score       float32
	Probability float64
}

// Verdicts judges any facts. A known one has probability 1, and a forbidden one 0.
func (j *Judge) Verdicts(ctx context.Context, facts []graph.Fact) ([]Verdict, error) {
	edges := bothEnds(facts)
	scores, logOdds := make([]float32, len(edges)), make([]float64, len(edges))
	err := j.examine(ctx, edges, func(i int, score float32, e evidence) { scores[i], logOdds[i] = score, j.Odds.side(e) })
	verdicts := make([]Verdict, len(facts))
	for i, f := range facts {
		verdicts[i].Score = scores[2*i]
		switch {
		case j.Known.Has(f.Edge()):
			verdicts[i].Probability = 1
		case j.Logic.Forbids(f.Edge()):
		case j.unfit(f.Edge()) || scores[2*i] <= j.none():
			verdicts[i].Probability = Probability(j.Logic.logOdds(f.Edge()))
		default:
			whole := sides(logOdds[2*i], logOdds[2*i+1], j.hint(f.Edge()))
			verdicts[i].Probability = Probability(max(j.Logic.logOdds(f.Edge()), j.Odds.both(whole)))
		}
	}
	return verdicts, err
}

func bothEnds(facts []graph.Fact) []graph.Edge {
	edges := make([]graph.Edge, 0, 2*len(facts))
	for _, f := range facts {
		edges = append(edges, f.Edge(), f.Edge().Reverse())
	}
	return edges
}

// Probability converts log-odds. Only certainty gives 1.
func Probability(logOdds float64) float64 {
	if math.IsInf(logOdds, 1) {
		return 1
	}
	return min(1/(1+math.Exp(-logOdds)), 1-1e-6)
}

func logOddsOf(probability float64) float64 { return math.Log(probability / (1 - probability)) }

func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func dot(x, y []float64) (total float64) {
	for i := range x {
		total += x[i] * y[i]
	}
	return total
}
