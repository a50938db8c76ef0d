package encode

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/kernel"
)

var phrases = []string{"was born in", "", "died in", "a b c d e f g h i j k l m n o p q r s t", "in in"}

// spelling stands in for a pretrained model: it counts three letters.
type spelling struct{}

func (spelling) Dim() int { return 3 }

func (spelling) Encode(_ context.Context, _ *kernel.Pool, texts []string, _ func(int)) (kernel.Matrix, error) {
	m := kernel.NewMatrix(len(texts), 3)
	for i, text := range texts {
		for j, letter := range []string{"a", "i", "n"} {
			m.Row(i)[j] = float32(strings.Count(text, letter))
		}
	}
	return m, nil
}

func eachEncoder(t *testing.T, test func(t *testing.T, pool *kernel.Pool, shape Shape, e Encoder)) {
	for _, name := range []string{Token, Ngrams, BiLSTM, "pretrained"} {
		t.Run(name, func(t *testing.T) {
			pool, shape := kernel.NewPool(2), Shape{Name: name, Floats: 6, Hidden: 3, Layers: 2}
			defer pool.Close()
			e := Project(spelling{}, shape.Floats, nil)
			if !IsPretrained(name) {
				e = New(shape, Vocabulary(name, phrases, []int{1, 1, 1, 1, 1}))
			}
			if err := e.Read(t.Context(), pool, phrases); err != nil {
				t.Fatal(err)
			}
			test(t, pool, shape, e)
		})
	}
}

func TestAVectorDependsOnItsPhraseAlone(t *testing.T) {
	eachEncoder(t, func(t *testing.T, pool *kernel.Pool, shape Shape, e Encoder) {
		shape.Floats = 10
		e = Reshaped(e, shape)
		weights, batch := e.NewWeights(rand.New(rand.NewPCG(1, 2))), []int32{3, 0, 4, 1, 2}
		together := e.Forward(pool, weights, batch)
		var rows [][]float32
		for i := range batch {
			rows = append(rows, slices.Clone(together.Row(i)))
		}
		for i, phrase := range batch {
			alone := e.Forward(pool, weights, []int32{phrase})
			near := func(row []float32) bool {
				return slices.EqualFunc(row, alone.Row(0), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 })
			}
			if alone.Cols != shape.Floats || slices.IndexFunc(rows, near) != i {
				t.Errorf("%q alone is %v, and in a batch %v", phrases[phrase], alone.Row(0), rows[i])
			}
		}
	})
}

// Model files hold the pieces.
func TestPieces(t *testing.T) {
	for _, c := range []struct{ encoder, phrase, want string }{
		{Token, "born in", "born in"},
		{BiLSTM, "", "\t|"},
		{BiLSTM, phrases[3], "a;b;c;d;e;f;g;h;\t…;m;n;o;p;q;r;s;t;\t|"},
		{Ngrams, "", "\t;\t0;\t=;\t| \t|"},
		{Ngrams, "born in", "\t;\t2;\t=born in;born;\t| born;in;born in;in \t|"},
	} {
		if got := strings.Join(cutters[c.encoder].cut(c.phrase), ";"); got != c.want {
			t.Errorf("%s cuts %q into %q, want %q", c.encoder, c.phrase, got, c.want)
		}
	}
}

func TestAnEncoderKnowsAPhraseByItsCommonWords(t *testing.T) {
	for name, known := range map[string][]string{
		Token:  {"born in", "rare"},
		Ngrams: {"born in", "born at", ""},
		BiLSTM: {"born in", "born at", ""},
	} {
		vocabulary := Vocabulary(name, []string{"born in", "rare"}, []int{20_000, 1})
		for _, phrase := range []string{"born in", "born at", "rare", "never seen", ""} {
			if got := Knows(name, vocabulary, phrase); got != slices.Contains(known, phrase) {
				t.Errorf("%s knows %q: %v", name, phrase, got)
			}
		}
	}
}

func TestBackwardAgreesWithFiniteDifferences(t *testing.T) {
	eachEncoder(t, func(t *testing.T, pool *kernel.Pool, shape Shape, e Encoder) {
		rng, batch := rand.New(rand.NewPCG(1, 2)), []int32{4, 0, 1, 3}
		weights, pull := e.NewWeights(rng), uniform(rng, len(batch), shape.Floats, 1)
		var gradients []kernel.Matrix
		for i, w := range weights {
			weights[i], gradients = uniform(rng, w.Rows, w.Cols, 0.7), append(gradients, kernel.NewMatrix(w.Rows, w.Cols))
		}
		loss := func() (sum float64) {
			vectors := e.Forward(pool, weights, batch)
			for i := range batch {
				sum += float64(kernel.Dot.Score(vectors.Row(i), pull.Row(i)))
			}
			return sum
		}
		loss()
		byVectors := kernel.MatrixOf(slices.Clone(pull.Data), pull.Cols)
		e.Backward(pool, weights, &byVectors, func(table int, row int32, source *kernel.Matrix, index int32, times float32) {
			kernel.AddScaled(gradients[table].Row(int(row)), source.Row(int(index)), times)
		})
		const step = 0.01
		for table, w := range weights {
			for i, weight := range w.Data {
				w.Data[i] = weight + step
				above := loss()
				w.Data[i] = weight - step
				want := (above - loss()) / (2 * step)
				w.Data[i] = weight
				if got := float64(gradients[table].Data[i]); math.Abs(got-want) > 1e-3 {
					t.Fatalf("table %d, weight %d: gradient %v, want %v", table, i, got, want)
				}
			}
		}
	})
}
