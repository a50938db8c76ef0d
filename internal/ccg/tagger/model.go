// Package tagger is the parser's network. It gives each word of a sentence log probabilities for its CCG category,
// its part of speech and the earlier word that it links to.
//
// A word is the sum of its features' vectors. Two layers of BiLSTM read these, and one product of the sum of all
// three gives all the outputs.
package tagger

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/store"
)

// Model is a trained network, as its file holds it.
type Model struct {
	labels
	Dictionary words.Dictionary
	features   graph.Names
	vectors    table    // a row for each feature
	lstms      [4]table // two directions of two layers
	output     table
	biases     []float32
	tagFit     []float32 // for each category and tag, 0 if they go together, and otherwise a log probability
}

type labels struct{ Categories, Tags []string }

// The sizes of a link's two vectors, and the number of kinds of distance.
const linkSize, distances = 48, 8

// outputs is a word's row of the last product, in its parts.
type outputs struct{ categories, tags, asDependent, asHead, byDistance []float32 }

func (l *labels) outputSize() int { return len(l.Categories) + len(l.Tags) + 2*linkSize + distances }

func (l *labels) split(row []float32) outputs {
	tags := row[len(l.Categories):]
	links := tags[len(l.Tags):]
	return outputs{row[:len(l.Categories)], tags[:len(l.Tags)], links[:linkSize], links[linkSize : 2*linkSize], links[2*linkSize:]}
}

// distanceKind is apart for 1 to 4 words, and then for each doubling.
func distanceKind(distance int) int {
	if distance <= 4 {
		return distance - 1
	}
	return min(distances-1, bits.Len(uint(distance-1))+1)
}

// scoreLinks scores the links from word len(dst) of a sentence to the words before it.
func (l *labels) scoreLinks(dst []float32, sentence *kernel.Matrix) {
	own := l.split(sentence.Row(len(dst)))
	for head := range dst {
		dst[head] = own.byDistance[distanceKind(len(dst)-head)] + kernel.Dot.Score(own.asDependent, l.split(sentence.Row(head)).asHead)
	}
}

// table is a matrix rounded to a byte for each number.
type table struct {
	values []byte    // as int8
	scales []float32 // for each row
}

func round(m kernel.Matrix) (t table) {
	for i := range m.Rows {
		scale := float32(math.SmallestNonzeroFloat32)
		for _, x := range m.Row(i) {
			scale = max(scale, x/math.MaxInt8, -x/math.MaxInt8)
		}
		t.scales = append(t.scales, scale)
		for _, x := range m.Row(i) {
			t.values = append(t.values, byte(int8(math.Round(float64(x/scale)))))
		}
	}
	return t
}

func (t *table) cols() int { return len(t.values) / len(t.scales) }

// levels is float32(int8(i)), which is quicker to look up than to convert.
type levels [256]float32

func newLevels() (l *levels) {
	l = new(levels)
	for i := range l {
		l[i] = float32(int8(i))
	}
	return l
}

func (t *table) addRow(dst []float32, row int, l *levels) {
	scale := t.scales[row]
	for i, value := range t.values[row*len(dst):][:len(dst)] {
		dst[i] += scale * l[value]
	}
}

func (t *table) matrix(l *levels) kernel.Matrix {
	m := kernel.NewMatrix(len(t.scales), t.cols())
	for i := range m.Rows {
		t.addRow(m.Row(i), i, l)
	}
	return m
}

// field ties an array of the model to its name in the file.
type field struct {
	array func() store.Array
	read  func(*store.File) error
}

func newField[T store.Element](name string, values *[]T) field {
	return field{
		func() store.Array { return store.NewArray(name, *values) },
		func(f *store.File) (err error) { *values, err = store.Get[T](f, name); return err },
	}
}

func (m *Model) fields() []field {
	d := &m.Dictionary
	fields := []field{newField("keys", &d.Keys), newField("entries", &d.Entries), newField("bases", &d.Bases),
		newField("biases", &m.biases), newField("tag fit", &m.tagFit)}
	names := func(name string, n *graph.Names) {
		fields = append(fields, newField(name+" text", &n.Text), newField(name+" ends", &n.Ends), newField(name+" slots", &n.Slots))
	}
	rounded := func(name string, t *table) {
		fields = append(fields, newField(name+" values", &t.values), newField(name+" scales", &t.scales))
	}
	names("irregular", &d.Irregular)
	names("features", &m.features)
	rounded("vectors", &m.vectors)
	rounded("output", &m.output)
	for i, name := range []string{"forward 1", "backward 1", "forward 2", "backward 2"} {
		rounded(name, &m.lstms[i])
	}
	return fields
}

// Save writes the model's file.
func (m *Model) Save(path string) error {
	var arrays []store.Array
	for _, f := range m.fields() {
		arrays = append(arrays, f.array())
	}
	return store.Write(path, m.labels, arrays)
}

// Load uses the arrays of a file in place.
func Load(file *store.File) (*Model, error) {
	m := new(Model)
	err := file.Meta(&m.labels)
	for _, f := range m.fields() {
		err = cmp.Or(err, f.read(file))
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}
