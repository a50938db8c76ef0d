package train

import (
	"cmp"
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// Shape is what the defaults look at in a graph.
type Shape struct{ Entities, Relations, Facts, Queries, Triples int }

// ShapeOf measures a graph, which comes with so many textual triples.
func ShapeOf(g *graph.Graph, relations, triples int) Shape {
	shape := Shape{Entities: g.Entities(), Relations: relations, Facts: g.Len(), Triples: triples}
	for range g.Queries() {
		shape.Queries++
	}
	return shape
}

// Unset stands for a weight that is left to the defaults, since 0 means none.
const Unset = -math.MaxFloat64

func orDefault(weight, standard float64) float64 {
	if weight == Unset {
		return standard
	}
	return weight
}

// usualWork is the floating-point operations that a run aims at: a minute or two on two cores.
const usualWork = 14e12

// WithDefaults fills in the settings that are zero or Unset. They follow from the graph alone, not from the machine,
// unless a time budget affords little work; 0 stands for no budget. All were chosen on validation facts.
func (s Settings) WithDefaults(g Shape, affordableWork float64) Settings {
	given := s
	s.Model, s.Norm = cmp.Or(s.Model, "complex"), cmp.Or(s.Norm, 2)
	s.RuleWeight, s.Groundings = orDefault(s.RuleWeight, 1), cmp.Or(s.Groundings, 1)
	if s.Paired() { // as published
		s.Loss, s.Dim, s.Samples, s.Rate = cmp.Or(s.Loss, Logistic), cmp.Or(s.Dim, 100), cmp.Or(s.Samples, 1), cmp.Or(s.Rate, 0.1)
		s.N3, s.L2, s.Epochs = orDefault(s.N3, 0), orDefault(s.L2, 0.01), cmp.Or(s.Epochs, 200)
		s.Batch = cmp.Or(s.Batch, min(max(g.Facts/64, 16), 2048)) // a larger one updates each relation less often
		given = s
	}
	if g.Entities >= largeGraph && !s.Paired() {
		s.Optimizer = cmp.Or(s.Optimizer, RowAdagrad)
	}
	s.Loss, s.Optimizer = cmp.Or(s.Loss, Softmax), cmp.Or(s.Optimizer, Adagrad)
	s.Rate, s.Margin = cmp.Or(s.Rate, s.usualRate(g)), orDefault(s.Margin, s.usualMargin())
	s.N3, s.L2 = orDefault(s.N3, s.usualN3(g)), orDefault(s.L2, 0)
	s.RelationWeight = orDefault(s.RelationWeight, s.usualRelationWeight(g))
	s.Dim, s.Samples = cmp.Or(s.Dim, s.usualDim(g)), cmp.Or(s.Samples, s.usualSamples(g))
	s.Batch = cmp.Or(s.Batch, min(max(g.Queries/32, 16), 256))
	s = s.withTextDefaults(g).withPathDefaults(g)

	// A few epochs of a smaller model beat a part of one epoch of the usual.
	const fewestEpochs = 6
	for affordableWork > 0 && fewestEpochs*s.epochWork(g) > affordableWork {
		if given.Samples == 0 && s.Samples >= 256 && (s.Samples > s.Floats() || given.Dim != 0) {
			s.Samples /= 2
		} else if given.Dim == 0 && s.Floats() >= 64 {
			s.Dim /= 2
		} else {
			break
		}
	}
	s.Epochs = cmp.Or(s.Epochs, int(min(max(usualWork/s.epochWork(g), fewestEpochs), 200)))
	return s
}

func (s Settings) withTextDefaults(g Shape) Settings {
	given := s
	s.Encoder, s.EncoderDim, s.EncoderLayers, s.EncoderRate, s.TextWeight, s.Nearby = "", 0, 0, 0, 0, 0
	if g.Triples == 0 {
		return s
	}
	s.Encoder, s.TextWeight, s.Nearby = cmp.Or(given.Encoder, encode.Ngrams), orDefault(given.TextWeight, 0.5), orDefault(given.Nearby, 0.4)
	rate := s.Rate
	if s.Encoder == encode.BiLSTM {
		s.EncoderDim, s.EncoderLayers = cmp.Or(given.EncoderDim, 32), cmp.Or(given.EncoderLayers, 1)
	}
	if s.Encoder == encode.BiLSTM || encode.IsPretrained(s.Encoder) { // every step moves all of a network's weights
		rate = map[string]float64{Adagrad: 0.05, RowAdagrad: 0.05, Adam: 0.003}[s.Optimizer]
	}
	s.EncoderRate = cmp.Or(given.EncoderRate, rate)
	return s
}

func (s Settings) withPathDefaults(g Shape) Settings {
	if g.Triples > 0 && s.Model == "transe" {
		s.Paths = cmp.Or(s.Paths, 3)
	}
	if s.Paths == 0 || s.Paths == 1 {
		s.Paths, s.Walks, s.PathWeight = 0, 0, 0
		return s
	}
	s.Walks, s.PathWeight = cmp.Or(s.Walks, 1), cmp.Or(s.PathWeight, 1)
	return s
}

// usualDim keeps the table of entities near 50 MB, as long as that leaves a vector 128 floats.
func (s Settings) usualDim(g Shape) int {
	floats := min(max(12_000_000/g.Entities/32*32, 128), 512)
	if g.Entities < 1000 {
		floats = 256
	}
	return floats / s.Form().Floats(1)
}

func (s Settings) usualSamples(g Shape) int {
	switch {
	case s.Loss == Logistic && g.Entities <= 50_000:
		return All
	case s.Loss == Margin:
		return 32
	case g.Entities >= largeGraph:
		return 256
	}
	return min(max(g.Entities/16/128*128, 512), 2048)
}

// usualN3 rises as the share of entity pairs that have a fact falls.
func (s Settings) usualN3(g Shape) float64 {
	if s.Form().Metric != kernel.Dot {
		return 0
	}
	weight := 0.0017 * float64(g.Entities) / math.Sqrt(float64(g.Facts))
	if g.Entities >= largeGraph { // more would take many epochs to pay
		weight = min(weight, 0.02)
	}
	return math.Round(1000*min(max(weight, 0.01), 0.1)) / 1000
}

func (s Settings) usualMargin() float64 {
	if s.Form().Metric == kernel.L2 && s.Loss == Margin {
		return 2
	}
	return 4
}

func (s Settings) usualRelationWeight(g Shape) float64 {
	if s.Loss != Softmax || s.Form().Metric != kernel.Dot || g.Relations <= 16 {
		return 0
	}
	if g.Triples > 0 { // phrases say which entities go together, which leaves it to tell how
		return 1.5
	}
	if g.Entities >= largeGraph {
		return 0
	}
	return 0.3
}

func (s Settings) usualRate(g Shape) float64 {
	form, rate := s.Form(), 0.4
	switch {
	case s.Loss == Margin:
		rate = 0.08
	case form.Unit || s.Loss == Logistic && form.Metric != kernel.Dot:
		rate = 0.6
	case g.Facts < 20_000 || g.Entities >= largeGraph || s.Loss == Logistic:
		rate = 0.2
	}
	if form.Metric == kernel.L1 {
		rate /= 8 // a step in every number adds up, where under L2 it would be a root of squares
	}
	if s.Optimizer == Adam {
		rate /= 16 // its steps do not shrink
	}
	return rate
}

// epochWork estimates the floating-point operations of an epoch, counting a row's update as 32 comparisons.
func (s Settings) epochWork(g Shape) float64 {
	edges := float64(2 * g.Facts)
	rows := min(edges, float64(g.Queries)+edges/float64(s.groupLimit()))
	drawn, phrases := s.Walks*rows, 0.0
	if g.Triples > 0 {
		text := textRatio(2*g.Triples, int(rows)) * rows
		drawn, phrases = drawn+text, text+drawn*float64(s.Paths+2)/4
	}
	rows, edges = rows+drawn, edges+drawn
	rivals := float64(g.Entities)
	switch {
	case s.Loss == Margin || s.Paired():
		rivals = 8 * float64(s.Samples) // one pair at a time is slower than a product
	case s.Samples != All:
		rivals = min(rivals, float64(s.Samples))
	}
	if s.RelationWeight > 0 {
		rivals += float64(min(2*g.Relations, relationSamples))
	}
	return 6*float64(s.Floats())*(rows*rivals+32*(rows+edges)) + phrases*s.EncoderShape().Work()
}
