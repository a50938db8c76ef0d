package server

import (
	"context"
	"slices"

	"github.com/lacuna/lacuna"
)

// Step is a relation or a phrase.
type Step struct {
	Relation string `json:"relation,omitempty" doc:"^NAME is its inverse."`
	Phrase   string `json:"phrase,omitempty" doc:"The words that a sentence would have between head and tail."`
}

// Question has a head or a tail, and a relation, a phrase or a path.
type Question struct {
	Head string `json:"head,omitempty" doc:"Predict this entity's tails."`
	Tail string `json:"tail,omitempty" doc:"Predict this entity's heads."`
	Step
	Path []Step `json:"path,omitempty" doc:"Steps to take in turn, from head to tail."`
	Top  *int   `json:"top,omitempty" default:"10"`
}

// Prediction is a row of lacuna predict.
type Prediction struct {
	Entity      string   `json:"entity"`
	Name        string   `json:"name" doc:"To show for the entity."`
	Score       *float32 `json:"score"`
	Probability *float32 `json:"probability"`
	Reasoned
}

// Predictions are the best first.
type Predictions struct {
	Rows  []Prediction `json:"rows"`
	Notes []string     `json:"notes"`
}

func (q *Question) steps() (lacuna.Steps, error) {
	path := q.Path
	if len(path) == 0 {
		path = []Step{q.Step}
	} else if q.Step != (Step{}) {
		return nil, usage("give a relation, a phrase or a path, and only one of them")
	}
	if slices.ContainsFunc(path, func(s Step) bool { return (s.Relation == "") == (s.Phrase == "") }) {
		return nil, usage("give either a relation or a phrase for each step, and none that is empty")
	}
	return each(path, func(s Step) lacuna.Step { return lacuna.Step{Relation: s.Relation, Phrase: s.Phrase} }), nil
}

func (s *Server) predict(ctx context.Context, m *model, in *posted[Question]) (out Predictions, err error) {
	q := &in.Body
	steps, err := q.steps()
	if err == nil {
		err = s.opt.Limits.checkBatch("top", *q.Top)
	}
	if err != nil {
		return out, err
	}
	predictions, err := s.ask(ctx, m, lacuna.Path{Head: q.Head, Steps: steps, Tail: q.Tail}, *q.Top)
	out.Notes = []string{}
	if len(predictions) == 0 {
		out.Notes = append(out.Notes, "there is no new answer; lacuna explain says what rules one out")
	}
	if len(steps) > max(m.Info().Settings.Paths, 1) {
		out.Notes = append(out.Notes, "this model did not learn from paths so long; train it with --paths for better answers")
	}
	out.Rows = each(predictions, func(p lacuna.Prediction) Prediction {
		entity, _ := m.Entity(p.Entity)
		return Prediction{p.Entity, entity.Name, figure(p.Score), figure(p.Probability), m.reasoned(p.Reason)}
	})
	return out, err
}

func (s *Server) ask(ctx context.Context, m *model, p lacuna.Path, top int) ([]lacuna.Prediction, error) {
	plain, turn := len(p.Steps) == 1 && p.Steps[0].Relation != "", s.slow
	if plain {
		turn = s.quick
	}
	if err := turn.take(ctx); err != nil {
		return nil, err
	}
	defer turn.leave()
	if plain {
		return m.Predict(ctx, lacuna.Query{Head: p.Head, Relation: p.Steps[0].Relation, Tail: p.Tail}, top)
	}
	return m.Follow(ctx, p, top)
}

// Batch is facts to score, by their ids.
type Batch struct {
	Facts []Fact `json:"facts"`
}

// Score is a row of lacuna score.
type Score struct {
	Fact
	Score       *float32 `json:"score"`
	Probability *float32 `json:"probability"`
	Note        string   `json:"note" doc:"Why the figures are null, or the probability is 0 or 1."`
}

// Scores has a row for each fact, in order.
type Scores struct {
	Rows []Score `json:"rows"`
}

func (s *Server) score(ctx context.Context, m *model, in *posted[Batch]) (out Scores, err error) {
	if err := s.opt.Limits.checkBatch("the number of facts", len(in.Body.Facts)); err != nil {
		return out, err
	}
	facts, err := lacuna.NewFacts(each(in.Body.Facts, func(f Fact) lacuna.Fact { return lacuna.Fact(f) }))
	if err != nil {
		return out, usage("%v", err)
	}
	scored, err := m.Score(ctx, facts)
	return Scores{each(scored, func(s lacuna.Scored) Score {
		return Score{Fact(s.Fact), figure(s.Score), figure(s.Probability), s.Note}
	})}, err
}

// Evidence is a row of lacuna explain.
type Evidence struct {
	Kind    string   `json:"kind"`
	Bearing string   `json:"bearing" doc:"for, against, or empty."`
	Value   *float32 `json:"value"`
	Detail  string   `json:"detail"`
	Why     *Why     `json:"why,omitempty" doc:"The rule, facts or sentence that the detail quotes."`
}

// Explanation is the evidence about a fact.
type Explanation struct {
	Fact NamedFact  `json:"fact"`
	Rows []Evidence `json:"rows"`
}

func (s *Server) explain(ctx context.Context, m *model, in *posted[Fact]) (out Explanation, err error) {
	evidence, err := m.Explain(ctx, lacuna.Fact(in.Body))
	if err != nil {
		return out, err
	}
	if out.Fact = m.named(lacuna.Fact(in.Body)); out.Fact.Relation == "" { // it was ^NAME
		out.Fact = m.named(lacuna.Fact{Head: in.Body.Tail, Relation: in.Body.Relation[1:], Tail: in.Body.Head})
	}
	out.Rows = each(evidence, func(e lacuna.Evidence) Evidence {
		row := Evidence{Kind: e.Kind, Bearing: e.Bearing, Value: figure(e.Value), Detail: e.Detail}
		if why := m.why(e.Cites); why.Kind != "embedding" {
			row.Why = &why
		}
		return row
	})
	return out, nil
}
