package server

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/review"
)

// Tally counts the decisions that stand.
type Tally struct {
	Accepted int `json:"accepted"`
	Rejected int `json:"rejected"`
}

func tally(decisions []review.Decision) (t Tally) {
	for _, d := range decisions {
		if d.Verdict == review.Accept {
			t.Accepted++
		} else {
			t.Rejected++
		}
	}
	return t
}

type queueQuery struct {
	Top       int      `query:"top" minimum:"1" default:"20"`
	Relations []string `query:"relation,explode" doc:"Only this one; may be repeated."`
}

// Queue is what to review next, the likeliest first.
type Queue struct {
	Rows []Finding `json:"rows"`
	Tally
}

func (s *Server) queue(ctx context.Context, m *model, in *queueQuery) (Queue, error) {
	if err := s.opt.Limits.checkBatch("top", in.Top); err != nil {
		return Queue{}, err
	}
	// The searches have a few sizes, so that one serves for many decisions.
	for size := 400; ; size *= 4 {
		found, err := m.cachedSearch(ctx, lacuna.Search{Top: size, Relations: in.Relations})
		if err != nil {
			return Queue{}, err
		}
		decisions, err := s.log.Decisions()
		if err != nil {
			return Queue{}, broken(err)
		}
		queue, decided := Queue{[]Finding{}, tally(decisions)}, map[lacuna.Fact]bool{}
		for _, d := range decisions {
			decided[d.Fact()] = true
		}
		for _, row := range found.Rows {
			if len(queue.Rows) < in.Top && !decided[lacuna.Fact(row.Fact)] {
				queue.Rows = append(queue.Rows, row)
			}
		}
		if len(queue.Rows) == in.Top || len(found.Rows) < size {
			return queue, nil
		}
	}
}

// Ruling is a decision to make. It replaces any earlier one about the fact.
type Ruling struct {
	Fact
	Decision review.Verdict `json:"decision" enum:"accept,reject"`
}

// Decision is one that was made.
type Decision struct {
	NamedFact
	Decision review.Verdict `json:"decision" enum:"accept,reject"`
	Time     time.Time      `json:"time"`
}

// decision keeps its own ids, which a later model may lack.
func (m *model) decision(d review.Decision) Decision {
	f := m.named(d.Fact())
	f = NamedFact{Fact(d.Fact()), cmp.Or(f.HeadName, d.Head), cmp.Or(f.RelationName, d.Relation), cmp.Or(f.TailName, d.Tail)}
	return Decision{f, d.Verdict, d.Time}
}

// identify gives a fact's ids.
func (m *model) identify(f Fact) (lacuna.Fact, error) {
	head, headErr := m.Entity(f.Head)
	relation, relationErr := m.Relation(f.Relation)
	tail, tailErr := m.Entity(f.Tail)
	return lacuna.Fact{Head: head.ID, Relation: relation.ID, Tail: tail.ID}, cmp.Or(headErr, relationErr, tailErr)
}

func (s *Server) decide(_ context.Context, m *model, in *posted[Ruling]) (Decision, error) {
	fact, err := m.identify(in.Body.Fact)
	if err != nil {
		return Decision{}, err
	}
	d, err := s.log.Decide(fact, in.Body.Decision)
	if err != nil {
		return Decision{}, refusal(http.StatusInternalServerError, "the decision is not saved: %v; start the server with --decisions FILE to keep them elsewhere", err)
	}
	return m.decision(d), nil
}

// Withdrawal names a fact, or nothing for the latest decision.
type Withdrawal struct {
	Head     string `json:"head,omitempty"`
	Relation string `json:"relation,omitempty"`
	Tail     string `json:"tail,omitempty"`
}

func (s *Server) undo(_ context.Context, m *model, in *posted[Withdrawal]) (Decision, error) {
	fact, err := m.identify(Fact(in.Body))
	if err != nil {
		fact = lacuna.Fact(in.Body)
	}
	d, found, err := s.log.Undo(fact)
	switch {
	case err != nil:
		return Decision{}, broken(err)
	case !found:
		return Decision{}, refusal(http.StatusConflict, "there is no such decision to undo")
	}
	return m.decision(d), nil
}

// Decisions are the latest first.
type Decisions struct {
	Rows  []Decision `json:"rows"`
	Total int        `json:"total"`
	Tally
}

func (s *Server) decisions(_ context.Context, m *model, in *Paging) (Decisions, error) {
	all, err := s.log.Decisions()
	if err != nil {
		return Decisions{}, broken(err)
	}
	rest := all[min(in.Offset, len(all)):]
	return Decisions{each(rest[:min(len(rest), in.Limit, s.opt.Limits.Batch)], m.decision), len(all), tally(all)}, nil
}
