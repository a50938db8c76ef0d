package lacuna

import (
	"sync"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/kernel"
)

// Prepare spends some time and memory now, so that each of many calls of [Model.Predict] costs less, above all when
// they come at the same time. No result changes. It waits for the calls under way.
func (m *Model) Prepare() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	c, err := m.load()
	if err != nil || c.judges != nil {
		return err
	}
	if err := c.verify(); err != nil {
		return err
	}
	if c.ruleScorer != nil {
		c.ruleScorer().Index()
	}
	// A larger table is not worth a second copy, and a query needs all the threads to read it.
	const mostFloats = 1 << 25
	if c.hasOperators() {
		if len(c.embedding.Entities.Data) > mostFloats {
			return nil
		}
		c.embedding.Shared = kernel.NewSharedTable(c.embedding.Entities, c.embedding.Metric)
	}
	c.judges = &sync.Pool{New: func() any { return m.judge(c, kernel.NewPool(1)) }}
	return nil
}

// useBriefly is use for [blend.Judge.Answers] to a single query. A prepared model has judges at hand, with their scratch and one thread each.
func (m *Model) useBriefly(call func(c *contents, judge *blend.Judge) error) error {
	return m.readUnverified(func(c *contents) error {
		if c.judges == nil {
			return m.withThreads(c, call)
		}
		judge := c.judges.Get().(*blend.Judge)
		err := call(c, judge)
		c.judges.Put(judge)
		return err
	})
}
