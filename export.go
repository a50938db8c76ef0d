package lacuna

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/export"
	"github.com/lacuna/lacuna/internal/graph"
)

// Vectors is a model's embedding. docs/export.md has the formulas that turn it into scores.
type Vectors = export.Vectors

// VectorTable is a vector for each of some names.
type VectorTable = export.Table

// Vectors copies the vectors of the entities and the relations, with their names.
func (m *Model) Vectors() (v Vectors, err error) {
	err = m.use(func(c *contents, _ *blend.Judge) error {
		v, err = c.vectors(m.Info().Settings)
		v.Entities.Values = slices.Clone(v.Entities.Values)
		return err
	})
	return v, err
}

// vectors lends the entities' numbers.
func (c *contents) vectors(s Settings) (Vectors, error) {
	e := c.embedding
	if e == nil {
		return Vectors{}, errors.New("this model uses rules alone (--inject infer), so it has no vectors; export its rules with --format rules")
	}
	v := Vectors{Model: s.Model, Norm: s.Norm, Entities: VectorTable{Width: e.Entities.Cols, Values: e.Entities.Data}}
	if e.Pairs == nil {
		v.Entities.Names = allNames(c.entities)
	} else {
		for _, pair := range e.Pairs.Facts() {
			v.Entities.Names = append(v.Entities.Names, c.entities.Name(pair.Head)+"\t"+c.entities.Name(pair.Tail))
		}
	}
	v.Relations = VectorTable{Names: allNames(c.relations), Width: e.Links.Cols}
	v.Inverses = v.Relations
	for relation := range int32(c.relations.Len()) {
		link := graph.Forward(relation)
		v.Relations.Values = append(v.Relations.Values, e.Links.Row(int(link))...)
		if e.Pairs == nil { // a pair's order is in its own row
			link = graph.Inverse(link)
		}
		v.Inverses.Values = append(v.Inverses.Values, e.Links.Row(int(link))...)
	}
	return v, nil
}

// ExportFormat is what [Model.Export] writes.
type ExportFormat string

// The formats of docs/export.md.
const (
	ExportSafetensors ExportFormat = "safetensors"
	ExportNumPy       ExportFormat = "npy"
	ExportWord2Vec    ExportFormat = "word2vec"
	ExportProjector   ExportFormat = "projector"
	ExportRules       ExportFormat = "rules"
)

// Export writes the model's vectors or rules for other tools, and lists the files. An empty format follows the
// extension of path. If one file cannot be written, none is replaced, and a model never is.
func (m *Model) Export(path string, format ExportFormat) (paths []string, err error) {
	if format == "" {
		format = map[string]ExportFormat{
			".safetensors": ExportSafetensors, ".npy": ExportNumPy, ".tsv": ExportProjector, ".rules": ExportRules,
			".vec": ExportWord2Vec, ".w2v": ExportWord2Vec, ".word2vec": ExportWord2Vec, ".txt": ExportWord2Vec,
		}[strings.ToLower(filepath.Ext(path))]
	}
	err = m.use(func(c *contents, _ *blend.Judge) error {
		files, err := c.exported(path, format, m.Info().Settings)
		if err != nil {
			return err
		}
		for _, f := range files {
			if paths = append(paths, f.Path); IsModel(f.Path) {
				return optionErrorf("%s is a model, and would be lost; choose another output", f.Path)
			}
		}
		if (format == ExportWord2Vec || format == ExportProjector) && holdsWords(path) {
			return optionErrorf("%s holds no vectors, and would be lost; choose another output", path)
		}
		return export.Save(files)
	})
	if err != nil {
		return nil, err
	}
	return paths, nil
}

// holdsWords reports a file that does not start with a line of numbers. Files of facts have the extensions of vectors in text.
func holdsWords(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 256)
	n, _ := file.Read(start)
	line, _, _ := strings.Cut(string(start[:n]), "\n")
	return strings.ContainsFunc(line, func(c rune) bool { return !strings.ContainsRune("0123456789.e+- \t", c) })
}

func (c *contents) exported(path string, format ExportFormat, s Settings) ([]export.File, error) {
	files := map[ExportFormat]func(Vectors, string) []export.File{
		ExportSafetensors: Vectors.Safetensors, ExportNumPy: Vectors.NumPy, ExportWord2Vec: Vectors.Word2Vec, ExportProjector: Vectors.Projector,
	}[format]
	switch {
	case path == "":
		return nil, optionErrorf("-o is empty; give a path")
	case format == ExportRules && len(c.rules)+c.minedRules() == 0:
		return nil, errors.New("this model holds no rules; find some with: lacuna rules mine")
	case format == ExportRules:
		return []export.File{{Path: path, Write: c.writeRules}}, nil
	case files == nil:
		return nil, optionErrorf("say what to write to %s with --format: safetensors, npy, word2vec, projector or rules", path)
	}
	v, err := c.vectors(s)
	return files(v, path), err
}

func (c *contents) minedRules() int {
	if c.auto == nil {
		return 0
	}
	return c.auto.mined.Len()
}

// writeRules writes the given rules, and then the mined ones.
func (c *contents) writeRules(w io.Writer) (err error) {
	if len(c.rules) > 0 {
		_, err = fmt.Fprintf(w, "# Given\n%s\n", strings.TrimRight(string(c.ruleText), "\r\n"))
	}
	if err == nil && c.minedRules() > 0 {
		_, err = fmt.Fprintln(w, "# Mined")
	}
	for i := 0; err == nil && i < c.minedRules(); i++ {
		_, err = fmt.Fprintln(w, c.auto.mined.Rule(i).Text(c.forRules()))
	}
	return err
}
