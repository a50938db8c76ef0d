package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/facts"
)

// state is what a file held when it was last read.
type state struct {
	standing map[lacuna.Fact]Decision
	lines    int
	end      int64       // of the last whole line; what follows is a torn write
	unended  bool        // that line lacks its newline, as an editor may leave it
	seen     fs.FileInfo // nil if the file must be read again
}

func (s *state) current(info fs.FileInfo) bool {
	return s.seen != nil && os.SameFile(s.seen, info) && info.Size() == s.end && info.ModTime().Equal(s.seen.ModTime())
}

// refresh takes in what other processes have written.
func (l *Log) refresh() error {
	switch info, err := os.Stat(l.path); {
	case errors.Is(err, fs.ErrNotExist):
		l.state = state{}
		return nil
	case err != nil || l.current(info):
		return err
	case !info.Mode().IsRegular() || lacuna.IsModel(l.path):
		return fmt.Errorf("%s is not a file of decisions; give another path", l.path)
	}
	file, err := lockedfile.Open(l.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return l.read(file)
}

func (l *Log) read(file *lockedfile.File) error {
	info, err := file.Stat()
	if err != nil || l.current(info) {
		return err
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	s := state{standing: map[lacuna.Fact]Decision{}, seen: info}
	for line := range bytes.Lines(text) {
		var d Decision
		content := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(content) > 0 && (json.Unmarshal(content, &d) != nil || !d.valid()) {
			if s.end+int64(len(line)) == int64(len(text)) && torn(line) {
				break
			}
			return &lacuna.FileError{File: l.path, Line: s.lines + 1, Problem: "this is not a decision", Advice: "mend or remove the line, or give another file of decisions"}
		}
		s.take(d, line)
	}
	l.state = s
	return nil
}

func (d Decision) valid() bool {
	named := facts.Clean(d.Head) != "" && facts.Clean(d.Relation) != "" && facts.Clean(d.Tail) != ""
	return named && (d.Verdict == Accept || d.Verdict == Reject || d.Verdict == undo)
}

// torn reports the start of a decision, or one with the zeros that a power cut leaves. Nothing else is ever cut off,
// so a file that is no log comes to no harm.
func torn(line []byte) bool {
	const start = `{"head":"`
	written, _, zeros := bytes.Cut(line, []byte{0})
	fits := bytes.HasPrefix(written, []byte(start)) || bytes.HasPrefix([]byte(start), written)
	return fits && (zeros || !bytes.HasSuffix(line, []byte("\n")) && !json.Valid(line))
}

func (s *state) take(d Decision, line []byte) {
	s.lines, s.end, s.unended = s.lines+1, s.end+int64(len(line)), !bytes.HasSuffix(line, []byte("\n"))
	if d.line = s.lines; d.Verdict == undo {
		delete(s.standing, d.Fact())
	} else if d.valid() {
		s.standing[d.Fact()] = d
	}
}

// append locks the file, reads what is new in it, and then writes and syncs the line that next gives, if any.
func (l *Log) append(next func() (Decision, bool)) error {
	file, err := lockedfile.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600) // it may tell as much as the model
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := l.read(file); err != nil {
		return err
	}
	d, wanted := next()
	if !wanted {
		return nil
	}
	var line bytes.Buffer
	if l.unended {
		line.WriteByte('\n')
	}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(d); err != nil {
		return err
	}
	if err := l.write(file, line.Bytes()); err != nil {
		_ = file.Truncate(l.end) // what was not acknowledged should not count
		l.seen = nil
		return err
	}
	l.take(d, line.Bytes())
	l.seen, _ = file.Stat()
	return nil
}

func (l *Log) write(file *lockedfile.File, line []byte) error {
	if err := file.Truncate(l.end); err != nil {
		return err
	}
	if _, err := file.WriteAt(line, l.end); err != nil {
		return err
	}
	// The file's name must be on disk too. Windows and some file systems cannot sync a folder.
	if l.end == 0 {
		if folder, err := os.Open(filepath.Dir(l.path)); err == nil {
			_ = folder.Sync()
			_ = folder.Close()
		}
	}
	return file.Sync()
}
