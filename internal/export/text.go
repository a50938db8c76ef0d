package export

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/graph"
)

// Word2Vec has the entities at path. The relations go beside it, or they would turn up among an entity's neighbours.
func (v Vectors) Word2Vec(path string) []File {
	return []File{{path, v.Entities.writeWords}, {beside(path, "relations"+filepath.Ext(path)), v.Relations.writeWords}}
}

func (t Table) writeWords(w io.Writer) error {
	if _, err := fmt.Fprintln(w, len(t.Names), t.Width); err != nil {
		return err
	}
	return t.writeRows(w, ' ', asWords(t.Names))
}

// asWords puts underscores for spaces, and more after a word that would then be another's.
func asWords(names []string) []string {
	var taken graph.Names
	for _, name := range names {
		taken.Add(name)
	}
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = replaceSpaces(name, '_')
		for count := taken.Len(); words[i] != name && int(taken.Add(words[i])) < count; {
			words[i] += "_"
		}
	}
	return words
}

func replaceSpaces(name string, with rune) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return with
		}
		return r
	}, name)
}

// writeRows starts each row with its word, if there are words.
func (t Table) writeRows(w io.Writer, separator byte, words []string) error {
	var line []byte
	for i := range t.Names {
		if line = line[:0]; words != nil {
			line = append(append(line, words[i]...), separator)
		}
		for _, x := range t.Row(i) {
			line = append(strconv.AppendFloat(line, float64(x), 'g', -1, 32), separator)
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// Projector is the files of vectors and of metadata that TensorBoard's projector loads.
func (v Vectors) Projector(path string) []File {
	return place(path, []File{
		{"entities.tsv", v.Entities.writeVectors}, {"entities.metadata.tsv", v.Entities.writeMetadata},
		{"relations.tsv", v.Relations.writeVectors}, {"relations.metadata.tsv", v.Relations.writeMetadata},
	})
}

func (t Table) writeVectors(w io.Writer) error { return t.writeRows(w, '\t', nil) }

// writeMetadata writes one column, which the projector takes without a header or quotes.
func (t Table) writeMetadata(w io.Writer) error {
	for _, name := range t.Names {
		if _, err := fmt.Fprintln(w, replaceSpaces(name, ' ')); err != nil {
			return err
		}
	}
	return nil
}
