package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
)

// Evidence is one thing that bears on a fact. docs/reasons.md lists the kinds.
type Evidence struct {
	Kind    string
	Bearing string  // "for", "against", or empty if it is neither by itself
	Value   float64 // NaN if there is none
	Detail  string
	Cites   Reason // the rule, facts or sentence that Detail quotes
}

const inFavour, against = "for", "against"

// mostShown bounds each list of an explanation, and mostNamed each list within a row.
const mostShown, mostNamed = 10, 5

// Explain lists the evidence for and against a fact. An unknown name is a [NameError].
func (m *Model) Explain(ctx context.Context, f Fact) (evidence []Evidence, err error) {
	err = m.use(func(c *contents, judge *blend.Judge) error {
		head, headErr := c.entity(f.Head)
		link, linkErr := c.link(f.Relation, false)
		tail, tailErr := c.entity(f.Tail)
		if err := cmp.Or(headErr, linkErr, tailErr); err != nil {
			return err
		}
		q := &inquiry{c: c, judge: judge, names: c.shown(), fact: graph.Edge{Entity: head, Link: link, Answer: tail}.Fact()}
		if err := q.probability(ctx); err != nil {
			return err
		}
		for _, end := range q.ends() {
			if err := q.rank(ctx, end); err != nil {
				return err
			}
		}
		q.prohibitions()
		q.rules()
		q.sentences()
		q.surroundings()
		for _, end := range q.ends() {
			if err := q.moves(ctx, end); err != nil {
				return err
			}
		}
		evidence = q.found
		return nil
	})
	return evidence, err
}

// inquiry is one call of Explain.
type inquiry struct {
	c     *contents
	judge *blend.Judge
	names vocabulary
	fact  graph.Fact
	found []Evidence
}

func (q *inquiry) ends() [2]graph.Edge { return [2]graph.Edge{q.fact.Edge(), q.fact.Edge().Reverse()} }

func (q *inquiry) add(kind, bearing string, value float64, format string, args ...any) {
	q.found = append(q.found, Evidence{Kind: kind, Bearing: bearing, Value: value, Detail: fmt.Sprintf(format, args...)})
}

func (q *inquiry) cite(kind, bearing string, value float64, r Reason) {
	q.found = append(q.found, Evidence{kind, bearing, value, r.String(), r})
}

// more says how many of a list were not shown, if any.
func (q *inquiry) more(kind, bearing string, total int) {
	if total > mostShown {
		q.add(kind, bearing, math.NaN(), "and %d more", total-mostShown)
	}
}

// question is a query as a fact with a gap.
func (q *inquiry) question(query graph.Query) Fact {
	entity, step := q.names.entities.Name(query.Entity), q.names.step(query.Link)
	if step.Back {
		return Fact{"?", step.Relation, entity}
	}
	return Fact{entity, step.Relation, "?"}
}

// few names the first of some things, and says how many more there are.
func few(count int, name func(i int) string) string {
	var names []string
	for i := range min(count, mostNamed) {
		names = append(names, name(i))
	}
	if count > mostNamed {
		names = append(names, fmt.Sprintf("and %d more", count-mostNamed))
	}
	return strings.Join(names, "; ")
}

func (q *inquiry) probability(ctx context.Context) error {
	scored, err := q.c.scoreAll(ctx, q.judge, slices.Values([]Fact{q.c.spell(q.fact)}))
	if err != nil {
		return err
	}
	detail := q.names.spell(q.fact).String()
	if note := scored[0].Note; note != "" {
		detail += ": " + note
	}
	q.add("probability", "", scored[0].Probability, "%s", detail)
	return nil
}

// rank is the answer's place in what Predict lists. A known one is placed by its score.
func (q *inquiry) rank(ctx context.Context, e graph.Edge) error {
	const mostListed = 1 << 12
	answers, err := q.judge.Answers(ctx, e.Query, mostListed)
	if err != nil {
		return err
	}
	place, err := q.judge.Place(ctx, e, answers)
	switch question := q.question(e.Query); {
	case place < 0:
		q.add("rank", "", math.NaN(), "no candidate for %s", question)
	case place == 0:
		q.add("rank", "", 1, "first of the new answers to %s", question)
	default:
		q.add("rank", "", float64(place+1), "of the new answers to %s, after %s", question, few(place, func(i int) string {
			return fmt.Sprintf("%s (%.2g)", q.names.entities.Name(answers[i].Answer), blend.Probability(answers[i].LogOdds))
		}))
	}
	return err
}

func (q *inquiry) moves(ctx context.Context, e graph.Edge) error {
	if !q.c.blends() || q.c.known.Has(e) {
		return nil
	}
	moves, err := q.c.auto.sources().Scorer(q.c.auto.network).Moves(ctx, q.judge.Ranker.Pool, e)
	if moves == nil {
		q.add("blend", "", math.NaN(), "no source proposes it for %s, so the embedding alone scores it", q.question(e.Query))
	}
	for _, move := range moves {
		const slight = 0.05
		bearing := ""
		if move.By > slight {
			bearing = inFavour
		} else if move.By < -slight {
			bearing = against
		}
		q.add("blend", bearing, float64(move.By), "%s, in the score for %s", move.Kind, q.question(e.Query))
	}
	return err
}
