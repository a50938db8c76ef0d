package pretrained

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/testenv"
	"github.com/lacuna/lacuna/internal/text/pretrained/hub"
)

// reference is what bench/peers/encoder_fixtures.py got from sentence-transformers.
type reference struct {
	Texts  []string
	Models map[string]struct {
		IDs     [][]int32
		Vectors []byte
	}
	Tokenisers map[string][][]int32
	Limit      int // for the tokenisers
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "reference.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &r))
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// download gets the files first, so that only a model that cannot be had skips a test, and not one that fails to load.
func download(t *testing.T, name string, files ...string) source {
	t.Helper()
	from, err := hub.Open(name, nil)
	for i := 0; i < len(files) && err == nil; i++ {
		_, err = from.Path(t.Context(), files[i])
	}
	testenv.Need(t, err, "this test needs "+name+" from Hugging Face")
	return from
}

func open(t *testing.T, nameOrFolder string) *Model {
	t.Helper()
	m, err := Open(t.Context(), nameOrFolder, nil)
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	return m
}

func encode(t *testing.T, m *Model, threads int, texts ...string) kernel.Matrix {
	t.Helper()
	pool := kernel.NewPool(threads)
	defer pool.Close()
	vectors, err := m.Encode(t.Context(), pool, texts, nil)
	must(t, err)
	return vectors
}

func checkIDs(t *testing.T, m *Model, texts []string, want [][]int32) {
	t.Helper()
	for i, text := range texts {
		if got := m.tokeniser.IDs(m.recipe.prompt+text, m.maxTokens); !slices.Equal(got, want[i]) {
			t.Errorf("%.80q has the ids\n%v, want\n%v", text, got, want[i])
		}
	}
}

func TestModelsEqualTheReference(t *testing.T) {
	tolerance := 1e-5 // of the distance, as a share of the vector's length
	if kernel.HasBF16() {
		tolerance = 2e-2
	}
	r := readReference(t)
	for name, want := range r.Models {
		t.Run(name, func(t *testing.T) {
			if strings.Contains(name, "/") {
				download(t, name, weightsFile)
			} else {
				name = filepath.Join("testdata", name)
			}
			m := open(t, name)
			checkIDs(t, m, r.Texts, want.IDs)
			got, vectors := encode(t, m, 0, r.Texts...), kernel.MatrixOf(toFloats(safetensors.F32, want.Vectors), m.Dim())
			if got.Rows != vectors.Rows {
				t.Fatalf("got %d rows of %d, want %d numbers", got.Rows, got.Cols, len(vectors.Data))
			}
			worst := 0.0
			for i, text := range r.Texts {
				var off, length float64
				for j, value := range vectors.Row(i) {
					off, length = math.Hypot(off, float64(got.Row(i)[j]-value)), math.Hypot(length, float64(value))
				}
				if worst = max(worst, off/length); !(off/length <= tolerance) {
					t.Errorf("%.80q is off by %.2g of its length", text, off/length)
				}
			}
			t.Logf("off by at most %.2g", worst)
		})
	}
}

func TestTokenisersEqualTheReference(t *testing.T) {
	r := readReference(t)
	for name, want := range r.Tokenisers {
		t.Run(name, func(t *testing.T) {
			m := &Model{recipe: recipe{MaxTokens: r.Limit}}
			must(t, m.loadTokeniser(t.Context(), download(t, name, "tokenizer.json"), math.MaxInt32))
			checkIDs(t, m, r.Texts, want)
		})
	}
}
