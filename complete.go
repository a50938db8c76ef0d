package lacuna

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
)

// Search says which missing facts to list.
type Search struct {
	Top        int           // how many; 0 means 100
	Relations  []string      // of these relations only; none means all
	Entity     string        // with this entity at either end; empty means any
	Exhaustive bool          // ask about every entity and relation, even where the graph shows no sign of a gap
	Budget     time.Duration // the most time that the search may take
	Observer
}

// Finding is a fact that the graph seems to lack.
type Finding struct {
	Fact
	Probability float64
	Reason      Reason
}

// Complete trains a model on the facts and lists the likeliest missing ones. The budget of opt covers both.
func Complete(ctx context.Context, facts *Facts, opt Options, search Search) ([]Finding, error) {
	start, budget := time.Now(), opt.Budget
	_, err := search.resolve(facts.vocabulary())
	if _, unknown := errors.AsType[*NameError](err); err != nil && (!unknown || opt.Rules == nil) { // rules may bring new relations
		return nil, err
	}
	opt.Budget -= budget / 5
	model, err := Train(ctx, facts, opt)
	if err != nil {
		return nil, err
	}
	if budget > 0 {
		search.Budget = max(budget-time.Since(start), 1)
	}
	return model.Complete(ctx, search)
}

// Complete lists the likeliest facts that the model does not know, best first.
func (m *Model) Complete(ctx context.Context, search Search) (findings []Finding, err error) {
	start := time.Now()
	err = m.use(func(c *contents, judge *blend.Judge) error {
		s, err := search.resolve(c.vocabulary)
		if err == nil && search.Entity != "" {
			s.About = new(int32)
			*s.About, err = c.entity(search.Entity)
		}
		if err != nil {
			return err
		}
		if s.QueryWork = c.queryWork(m.Info()); c.auto != nil {
			s.Hunches = c.ruleScorer().Conclusions(s.Links)
		}
		if search.Budget > 0 {
			s.Deadline = start.Add(search.Budget - search.Budget/20)
		}
		found, inTime, err := judge.Complete(ctx, s)
		if err == nil && !inTime {
			search.notef("the budget cut the search short, so it may have passed over likelier facts")
		} else if err == nil && len(found) < s.Count {
			search.notef("there are only %d facts left to propose", len(found))
		}
		reasons := c.reasons(judge.Ranker.Pool, len(found), func(i int) graph.Edge { return found[i].Edge() })
		for i, f := range found {
			findings = append(findings, Finding{c.spell(f.Fact), blend.Probability(f.LogOdds), reasons[i]})
		}
		return err
	})
	return findings, err
}

func (s Search) resolve(names vocabulary) (blend.Search, error) {
	top := cmp.Or(s.Top, 100)
	links, err := names.links(s.Relations)
	return blend.Search{
		Count: top, Links: links, Exhaustive: s.Exhaustive,
		Observe: func(asked, planned int) {
			s.progress(Progress{Stage: "searching", Done: float64(asked), Total: float64(planned)})
		},
	}, cmp.Or(checkTop(top), err)
}
