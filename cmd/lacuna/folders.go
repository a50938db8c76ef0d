package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
)

// parts is the files behind some arguments, of which any may be a folder with train, valid and test files.
type parts struct{ train, valid, test []string }

// partsOf takes an argument that is not a folder as training facts.
func partsOf(paths ...string) (p parts, err error) {
	for _, path := range paths {
		if !isFolder(path) {
			p.train = append(p.train, path)
			continue
		}
		folder, err := lacuna.ReadFolder(path)
		if err != nil {
			return p, err
		}
		p.train = append(p.train, folder.Train)
		if folder.Valid != "" {
			p.valid = append(p.valid, folder.Valid)
		}
		if folder.Test != "" {
			p.test = append(p.test, folder.Test)
		}
	}
	return p, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

// filesOf is every file behind some arguments, for the checks that guard them. Reading reports a bad folder.
func filesOf(paths []string) []string {
	p, _ := partsOf(paths...)
	return slices.Concat(p.train, p.valid, p.test)
}

// readKnown reads files, and of a folder all but the test facts.
func (f *inputFlags) readKnown(paths ...string) (*lacuna.Facts, error) {
	p, err := partsOf(paths...)
	if err != nil {
		return nil, err
	}
	f.noteUnread(p.test)
	return f.read(append(p.train, f.filled(p.valid)...)...)
}

// readWhole reads files, and all three parts of a folder.
func (f *inputFlags) readWhole(paths ...string) (*lacuna.Facts, error) {
	p, err := partsOf(paths...)
	if err != nil {
		return nil, err
	}
	return f.read(slices.Concat(p.train, f.filled(p.valid), f.filled(p.test))...)
}

// filled leaves out the files that have no facts, as split may write them.
func (f *inputFlags) filled(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		layout, _ := f.layout()
		_, err := layout.ReadFacts(path)
		return errors.Is(err, lacuna.ErrNoFacts)
	})
}

func (f *inputFlags) noteUnread(paths []string) {
	if len(paths) > 0 {
		f.out.note("not read: " + strings.Join(paths, ", "))
	}
}

// testFile is the path itself, or the test file of a folder.
func testFile(path string) (string, error) {
	if !isFolder(path) {
		return path, nil
	}
	folder, err := lacuna.ReadFolder(path)
	if err == nil && folder.Test == "" {
		err = &lacuna.FileError{File: path, Problem: "this folder has no test file, such as test" + filepath.Ext(folder.Train), Advice: "name the file instead"}
	}
	return folder.Test, err
}

// readTraining reads the training facts, and makes those of a folder's validation file the ones to measure on.
func (l *learning) readTraining(paths []string, opt *lacuna.Options) (*lacuna.Facts, error) {
	if l.judgesAll {
		return l.readKnown(paths...)
	}
	p, err := partsOf(paths...)
	if err != nil {
		return nil, err
	}
	if opt.Valid != nil {
		p.test = append(p.valid, p.test...)
	} else if valid := l.filled(p.valid); len(valid) > 0 {
		l.out.note("validation facts: " + strings.Join(valid, ", "))
		if opt.Valid, err = l.read(valid...); err != nil {
			return nil, err
		}
	}
	l.noteUnread(p.test)
	return l.read(p.train...)
}
