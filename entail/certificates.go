package entail

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lacuna/lacuna/internal/coq"
)

// Certificates is a folder with a Coq file for each proof.
type Certificates struct {
	folder string
	names  coq.Files
}

// NewCertificates makes the folder if need be.
func NewCertificates(folder string) (*Certificates, error) {
	return &Certificates{folder: folder}, os.MkdirAll(folder, 0o777)
}

// Write writes problem_ID.v for a yes or a no, and otherwise removes what an earlier run proved under that name.
func (c *Certificates) Write(r Result) error {
	path := filepath.Join(c.folder, c.names.For(r.ID))
	if r.Proved() {
		return os.WriteFile(path, []byte(r.Certificate()), 0o666)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
