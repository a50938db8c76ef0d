package server

import (
	"context"
	"path/filepath"
	"time"

	"github.com/lacuna/lacuna"
)

// ServerInfo describes the server.
type ServerInfo struct {
	Model    *ModelInfo `json:"model,omitempty" doc:"Absent if the server only parses and proves."`
	MaxBatch int        `json:"max_batch" doc:"The most rows that a request may give or ask for."`
}

// ModelInfo describes the model that is being served.
type ModelInfo struct {
	Path      string    `json:"path" doc:"As it was given to the server."`
	Name      string    `json:"name" doc:"Of the file."`
	Decisions string    `json:"decisions" doc:"The path for lacuna update --decisions."`
	Version   int       `json:"version" doc:"1 at first, and one more each time the file is replaced."`
	Loaded    time.Time `json:"loaded"`
	lacuna.Info
}

func (s *Server) info(context.Context, *struct{}) (ServerInfo, error) {
	info := ServerInfo{MaxBatch: s.opt.Limits.Batch}
	if s.models != nil {
		m := s.models.borrow()
		defer m.users.Done()
		info.Model = &ModelInfo{s.opt.Model, filepath.Base(s.opt.Model), s.opt.Decisions, m.version, m.loaded.UTC(), m.Info()}
	}
	return info, nil
}

// Named is an entity or a relation.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name" doc:"To show for it."`
}

// Match is something that a search found.
type Match struct {
	Named
	Facts int `json:"facts" doc:"How many known facts have it."`
}

// Matches are the best first.
type Matches struct {
	Entities  []Match `json:"entities"`
	Relations []Match `json:"relations"`
}

type nameQuery struct {
	Text string `query:"q" maxLength:"1000" doc:"Part of an id or a name, typos forgiven. Without it, those with the most facts."`
	Top  int    `query:"top" default:"10" doc:"Of each kind."`
}

func (s *Server) names(_ context.Context, m *model, in *nameQuery) (Matches, error) {
	if err := s.opt.Limits.checkBatch("top", in.Top); err != nil {
		return Matches{}, err
	}
	entities, relations, err := m.FindNames(in.Text, in.Top)
	row := func(found lacuna.Match) Match { return Match{Named(found.Named), found.Facts} }
	return Matches{each(entities, row), each(relations, row)}, err
}

// Paging asks for a part of a list.
type Paging struct {
	Offset int `query:"offset" minimum:"0"`
	Limit  int `query:"limit" minimum:"1" default:"100"`
}

type factsQuery struct {
	Entity string `query:"entity" required:"true" doc:"An id or a name."`
	Paging
}

// KnownFacts are in order of relation.
type KnownFacts struct {
	Entity Named       `json:"entity"`
	Total  int         `json:"total"`
	Rows   []NamedFact `json:"rows"`
}

func (s *Server) knownFacts(_ context.Context, m *model, in *factsQuery) (KnownFacts, error) {
	entity, err := m.Entity(in.Entity)
	if err != nil {
		return KnownFacts{}, err
	}
	facts, total, err := m.FactsOf(entity.ID, in.Offset, min(in.Limit, s.opt.Limits.Batch))
	return KnownFacts{Named(entity), total, each(facts, m.named)}, err
}

type entityQuery struct {
	Entity string `query:"entity" required:"true" doc:"An id or a name."`
	Top    int    `query:"top" minimum:"1" default:"20"`
}

func (s *Server) likelyFacts(ctx context.Context, m *model, in *entityQuery) (Findings, error) {
	if err := s.opt.Limits.checkBatch("top", in.Top); err != nil {
		return Findings{}, err
	}
	return m.search(ctx, lacuna.Search{Entity: in.Entity, Top: in.Top})
}
