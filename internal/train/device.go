package train

import (
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
)

// device supplies the operations that read or change weights. Posing a batch, and the loop, are the same for all.
type device interface {
	// run hands a term's gradients to the tables. It returns the loss, or at least NaN soon after that stops being a number.
	run(t *term) float64
	update(t *table, p penalty, rate float32)
	average(mean, latest *embed.Model, share float32)
	finite(m *embed.Model) bool

	// A device may work on copies of the arrays, and behind the caller.
	send(arrays ...kernel.Matrix)
	fetch(arrays ...kernel.Matrix) error
	failure() error
}

// processor is the CPU.
type processor struct{ pool *kernel.Pool }

func (p processor) run(t *term) float64 { return t.run(p.pool) }

func (p processor) update(t *table, penalty penalty, rate float32) { t.update(p.pool, penalty, rate) }

func (p processor) average(mean, latest *embed.Model, share float32) {
	mean.MoveTowards(p.pool, latest, share)
}

func (processor) finite(m *embed.Model) bool { return m.Finite() }

func (processor) send(...kernel.Matrix) {}

func (processor) fetch(...kernel.Matrix) error { return nil }

func (processor) failure() error { return nil }
