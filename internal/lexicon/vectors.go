package lexicon

import (
	"math"
	"sync"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

// vectors is a ComplEx model with a signed byte for each number of a lemma.
type vectors struct {
	floats    int
	numbers   []byte
	scales    []float32 // of each lemma's numbers
	relations []float32 // a vector for each
	offset    float32   // added to a score, it gives the log-odds
	composer  composer

	scratch sync.Pool
}

func quantise(m *embed.Model, offset float32) *vectors {
	v := &vectors{floats: m.Entities.Cols, offset: offset, relations: make([]float32, Relations*m.Entities.Cols)}
	for row := range m.Entities.Rows {
		scale := float32(math.SmallestNonzeroFloat32)
		for _, x := range m.Entities.Row(row) {
			scale = max(scale, x/math.MaxInt8, -x/math.MaxInt8)
		}
		for _, x := range m.Entities.Row(row) {
			v.numbers = append(v.numbers, byte(int8(math.Round(float64(x/scale)))))
		}
		v.scales = append(v.scales, scale)
	}
	for i, r := range learned { // a pair scores the same from either end
		own, converse := v.relation(r), v.relation(r.Converse())
		copy(own, m.Links.Row(int(graph.Forward(int32(i)))))
		if copy(converse, own); r == r.Converse() {
			clear(own[v.floats/2:])
		} else {
			embed.Multiply.Mirror(converse)
		}
	}
	return v
}

func (v *vectors) relation(r Relation) []float32 { return v.relations[int(r)*v.floats:][:v.floats] }

func (v *vectors) row(row int) []byte { return v.numbers[row*v.floats:][:v.floats] }

func (v *vectors) widen(dst []float32, row int) { kernel.Widen(dst, v.row(row), v.scales[row]) }

// workspace is one goroutine's vectors.
type workspace struct {
	a, b, modifier, product []float32
	features                [features]float32
	units                   [units]float32
}

func (v *vectors) borrow() *workspace {
	if w, ok := v.scratch.Get().(*workspace); ok {
		return w
	}
	m := kernel.NewMatrix(4, v.floats)
	return &workspace{a: m.Row(0), b: m.Row(1), modifier: m.Row(2), product: m.Row(3)}
}

// logOdds scores a pair under every relation. They share the product of the two vectors, which is most of the work.
func (v *vectors) logOdds(w *workspace, a, b []float32) (scores [Relations]float32) {
	embed.Multiply.Derive(w.product, b, a)
	for r := range scores {
		scores[r] = v.offset + kernel.Dot.Score(w.product, v.relation(Relation(r)))
	}
	return scores
}

// Model is the embedding at full width, for ranking. Its entities are the data set's lemmas.
func (l *Lexicon) Model() *embed.Model {
	v := l.vectors
	m := &embed.Model{Entities: kernel.NewMatrix(len(v.scales), v.floats), Links: kernel.NewMatrix(2*Relations, v.floats)}
	m.Form, _ = embed.FormOf("complex", 0)
	for row := range v.scales {
		v.widen(m.Entities.Row(row), row)
	}
	for r := range Relation(Relations) {
		copy(m.Links.Row(int(graph.Forward(int32(r)))), v.relation(r))
		copy(m.Links.Row(int(graph.Inverse(graph.Forward(int32(r))))), v.relation(r.Converse()))
	}
	return m
}
