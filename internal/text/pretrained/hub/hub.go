// Package hub fetches a model's files from Hugging Face, into the cache that its Python client uses.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/store"
)

// Repository is one commit of a model.
type Repository struct {
	name, revision string
	commit         string // empty until the cache or the server has told which the revision is
	folder         string
	server         server
	offline        bool
	note           func(string)
}

// IsName reports whether name has the form owner/name or owner/name@revision.
func IsName(name string) bool {
	name, revision, pinned := strings.Cut(name, "@")
	return strings.Count(name, "/") == 1 && isPlainPath(name) && (!pinned || isPlainPath(revision))
}

// isPlainPath holds for what is safe both in an address and under a folder.
func isPlainPath(path string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return !slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return part == "" || part[0] == '.' || strings.Trim(part, plain) != ""
	})
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.Trim(s, "0123456789abcdef") == ""
}

func isCommit(s string) bool { return isHex(s, 40) }

// Open reads the environment and the cache, but not the network. A revision that the cache knows stays at the commit
// that it had. note, unless nil, is told of large downloads.
func Open(name string, note func(string)) (*Repository, error) {
	if !IsName(name) {
		return nil, fmt.Errorf("%q is not of the form owner/name or owner/name@revision", name)
	}
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	name, revision, _ := strings.Cut(name, "@")
	r := &Repository{
		name:     name,
		revision: cmp.Or(revision, "main"),
		folder:   filepath.Join(cache, "models--"+strings.Replace(name, "/", "--", 1)),
		server:   serverFromEnvironment(),
		offline:  slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		note:     note,
	}
	if isCommit(r.revision) {
		r.commit = r.revision
	} else if known, err := os.ReadFile(r.refPath()); err == nil && isCommit(strings.TrimSpace(string(known))) {
		r.commit = strings.TrimSpace(string(known))
	}
	return r, nil
}

func cacheFolder() (string, error) {
	if folder := os.Getenv("HF_HUB_CACHE"); folder != "" {
		return folder, nil
	}
	if folder := os.Getenv("HF_HOME"); folder != "" {
		return filepath.Join(folder, "hub"), nil
	}
	if folder := os.Getenv("XDG_CACHE_HOME"); folder != "" {
		return filepath.Join(folder, "huggingface", "hub"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no folder for downloads: %w; set HF_HOME", err)
	}
	return filepath.Join(home, ".cache", "huggingface", "hub"), nil
}

// Source is name@commit, once a file has been found.
func (r *Repository) Source() string { return r.name + "@" + r.commit }

func (r *Repository) refPath() string { return filepath.Join(r.folder, "refs", r.revision) }

func (r *Repository) snapshotPath(file string) string {
	return filepath.Join(r.folder, "snapshots", r.commit, file)
}

// absencePath is an empty file that records that the commit has no such file.
func (r *Repository) absencePath(file string) string {
	return filepath.Join(r.folder, ".no_exist", r.commit, file)
}

// absence is an error that counts as [fs.ErrNotExist].
type absence string

func (a absence) Error() string      { return string(a) }
func (absence) Is(target error) bool { return target == fs.ErrNotExist }

// Lacks is the error for a file that a model does not have.
func Lacks(file string) error { return absence("it has no " + file) }

// Path gives the place of a file in the cache, after downloading it if need be. The error is [fs.ErrNotExist] only if
// the model has no such file, or if the cache has none and downloads are forbidden.
func (r *Repository) Path(ctx context.Context, file string) (string, error) {
	switch {
	case !isPlainPath(file):
		return "", fmt.Errorf("%q is not the name of a model's file", file)
	case r.commit != "" && exists(r.snapshotPath(file)):
		return r.snapshotPath(file), nil
	case r.commit != "" && exists(r.absencePath(file)):
		return "", Lacks(file)
	case r.offline:
		return "", absence(fmt.Sprintf("%s is not in %s, and HF_HUB_OFFLINE forbids a download; unset it", file, r.folder))
	}
	d, err := r.server.describe(ctx, address{r.name, cmp.Or(r.commit, r.revision), file})
	// A mirror gives the same answer for a commit that it lacks, so believe it only of one that gave other files.
	if errors.Is(err, fs.ErrNotExist) && r.commit != "" && exists(r.snapshotPath("")) {
		_ = writeText(r.absencePath(file), "") // a cache that cannot be written only costs a request
	}
	if err != nil {
		return "", err
	}
	if err := r.fetch(ctx, file, d); err != nil {
		// Not wrapped: trouble with the cache's folders must not pass for a file that the model lacks.
		return "", cmp.Or(ctx.Err(), fmt.Errorf("cannot download %s: %v", file, err))
	}
	return r.snapshotPath(file), nil
}

// largeFile is the size from which a download is worth a note.
const largeFile = 1e6

func (r *Repository) fetch(ctx context.Context, file string, d description) error {
	if r.commit == "" {
		if !isCommit(d.commit) {
			return fmt.Errorf("%s names no commit; check HF_ENDPOINT and any proxy", r.server.endpoint)
		}
		if err := writeText(r.refPath(), d.commit); err != nil {
			return err
		}
		r.commit = d.commit
	}
	link := r.snapshotPath(file)
	blob := link
	if isHex(d.tag, 40) || isHex(d.tag, 64) {
		blob = filepath.Join(r.folder, "blobs", d.tag)
	}
	if !exists(blob) {
		if d.size >= largeFile && r.note != nil {
			r.note(fmt.Sprintf("downloading %s of %s (%.0f MB) to %s", file, r.name, float64(d.size)/1e6, r.folder))
		}
		err := write(blob, func(w io.Writer) error { return r.server.download(ctx, address{r.name, r.commit, file}, d, w) })
		if err != nil {
			return err
		}
	}
	return place(blob, link)
}

// place makes a blob appear at link, unless it is there already.
func place(blob, link string) error {
	if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
		return err
	}
	target, err := filepath.Rel(filepath.Dir(link), blob)
	if err == nil && os.Symlink(target, link) == nil || exists(link) {
		return nil
	}
	return os.Rename(blob, link) // not every file system has symbolic links
}

func write(path string, content func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("%w; set HF_HOME to a folder that you may write to", err)
	}
	return store.WriteAtomically(path, content)
}

func writeText(path, text string) error {
	return write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
