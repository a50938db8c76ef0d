package tune

import (
	"math"
	"strconv"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text/encode"
	"github.com/lacuna/lacuna/internal/train"
)

// knob is a setting that may be searched, from its default divided by span to its default times span.
type knob struct {
	name    string
	number  *float64 // or
	count   *int
	applies bool
	span    float64
	sway    float64 // a guess at how much it moves MRR, up to 1
	most    float64 // for a weight that may be 0: the largest to try if that is its default
}

// knobs are those of s. One whose default follows from another comes after it.
func (p Space) knobs(s *train.Settings) []knob {
	d := p.Defaults
	product, text := d.Form().Metric == kernel.Dot, d.Encoder != ""
	cubes := product && !d.Paired()
	choosePaths := p.Given.Paths == 0 && p.Given.Walks == 0 && p.Given.PathWeight == 0 && (text || d.Model == "transe" || d.Paths > 1)
	walks := choosePaths || d.Paths > 1
	sampled := d.Samples != train.All && (d.Samples < p.Shape.Entities || d.Loss == train.Margin || d.Paired())
	return []knob{
		{name: "rate", number: &s.Rate, applies: true, span: 8, sway: 1},
		{name: "margin", number: &s.Margin, applies: d.UsesMargin(), span: 6, sway: 1, most: 8},
		{name: "n3", number: &s.N3, applies: cubes || d.N3 > 0, span: 10, sway: 1, most: 0.1},
		{name: "l2", number: &s.L2, applies: !cubes || d.L2 > 0, span: 10, sway: 0.7, most: 0.1},
		{name: "text-weight", number: &s.TextWeight, applies: text, span: 8, sway: 0.8, most: 2},
		{name: "nearby", number: &s.Nearby, applies: text, span: 3, sway: 0.7, most: 1},
		{name: "encoder-rate", number: &s.EncoderRate, applies: text, span: 8, sway: 0.7},
		{name: "rule-weight", number: &s.RuleWeight, applies: p.Rules, span: 8, sway: 0.7, most: 2},
		{name: "relation-weight", number: &s.RelationWeight, applies: cubes && d.Loss == train.Softmax || d.RelationWeight > 0, span: 6, sway: 0.5, most: 2},
		{name: "paths", count: &s.Paths, applies: choosePaths, span: 3, sway: 0.6},
		{name: "path-weight", number: &s.PathWeight, applies: walks, span: 8, sway: 0.7},
		{name: "walks", number: &s.Walks, applies: walks, span: 3, sway: 0.4},
		{name: "dim", count: &s.Dim, applies: !p.KeepDim, span: 2, sway: 0.5},
		{name: "samples", count: &s.Samples, applies: sampled, span: 4, sway: 0.5},
		{name: "batch", count: &s.Batch, applies: true, span: 4, sway: 0.4},
		{name: "encoder-dim", count: &s.EncoderDim, applies: d.Encoder == encode.BiLSTM, span: 2, sway: 0.4},
	}
}

// open reports that the setting is left to the defaults.
func (k knob) open() bool {
	switch {
	case k.count != nil:
		return *k.count == 0
	case k.most > 0:
		return *k.number == train.Unset
	}
	return *k.number == 0
}

// least reports that the setting can only rise.
func (k knob) least() bool {
	if k.count != nil {
		return *k.count <= 1
	}
	return k.most > 0 && *k.number == 0
}

// turn sets the knob to x, between -1 and 1, where 0 is what usual holds.
func (k knob) turn(x float64, usual knob) {
	switch {
	case x == 0:
	case k.count != nil:
		const widest = 8 // of the kernels' registers, in floats
		count := math.Round(float64(max(*usual.count, 1)) * math.Pow(k.span, math.Round(4*x)/4))
		if count > 2*widest && int(count) != *usual.count {
			count = widest * math.Round(count/widest)
		}
		*k.count = max(int(count), 1)
	case usual.least():
		*k.number = twoDigits(k.most * math.Pow(k.span, 2*(x-1)))
	default:
		*k.number = twoDigits(*usual.number * math.Pow(k.span, x))
	}
}

func twoDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64)
	return rounded
}

// Space is the settings that a search may try. A point in it has a number from -1 to 1 for each axis, and the origin is
// the defaults.
type Space struct {
	Given    train.Settings // whatever is set here stays
	Defaults train.Settings // Given, filled in for Shape
	Shape    train.Shape
	Rules    bool // are learned jointly
	KeepDim  bool
}

// Axis is a setting that is searched.
type Axis struct {
	Name string  // of its option
	Low  float64 // 0 if the default is the least that there is, else -1
	Sway float64

	knob int
}

// Axes are the settings that are open and that matter to the model.
func (p Space) Axes() (axes []Axis) {
	usual := p.knobs(&p.Defaults)
	for i, k := range p.knobs(&p.Given) {
		if !k.applies || !k.open() {
			continue
		}
		axis := Axis{Name: k.name, Low: -1, Sway: k.sway, knob: i}
		if usual[i].least() {
			axis.Low = 0
		}
		axes = append(axes, axis)
	}
	return axes
}

// At gives the settings of a point, with every default filled in.
func (p Space) At(point []float64) train.Settings {
	s := p.Given
	knobs := p.knobs(&s)
	for i, axis := range p.Axes() {
		usual := s.WithDefaults(p.Shape, 0)
		knobs[axis.knob].turn(point[i], p.knobs(&usual)[axis.knob])
	}
	return s.WithDefaults(p.Shape, 0)
}
