package lacuna_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

func TestDamagedWeightsGiveNoAnswer(t *testing.T) {
	ctx, path, query := t.Context(), filepath.Join(t.TempDir(), "model"), lacuna.Query{Head: "p1", Relation: "parent"}
	facts, _, test := families(t)
	must(lacuna.Train(ctx, facts, lacuna.Options{Output: path, Model: "complex", Dim: 64, Epochs: 1}))
	file, _ := os.ReadFile(path)
	const linkBytes = 4 * 128 * 4 // which end the file, after the entities' vectors
	file[len(file)-linkBytes-1]++
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	for name, call := range map[string]func(m *lacuna.Model) error{
		"Predict": func(m *lacuna.Model) error { _, err := m.Predict(ctx, query, 1); return err },
		"Score":   func(m *lacuna.Model) error { _, err := m.Score(ctx, test); return err },
		"Prepare": (*lacuna.Model).Prepare,
		"Save":    func(m *lacuna.Model) error { return m.Save(path + "2") },
		"Load":    func(*lacuna.Model) error { _, err := lacuna.Load(path); return err },
	} {
		model, err := lacuna.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := call(model); err == nil || !strings.Contains(err.Error(), `"weights.entities" fails its checksum`) {
			t.Errorf("%s gave %v", name, err)
		}
		_ = model.Close()
	}
}
