package train

import (
	"math"

	"github.com/lacuna/lacuna/internal/cuda"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
)

// NotOnGPU names what keeps a run on the processor, if anything does.
func (s Settings) NotOnGPU() string {
	switch {
	case s.Paired() || s.Form().Metric != kernel.Dot:
		return "--model " + s.Model
	case s.Loss == Margin:
		return "--loss margin"
	case s.Encoder != "":
		return "--text"
	}
	return ""
}

// GPUBytes estimates what a run holds on a GPU.
func (s Settings) GPUBytes(g Shape) float64 {
	const library = 300e6
	training, _ := s.Bytes(Shape{Entities: g.Entities, Facts: s.Batch, Queries: s.Batch}, 1) // the facts stay behind
	return library + 1.1*training
}

// Work estimates the floating-point operations of all the epochs.
func (s Settings) Work(g Shape) float64 { return float64(s.Epochs) * s.epochWork(g) }

// gpuDevice keeps a copy of each array, and each term's scratch memory, on the device.
type gpuDevice struct {
	*cuda.Device
	copies  map[*float32]*cuda.Buffer // by the start of the array
	tables  map[*table]*gpuTable
	terms   map[*term]*gpuTerm
	sources map[*kernel.Matrix]gpuSource // what a term's matrices stand for in a table's parts

	parcel cuda.Parcel
	parts  []cuda.Part
	starts []int32
}

type gpuTable struct {
	rounded cuda.Buffer // for products against all the rows; empty until there is one
	fresh   bool
	dense   []cuda.Address
}

type gpuSource struct{ rows, pulls cuda.Address }

func newGPU(d *cuda.Device) *gpuDevice {
	d.Reset()
	return &gpuDevice{
		Device: d, copies: map[*float32]*cuda.Buffer{}, tables: map[*table]*gpuTable{},
		terms: map[*term]*gpuTerm{}, sources: map[*kernel.Matrix]gpuSource{},
	}
}

// kept is the value of a key, made when first asked for.
func kept[K comparable, V any](values map[K]*V, key K) *V {
	if values[key] == nil {
		values[key] = new(V)
	}
	return values[key]
}

func (g *gpuDevice) address(m kernel.Matrix) cuda.Address {
	if len(m.Data) == 0 {
		return 0
	}
	return g.Reserve(kept(g.copies, &m.Data[0]), 4*len(m.Data))
}

func (g *gpuDevice) send(arrays ...kernel.Matrix) {
	for _, m := range arrays {
		g.Send(g.address(m), m.Data)
	}
	for _, t := range g.tables {
		t.fresh = false
	}
}

func (g *gpuDevice) fetch(arrays ...kernel.Matrix) error {
	for _, m := range arrays {
		g.Fetch(m.Data, g.address(m))
	}
	g.TableChanged()
	return g.Wait()
}

func (g *gpuDevice) failure() error { return g.Err() }

func (g *gpuDevice) finite(*embed.Model) bool { return g.Wait() != nil || !g.Diverged() }

func (g *gpuDevice) average(mean, latest *embed.Model, share float32) {
	for i, table := range mean.Tables() {
		g.Average(g.address(table), g.address(latest.Tables()[i]), len(table.Data), share)
	}
}

// padded is a length at which the tensor cores are fast.
func padded(length int) int { return (length + 15) &^ 15 }

// update lists each row's parts together, as threads cannot wait for a chain.
func (g *gpuDevice) update(t *table, p penalty, rate float32) {
	own, floats := kept(g.tables, t), t.weights.Cols
	u := cuda.Update{
		Weights: g.address(t.weights), Squares: g.address(t.squares), Means: g.address(t.means), Rounded: own.rounded.Address,
		Floats: int32(floats), Depth: int32(padded(floats)), Complex: cuda.Flag(p.complex), Rowwise: cuda.Flag(t.squares.Cols != floats),
		N3: p.n3, L2: p.l2, Rate: rate,
	}
	t.chain()
	g.parts, g.starts = g.parts[:0], append(g.starts[:0], 0)
	if copy(u.Dense[:], own.dense) > 0 {
		for row := range t.weights.Rows {
			g.listParts(t, int32(row))
		}
	} else {
		for _, row := range t.touched {
			g.listParts(t, row)
		}
		cuda.Pack(&g.parcel, &u.Rows, t.touched)
	}
	cuda.Pack(&g.parcel, &u.Starts, g.starts)
	cuda.Pack(&g.parcel, &u.Parts, g.parts)
	g.Post(&g.parcel)
	g.Update(u, len(g.starts)-1)
	own.dense = own.dense[:0]
	t.forget()
}

func (g *gpuDevice) listParts(t *table, row int32) {
	for i := t.latest[row]; i != 0; i = t.parts[i-1].previous {
		p := &t.parts[i-1]
		source := g.sources[p.source]
		listed := cuda.Part{Source: source.rows.Plus(int(p.index) * padded(t.weights.Cols)), Facts: p.facts}
		if source.pulls != 0 {
			listed.Pull = source.pulls.Plus(int(p.own))
		}
		g.parts = append(g.parts, listed)
	}
	g.starts = append(g.starts, int32(len(g.parts)))
}

// lossSoFar stands in for the loss, which it would stall the GPU to wait for.
func (g *gpuDevice) lossSoFar() float64 {
	if g.Diverged() {
		return math.NaN()
	}
	return 0
}
