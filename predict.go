package lacuna

import (
	"cmp"
	"context"
	"iter"
	"math"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// Query is a fact with its head or its tail left empty.
type Query struct{ Head, Relation, Tail string }

// Prediction is an answer to a [Query].
type Prediction struct {
	Entity      string
	Score       float32 // comparable within one query
	Probability float64 // judged from the end that was given, so it falls with the score
	Reason      Reason
}

// Predict gives the top answers to a query, best first. Known facts are left out. An unknown name is a [NameError].
func (m *Model) Predict(ctx context.Context, q Query, top int) (predictions []Prediction, err error) {
	if err := cmp.Or(checkEnds(q.Head, q.Tail), checkTop(top)); err != nil {
		return nil, err
	}
	err = m.useBriefly(func(c *contents, judge *blend.Judge) error {
		entity, err := c.entity(q.Head + q.Tail)
		if err != nil {
			return err
		}
		link, err := c.link(q.Relation, q.Head == "")
		if err = cmp.Or(err, c.deferredKnown.verifyEdges(entity)); err != nil {
			return err
		}
		answers, err := judge.Answers(ctx, graph.Query{Entity: entity, Link: link}, top)
		for _, a := range answers {
			err = cmp.Or(err, c.deferredKnown.verifyEdges(a.Answer))
		}
		if err != nil {
			return err
		}
		reasons := c.reasons(judge.Ranker.Pool, len(answers), func(i int) graph.Edge { return answers[i].Edge })
		for i, a := range answers {
			predictions = append(predictions, Prediction{c.entities.Name(a.Answer), a.Score, blend.Probability(a.LogOdds), reasons[i]})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

func checkEnds(head, tail string) error {
	if (head == "") == (tail == "") {
		return optionErrorf("give either --head or --tail, and Lacuna predicts the other")
	}
	return nil
}

func checkTop(top int) error {
	const most = 100_000_000
	if top < 1 || top > most {
		return optionErrorf("--top is %d; it must be from 1 to %d", top, most)
	}
	return nil
}

// Scored is a fact and what a model makes of it. With an unknown name, both figures are NaN.
type Scored struct {
	Fact
	Score       float32 // for the tail given the head
	Probability float64 // judged from both ends, as by Complete
	Note        string  // why the figures are NaN, or the probability is 0 or 1
}

// Score judges each of the facts, in order.
func (m *Model) Score(ctx context.Context, facts *Facts) (rows []Scored, err error) {
	err = m.use(func(c *contents, judge *blend.Judge) error {
		rows, err = c.scoreAll(ctx, judge, facts.All())
		return err
	})
	return rows, err
}

func (c *contents) scoreAll(ctx context.Context, judge *blend.Judge, facts iter.Seq[Fact]) (rows []Scored, err error) {
	var ids []graph.Fact
	var places []int
	for f := range facts {
		row := Scored{Fact: f, Score: float32(math.NaN()), Probability: math.NaN()}
		id, unknown := c.identify(f)
		if unknown != nil {
			row.Note = unknown.Error()
		} else {
			row.Note, ids, places = c.remark(judge, id), append(ids, id), append(places, len(rows))
		}
		rows = append(rows, row)
	}
	verdicts, err := judge.Verdicts(ctx, ids)
	for i, v := range verdicts {
		row := &rows[places[i]]
		if v.Score > rank.Excluded {
			row.Score, row.Probability = v.Score, v.Probability
		} else if row.Note != "" {
			row.Probability = v.Probability
		} else {
			row.Note = "the model never saw this pair of entities together"
		}
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

const knownNote, forbiddenNote = "a known fact", "known to be false, or forbidden by a certain rule"

// remark says why a fact's probability is not the scorer's to give, if it is not.
func (c *contents) remark(judge *blend.Judge, f graph.Fact) string {
	derivation, derived := c.logic.Derivation(f)
	switch {
	case c.known.Has(f.Edge()):
		return knownNote
	case c.logic.Forbids(f.Edge()):
		return forbiddenNote
	case derived:
		return c.because(derivation).String()
	case judge.OddLoop(f.Edge()):
		return "this relation links no entity to itself"
	case judge.Types.RulesOut(f.Edge()):
		return "this relation never takes an entity of that type"
	}
	return ""
}
