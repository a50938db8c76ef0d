package lacuna

import (
	"time"

	"github.com/lacuna/lacuna/internal/blend/order"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/train"
)

// plan is how much work each part of a run does. A resumed run keeps the plan that it began with.
type plan struct {
	Settings   Settings `json:"settings"`
	CheckFacts int      `json:"check_facts"`           // held-out facts that early stopping ranks
	FitQueries int      `json:"fit_queries"`           // asked to fit the probabilities
	BlendFacts int      `json:"blend_facts,omitempty"` // held-out facts that the blend is fitted on
}

// The shares of a budget that go to the default model's rules, and of the rest to its blend.
const miningShare, blendShare = 0.15, 0.25

// clock turns a time budget into a plan and a deadline.
type clock struct {
	end     time.Time // zero without a budget
	speed   float64   // floating-point operations a second; 0 without a budget
	blends  bool
	helpers int  // the other ranks, which share the training
	large   bool // the weights are written again before the model is
}

func newClock(start time.Time, budget time.Duration, pool *kernel.Pool) clock {
	if budget == 0 {
		return clock{}
	}
	return clock{end: start.Add(budget), speed: pool.Speed()}
}

func overdue(end time.Time) bool { return !end.IsZero() && time.Now().After(end) }

// querySeconds is the time to rank for one query and make use of its scores.
func (c clock) querySeconds(s Settings, entities int) float64 {
	const workPerScore = 200 // to store and scan it
	return (1.3*s.QueryWork(entities)+workPerScore*float64(entities))/c.speed + 20e-6
}

// answerSeconds is querySeconds for the finished model.
func (c clock) answerSeconds(s Settings, entities int) float64 {
	if c.blends {
		return c.querySeconds(s, entities) + order.Work(entities)/c.speed
	}
	return c.querySeconds(s, entities)
}

func (c clock) plan(given Settings, shape train.Shape, heldOut int) plan {
	const mostCheckWork, checkShare, fitShare = 1e12, 0.02, 0.05
	seconds := max(time.Until(c.end).Seconds(), 1e-9)
	if c.blends {
		seconds *= 1 - blendShare
	}
	s := given.WithDefaults(shape, seconds*c.speed*float64(1+c.helpers))
	checkQueries := min(max(mostCheckWork/s.QueryWork(shape.Entities), 2000), 2*mostHeldOut)
	fitQueries, blendFacts := checkQueries, 0.0
	if c.blends {
		fitQueries, blendFacts = 2.5*checkQueries, min(2*checkQueries, float64(mostBlendFacts(shape.Entities)))
	}
	if c.blends && shape.Entities >= rank.LargeGraph {
		fitQueries = 2 * checkQueries
	}
	if !c.end.IsZero() {
		checkQueries = min(checkQueries, max(checkShare*seconds/c.querySeconds(s, shape.Entities), 100))
		fitQueries = min(fitQueries, max(fitShare*seconds/c.answerSeconds(s, shape.Entities), 250))
	}
	return plan{s, min(int(checkQueries/2), heldOut), int(fitQueries), int(blendFacts)}
}

// mostBlendFacts is few on a large graph, where each query is dear and the weights leave little memory.
func mostBlendFacts(entities int) int {
	if entities >= rank.LargeGraph {
		return 3000
	}
	return 4 * mostHeldOut
}

// deadlines are when training and the blend must end for the probabilities to be fitted and the model saved in time.
func (c clock) deadlines(p plan, g *graph.Graph) (training, blending time.Time) {
	if c.end.IsZero() {
		return training, blending
	}
	const secondsPerFact = 2e-6 // to count the habits and sample the queries
	const balancing = 1.2       // which asks some more
	rest := balancing*float64(p.FitQueries)*c.answerSeconds(p.Settings, g.Entities()) + secondsPerFact*float64(g.Len())
	blending = c.end.Add(-time.Duration(rest*float64(time.Second)) - savingTime(p.Settings, g) - time.Until(c.end)/50)
	if training = blending; c.large {
		training = training.Add(-savingTime(p.Settings, g))
	}
	if !c.blends {
		return training, blending
	}
	return training.Add(-time.Duration(blendShare * float64(time.Until(c.end)))), blending
}

// checkingTime is a guess at how long a check of the held-out facts takes; 0 without a budget.
func (c clock) checkingTime(p plan, g *graph.Graph) time.Duration {
	if c.end.IsZero() {
		return 0
	}
	return time.Duration(2 * float64(p.CheckFacts) * c.querySeconds(p.Settings, g.Entities()) * float64(time.Second))
}

// savingTime is a cautious guess at how long one copy of the weights takes to write.
func savingTime(s Settings, g *graph.Graph) time.Duration {
	const nanosecondsPerFloat = 20
	return time.Duration(nanosecondsPerFloat * s.Floats() * g.Entities())
}
