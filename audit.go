package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/audit"
	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// Scrutiny says which of the given facts [Audit] lists.
type Scrutiny struct {
	Top       int      // how many; 0 means 100
	Relations []string // of these relations only; none means all
	Wrong     float64  // the share of the given facts that is taken to be wrong; 0 means 0.02
}

// Suspect is a given fact that may be wrong.
type Suspect struct {
	Fact
	Probability float64 // that it is true
	Reason      string  // to doubt it
}

// Audit lists the given facts that are most likely to be wrong, worst first. Each is judged by a model that did not
// learn it. The options are those of each such model, but for the budget, which covers the whole call.
func Audit(ctx context.Context, facts *Facts, opt Options, s Scrutiny) ([]Suspect, error) {
	start := time.Now()
	if err := cmp.Or(opt.Check(), s.Check(opt)); err != nil {
		return nil, err
	}
	opt.Valid = &Facts{}
	a := &auditor{run: &run{Options: opt, names: facts.vocabulary(), pool: kernel.NewPool(opt.Threads), audits: true}, wrong: cmp.Or(s.Wrong, 0.02)}
	defer a.pool.Close()
	if opt.Budget > 0 {
		a.end = start.Add(opt.Budget - opt.Budget/20)
	}
	links, err := a.names.links(s.Relations)
	if err != nil {
		return nil, err
	}
	a.wanted = func(f graph.Fact) bool { _, found := slices.BinarySearch(links, f.Edge().Link); return found }
	if err := a.gatherAll(ctx, facts); err != nil {
		return nil, err
	}
	if err := a.examineFolds(ctx); err != nil {
		return nil, err
	}
	doubts, err := a.doubts(ctx)
	if err != nil {
		return nil, err
	}
	suspects := make([]Suspect, min(len(doubts), cmp.Or(s.Top, 100)))
	a.pool.For(len(suspects), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			suspects[i] = Suspect{a.names.spell(doubts[i].Fact), 1 - doubts[i].wrong, a.objection(doubts[i])}
		}
	})
	return suspects, nil
}

// Check finds an option that an audit cannot follow, as [Audit] does before it starts.
func (s Scrutiny) Check(opt Options) error {
	switch {
	case s.Wrong != 0 && !(s.Wrong >= 1e-6 && s.Wrong <= 0.5):
		return optionErrorf("--wrong is %v; it is a share, from 0.000001 to 0.5", s.Wrong)
	case opt.Valid != nil || opt.Missing != 0 || opt.Resume || opt.Output != "":
		return optionErrorf("audit holds out every fact in turn and saves no model, so --valid, --no-valid, --missing and --resume do not go with it")
	case opt.settings().Paired() || opt.Inject == injectInfer || opt.Inject == injectPost:
		return optionErrorf("audit needs entity vectors, learned with any rules; universal-schema, --inject infer and --inject post do not go with it")
	}
	return checkTop(cmp.Or(s.Top, 100))
}

// auditor is one call of Audit. Its run has all the facts and trains nothing.
type auditor struct {
	*run
	wrong       float64
	wanted      func(graph.Fact) bool
	starts      [][]int32 // for each link, the entities that have it
	constraints *rules.Constraints
	folds       []*fold
}

func (a *auditor) gatherAll(ctx context.Context, facts *Facts) error {
	const fewest = 2 * foldCount
	if count := facts.Distinct().Len(); count < fewest {
		return fmt.Errorf("too few facts to audit: %d; patterns take some dozens", count)
	}
	if _, err := a.gather(ctx, facts); err != nil {
		return err
	}
	a.starts, a.constraints = walk.Starts(a.known, a.names.relations.Len()), rules.NewConstraints(a.theory.rules)
	return nil
}

// doubt is how likely a given fact is to be wrong.
type doubt struct {
	graph.Fact
	wrong  float64
	fold   *fold            // that judged it; nil if none could
	broken *rules.Violation // a certain rule that it has a part in breaking, if any
}

// doubts judges each fold by a critic that learned from the others, and sorts the wanted facts, worst first.
func (a *auditor) doubts(ctx context.Context) ([]doubt, error) {
	all := map[graph.Fact]doubt{}
	critic := audit.NewCritic(a.pool, a.names.relations.Len(), a.wrong)
	for i, f := range a.folds {
		a.advance(foldsShare + (1-foldsShare)*float64(i)/float64(len(a.folds)))
		var others []audit.Case
		for _, other := range a.folds {
			if other != f {
				others = append(others, other.cases...)
			}
		}
		if err := critic.Learn(ctx, others, a.Seed, partway(a.end, 0.7/float64(len(a.folds)-i))); err != nil {
			return nil, err
		}
		given := slices.DeleteFunc(slices.Clone(f.cases), func(c audit.Case) bool { return c.Decoy() })
		for k, logOdds := range critic.Judge(given) {
			all[given[k].Fact] = doubt{Fact: given[k].Fact, wrong: blend.Probability(logOdds), fold: f}
		}
	}
	a.blameViolations(all)
	var doubts []doubt
	for _, f := range a.known.Facts() {
		if d, judged := all[f]; judged && a.wanted(f) {
			doubts = append(doubts, d)
		}
	}
	slices.SortStableFunc(doubts, func(x, y doubt) int { return cmp.Compare(y.wrong, x.wrong) })
	return doubts, nil
}

// blameViolations conditions on one of the claims that break a certain rule being wrong, which puts most of the
// blame on the claim that was least likely before.
func (a *auditor) blameViolations(doubts map[graph.Fact]doubt) {
	violations, _ := rules.Violations(a.theory.rules, a.world, rules.MaxViolations)
	before := func(f graph.Fact) float64 { return max(cmp.Or(doubts[f].wrong, a.wrong), 1e-9) }
	blamed := map[graph.Fact]doubt{}
	for i, v := range violations {
		allTrue := 1.0
		for _, claim := range v.Claims {
			allTrue *= 1 - before(claim.Fact)
		}
		for _, claim := range v.Claims {
			if wrong := min(before(claim.Fact)/(1-allTrue), 1); wrong > blamed[claim.Fact].wrong {
				blamed[claim.Fact] = doubt{Fact: claim.Fact, wrong: wrong, broken: &violations[i]}
			}
		}
	}
	maps.Copy(doubts, blamed)
}

func (a *auditor) advance(share float64) {
	a.progress(Progress{Stage: "auditing", Done: share, Total: 1})
}

// partway is when a share of the time until end is up, or zero if there is no end.
func partway(end time.Time, share float64) time.Time {
	if end.IsZero() {
		return end
	}
	return time.Now().Add(time.Duration(share * float64(time.Until(end))))
}
