package lacuna

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/blend/order"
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

	sketchFrom int // the fewest floats of the entities that are saved with sketches; 0 means the usual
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
	Auto         bool     `json:"auto,omitempty"` // Settings are then those of its embedding
	MinedRules   int      `json:"mined_rules,omitempty"`
	BlendGain    float64  `json:"blend_gain,omitempty"` // in MRR, on held-out facts that the blend had not seen
	Finished     bool     `json:"finished"`             // false if training was interrupted
}

// contents is the large part of a model.
type contents struct {
	vocabulary
	annotations
	embedding *embed.Model // nil for rules alone
	known     *graph.Graph // learned facts and validation facts
	valid     *graph.Graph
	habits    *blend.Habits
	corpus    *corpus   // nil without text
	auto      *blending // nil for a named model

	deferredKnown, deferredValid *deferredGraph // of a file that has not verified those two yet; else nil

	// Without given rules or false facts, these are nil.
	logic     *blend.Logic
	rules     []rules.Rule
	ruleText  []byte
	negatives *graph.Graph // as given, without their consequences; nil in older files too

	world      rules.World          // that rules take their premises from
	ruleScorer func() *rules.Scorer // nil without any rules
	typing     *blend.Types         // nil without types
	judges     *sync.Pool           // nil unless the model is prepared
}

// connect makes what the file does not hold.
func (c *contents) connect(info Info) {
	if c.types != nil {
		c.typing = c.typesIn(c.learnedFacts(), c.relations.Len())
	}
	var mined *rules.Table
	if c.auto != nil {
		mined, c.world = c.auto.mined, rules.World{True: c.auto.learned, False: graph.New(c.known.Entities(), nil)}
		c.auto.sources = sync.OnceValue(func() *order.Sources {
			return &order.Sources{
				Embedding: c.embedding, Facts: c.auto.learned, Habits: c.habits, Types: c.typing, Rules: c.ruleScorer(),
				Text: c.corpus.evidence(c.embedding.Links.Cols),
			}
		})
	}
	if l := c.logic; l != nil {
		l.Constraints, l.Raises = rules.NewConstraints(c.rules), info.Inject == injectPost || info.Inject == injectInfer
		c.world, l.Settled = l.World, l.World
		if slices.ContainsFunc(c.rules, func(r rules.Rule) bool { return r.Certain }) {
			l.Settled.True = l.World.True.With(c.valid.Facts())
		}
	}
	if c.world.True != nil {
		c.ruleScorer = sync.OnceValue(func() *rules.Scorer { return rules.NewScorer(c.rules, mined, c.world, c.relations.Len()) })
	}
}

func (c *contents) blends() bool { return c.auto != nil && len(c.auto.network) > 0 }

// queryWork is what a query costs, in floating-point operations or their like.
func (c *contents) queryWork(info Info) float64 {
	if c.embedding == nil {
		const ofRules = 2e7
		return min(ofRules, 1000*float64(c.entities.Len()))
	}
	if c.blends() {
		return info.Settings.QueryWork(c.entities.Len()) + order.Work(c.entities.Len())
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
	} else if c.blends() {
		ranker.Scorer = c.auto.sources().Scorer(c.auto.network)
	}
	return &blend.Judge{Ranker: ranker, Known: c.known, Habits: c.habits, Types: c.typing, Odds: m.header.Odds, Plain: plainReading(m.header.Info), Logic: c.logic}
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

// read lends the contents to one call.
func (m *Model) read(call func(c *contents) error) error {
	return m.readUnverified(func(c *contents) error {
		if err := c.verify(); err != nil {
			return err
		}
		return call(c)
	})
}

// readUnverified is read for a call that reaches the entities' vectors only through a [rank.Ranker] and then through
// [embed.Model.Vector], which verify what they read, and that verifies the known edges which it reads.
func (m *Model) readUnverified(call func(c *contents) error) error {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	c, err := m.load()
	if err != nil {
		return err
	}
	if err := call(c); err != nil || c.embedding == nil {
		return err
	}
	return c.embedding.Damage()
}

// verify checks what reading the file left unchecked.
func (c *contents) verify() error {
	if c.embedding == nil {
		return nil
	}
	return cmp.Or(c.embedding.Verify(), c.deferredKnown.verify(), c.deferredValid.verify())
}

// use lends the contents, and a judge with threads of its own, to one call.
func (m *Model) use(call func(c *contents, judge *blend.Judge) error) error {
	return m.read(func(c *contents) error { return m.withThreads(c, call) })
}

func (m *Model) withThreads(c *contents, call func(c *contents, judge *blend.Judge) error) error {
	pool := kernel.NewPool(m.Threads)
	defer pool.Close()
	return call(c, m.judge(c, pool))
}
