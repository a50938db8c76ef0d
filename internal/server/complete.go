package server

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/lacuna/lacuna"
)

// Search says which missing facts to list.
type Search struct {
	Top        *int     `json:"top,omitempty" default:"100" minimum:"1"`
	Relations  []string `json:"relations,omitempty" doc:"Only these; by default all."`
	Exhaustive bool     `json:"exhaustive,omitempty" doc:"Ask about every entity and relation. Slow on a large graph."`
}

// Finding is a row of lacuna complete.
type Finding struct {
	NamedFact
	Probability *float32 `json:"probability"`
	Reasoned
}

// Findings are the likeliest first.
type Findings struct {
	Rows  []Finding `json:"rows"`
	Notes []string  `json:"notes"`
}

func (s *Server) complete(ctx context.Context, m *model, in *posted[Search]) (Findings, error) {
	if err := s.opt.Limits.checkBatch("top", *in.Body.Top); err != nil {
		return Findings{}, err
	}
	return m.cachedSearch(ctx, lacuna.Search{Top: *in.Body.Top, Relations: in.Body.Relations, Exhaustive: in.Body.Exhaustive})
}

func (m *model) search(ctx context.Context, search lacuna.Search) (Findings, error) {
	notes := []string{}
	search.Note = func(note string) { notes = append(notes, note) }
	found, err := m.Complete(ctx, search)
	return Findings{each(found, func(f lacuna.Finding) Finding {
		return Finding{m.named(f.Fact), figure(f.Probability), m.reasoned(f.Reason)}
	}), notes}, err
}

// searches holds the latest results for one model.
type searches struct {
	turn    turns // one runs at a time, as it takes every thread and the next may well be the same
	mutex   sync.Mutex
	results map[string]Findings
	order   []string
}

const mostSearches = 16

func newSearches() *searches {
	return &searches{turn: make(turns, 1), results: map[string]Findings{}}
}

// cachedSearch gives rows that are shared, and must not be changed.
func (m *model) cachedSearch(ctx context.Context, search lacuna.Search) (Findings, error) {
	relations := make([]string, len(search.Relations))
	for i, name := range search.Relations {
		relation, err := m.Relation(name)
		if err != nil {
			return Findings{}, err
		}
		relations[i] = relation.ID
	}
	slices.Sort(relations)
	search.Relations = slices.Compact(relations)
	key := fmt.Sprintf("%d %t %q", search.Top, search.Exhaustive, search.Relations)
	if found, ok := m.searches.get(key); ok {
		return found, nil
	}
	if err := m.searches.turn.take(ctx); err != nil {
		return Findings{}, err
	}
	defer m.searches.turn.leave()
	if found, ok := m.searches.get(key); ok {
		return found, nil
	}
	found, err := m.search(ctx, search)
	if err == nil {
		m.searches.put(key, found)
	}
	return found, err
}

func (s *searches) get(key string) (found Findings, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if found, ok = s.results[key]; ok {
		s.order = append(slices.DeleteFunc(s.order, func(other string) bool { return other == key }), key)
	}
	return found, ok
}

func (s *searches) put(key string, found Findings) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.results[key], s.order = found, append(s.order, key); len(s.order) > mostSearches {
		delete(s.results, s.order[0])
		s.order = s.order[1:]
	}
}
