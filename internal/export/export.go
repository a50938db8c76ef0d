// Package export writes named vectors in the formats that other tools read.
package export

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/lacuna/lacuna/internal/store"
)

// Table is a vector for each name.
type Table struct {
	Names  []string
	Width  int       // of a vector
	Values []float32 // one vector after another
}

// Row is the vector of Names[i].
func (t Table) Row(i int) []float32 { return t.Values[i*t.Width : (i+1)*t.Width : (i+1)*t.Width] }

// Vectors is the tables of an embedding. A vector of complex numbers is its real parts, then its imaginary parts.
type Vectors struct {
	Model     string // names the formula, such as "complex"
	Norm      int    // the distance of "transe"
	Entities  Table  // under "universal-schema", pairs of entities, whose names have a tab between the two
	Relations Table  // from head to tail
	Inverses  Table  // the same relations, from tail to head
}

// File is one file of an export.
type File struct {
	Path  string
	Write func(io.Writer) error
}

// place gives paths to files that have only names. If path has the first one's extension then it is that file, and
// the others go beside it. Otherwise it is their folder.
func place(path string, files []File) []File {
	isFolder := !strings.EqualFold(filepath.Ext(path), filepath.Ext(files[0].Path))
	for i, f := range files {
		switch {
		case isFolder:
			files[i].Path = filepath.Join(path, f.Path)
		case i == 0:
			files[i].Path = path
		default:
			files[i].Path = beside(path, f.Path)
		}
	}
	return files
}

func beside(path, name string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + "." + name
}

// Save makes any folder that is missing, and replaces no file until all are written.
func Save(files []File) error {
	if len(files) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(files[0].Path), 0o777); err != nil {
		return err
	}
	var later error
	err := store.WriteAtomically(files[0].Path, func(w io.Writer) error {
		if err := files[0].Write(w); err != nil {
			return err
		}
		later = Save(files[1:])
		return later
	})
	if later != nil { // which names the file at fault
		return later
	}
	return err
}

func (t Table) writeNames(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(t.Names)
}
