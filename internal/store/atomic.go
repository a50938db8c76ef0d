package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

const (
	writeBufferSize = 1 << 16
	maxLinks        = 40 // as on Linux
)

// WriteAtomically creates or replaces the file at path with what write produces. Whatever fails, even the power, path
// holds either the old file or the whole new one. A replaced file keeps its mode, and a symbolic link is followed.
// The writer is buffered.
func WriteAtomically(path string, write func(io.Writer) error) error {
	r, err := startReplacement(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer r.discard()
	buffered := bufio.NewWriterSize(r, writeBufferSize)
	if err := write(buffered); err != nil {
		return cannotWrite(path, err)
	}
	if err := buffered.Flush(); err != nil {
		return cannotWrite(path, err)
	}
	if err := r.commit(); err != nil {
		return cannotWrite(path, withoutPath(err))
	}
	return nil
}

// CheckWritable returns the error that WriteAtomically would start with, so that long work can fail before it begins.
// It leaves path as it is.
func CheckWritable(path string) error {
	r, err := startReplacement(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	r.discard()
	return nil
}

// longestLabel keeps a temporary file's name within what file systems take.
const longestLabel = 200

// TargetOf is the name of the file that a temporary one was to become, or empty for any other name.
func TargetOf(temporary string) string {
	if match := regexp.MustCompile(`^\.lacuna-[0-9a-f]{16}-(.+)\.tmp$`).FindStringSubmatch(temporary); match != nil {
		return match[1]
	}
	return ""
}

// replacement is a temporary file beside the target that it will become.
type replacement struct {
	temporary *os.File
	target    string
}

func startReplacement(path string) (replacement, error) {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	replacing := err == nil
	switch {
	case path == "":
		return replacement{}, errors.New("the name is empty; give the name of a file")
	case replacing && !old.Mode().IsRegular():
		return replacement{}, fmt.Errorf("it is %s; give the name of a file", describe(old.Mode()))
	case replacing:
		mode = old.Mode().Perm()
	case !errors.Is(err, fs.ErrNotExist):
		return replacement{}, withoutPath(err)
	}
	target, err := followLinks(path)
	if err != nil {
		return replacement{}, withoutPath(err)
	}
	// Not os.CreateTemp: its mode is 0600 whatever the umask.
	folder, base := filepath.Split(target)
	if len(base) > longestLabel {
		base = ""
	}
	name := fmt.Sprintf("%s.lacuna-%016x-%s.tmp", folder, rand.Uint64(), base)
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrNotExist) {
		return replacement{}, fmt.Errorf("%w; create the folder %s first", withoutPath(err), filepath.Dir(target))
	}
	if err != nil {
		return replacement{}, withoutPath(err)
	}
	if replacing {
		// Restores what the umask took away. Some file systems have no modes and refuse.
		_ = temporary.Chmod(mode)
	}
	return replacement{temporary, target}, nil
}

func (r replacement) Write(p []byte) (int, error) {
	n, err := r.temporary.Write(p)
	return n, withoutPath(err)
}

func (r replacement) commit() error {
	if err := r.temporary.Sync(); err != nil {
		return err
	}
	if err := r.temporary.Close(); err != nil {
		return err
	}
	if err := os.Rename(r.temporary.Name(), r.target); err != nil {
		return err
	}
	// Windows and some file systems cannot sync a folder. The new file is in place, so that is no failure.
	name, _ := filepath.Split(r.target)
	if folder, err := os.Open(name + "."); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// discard does nothing after a commit.
func (r replacement) discard() {
	_ = r.temporary.Close()
	_ = os.Remove(r.temporary.Name())
}

// followLinks differs from filepath.EvalSymlinks in that the final target need not exist.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			// Not filepath.Join: it cancels ".." against the folder before it, which may itself be a link.
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return "", syscall.ELOOP
}

func cannotWrite(path string, err error) error {
	advice := ""
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		advice = "; free some space or choose another disk"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		advice = "; choose a folder that you may write to"
	}
	return fmt.Errorf("cannot write %s: %w%s", path, err, advice)
}

// withoutPath drops the operation and the file name, so that a message can name the user's file, once.
func withoutPath(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return err.Err
	case *os.LinkError:
		return err.Err
	}
	return err
}

// describe names something that is not a regular file.
func describe(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "a folder"
	case mode&fs.ModeNamedPipe != 0:
		return "a pipe"
	case mode&fs.ModeDevice != 0:
		return "a device"
	}
	return "a special file"
}
