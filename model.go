package lacuna

import (
	"errors"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/store"
)

// Model is what was learned from some facts, with those facts. Its methods are safe for concurrent use.
type Model struct {
	Threads int // for each call; 0 means every processor

	header header
	file   *store.File // nil for a model that was just trained
	mutex  sync.RWMutex
	load   func() (*contents, error)
}

// Info describes a model. It is stored in the model file under these names.
type Info struct {
	Settings     Settings `json:"settings"`
	Missing      float64  `json:"missing"`
	Entities     int      `json:"entities"`
	Relations    int      `json:"relations"`
	Facts        int      `json:"facts"`                   // that it learned
	ValidFacts   int      `json:"valid_facts"`             // that it knows but did not learn
	TextEntities int      `json:"text_entities,omitempty"` // of the entities, those that only its text has
	Triples      int      `json:"triples,omitempty"`       // of its text
	Phrases      int      `json:"phrases,omitempty"`
	Rules        int      `json:"rules"`
	Inject       string   `json:"inject"` // how they are used; empty without rules
	DerivedFacts int      `json:"derived_facts"`
	Epochs       int      `json:"epochs"` // that were run
	BestEpoch    int      `json:"best_epoch"`
	Queries      int64    `json:"queries"` // that were trained on, over all epochs
	HeldOutMRR   float64  `json:"held_out_mrr"`
	Finished     bool     `json:"finished"` // false if training was interrupted
}

// contents is the large part of a model.
type contents struct {
	vocabulary
	embedding *embed.Model // nil for rules alone
	known     *graph.Graph // learned facts and validation facts
	valid     *graph.Graph
	habits    *blend.Habits
	corpus    *corpus // nil without text

	// Without rules or false facts, these are nil.
	logic      *blend.Logic
	rules      []rules.Rule
	ruleText   []byte
	ruleScorer func() *rules.Scorer
}

// connect makes what the logic needs and the file does not hold.
func (c *contents) connect(info Info) {
	c.logic.Constraints, c.logic.Raises = rules.NewConstraints(c.rules), info.Inject == injectPost || info.Inject == injectInfer
	c.logic.Settled = c.logic.World
	if slices.ContainsFunc(c.rules, func(r rules.Rule) bool { return r.Certain }) {
		c.logic.Settled.True = c.logic.World.True.With(c.valid.Facts())
	}
	c.ruleScorer = sync.OnceValue(func() *rules.Scorer { return rules.NewScorer(c.rules, c.logic.World, c.relations.Len()) })
}

// queryWork is what a query costs, in floating-point operations or their like.
func (c *contents) queryWork(info Info) float64 {
	if c.embedding == nil {
		const ofRules = 2e7
		return min(ofRules, 1000*float64(c.entities.Len()))
	}
	return info.Settings.QueryWork(c.entities.Len())
}

func plainReading(info Info) *blend.Plain {
	switch {
	case info.Inject == injectInfer:
		return blend.Confidences
	case info.Settings.Paired():
		return blend.Logits
	}
	return nil
}

func (m *Model) judge(c *contents, pool *kernel.Pool) *blend.Judge {
	ranker := &rank.Ranker{Pool: pool, Scorer: c.embedding}
	if c.embedding == nil {
		ranker.Scorer = c.ruleScorer()
	}
	return &blend.Judge{Ranker: ranker, Known: c.known, Habits: c.habits, Odds: m.header.Odds, Plain: plainReading(m.header.Info), Logic: c.logic}
}

// Info describes the model.
func (m *Model) Info() Info { return m.header.Info }

// Close frees the model, once the calls under way have returned.
func (m *Model) Close() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.load = func() (*contents, error) { return nil, errors.New("the model is closed") }
	if m.file == nil {
		return nil
	}
	return m.file.Close()
}

// use lends the contents, and a judge with threads of its own, to one call.
func (m *Model) use(call func(c *contents, judge *blend.Judge) error) error {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	c, err := m.load()
	if err != nil {
		return err
	}
	pool := kernel.NewPool(m.Threads)
	defer pool.Close()
	return call(c, m.judge(c, pool))
}
