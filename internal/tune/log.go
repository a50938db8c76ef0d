package tune

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/lacuna/lacuna/internal/store"
)

// Log is a file of JSON lines: one that says which search it is, then one for each trial.
type Log struct {
	Path        string
	Fingerprint string // of the data and the given settings
	Space       Space
}

const logKind = "lacuna trials"

type logHeader struct {
	Kind        string `json:"kind"`
	Fingerprint string `json:"fingerprint"`
}

// Read gives the trials so far, and none if there is no file.
func (l Log) Read() (trials []Trial, err error) {
	if err := store.CheckWritable(l.Path); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(l.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var header logHeader
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.Decode(&header) != nil || header.Kind != logKind {
		return nil, fmt.Errorf("%s is the place of this search's trials, but it is another kind of file; move it or choose another output", l.Path)
	}
	if header.Fingerprint != l.Fingerprint {
		return nil, fmt.Errorf("%s is from a search with other facts or options, or one that had to fit other memory; repeat those, choose another output, or delete it to start anew", l.Path)
	}
	for decoder.More() {
		var t Trial
		if decoder.Decode(&t) != nil || len(t.Point) != len(l.Space.Axes()) || t.Settings != l.Space.At(t.Point) {
			return nil, fmt.Errorf("%s:%d: the trial is damaged, or from another version of lacuna; delete the lines from there on", l.Path, len(trials)+2)
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// Write replaces the whole file, so that no crash can leave half a line.
func (l Log) Write(trials []Trial) error {
	return store.WriteAtomically(l.Path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		err := encoder.Encode(logHeader{logKind, l.Fingerprint})
		for i := 0; i < len(trials) && err == nil; i++ {
			err = encoder.Encode(trials[i])
		}
		return err
	})
}
