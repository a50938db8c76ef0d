package problems

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/lacuna/lacuna/internal/facts"
)

const standardInput = "standard input"

// answerExtension is that of the file in which ccg2lambda keeps a problem's label.
const answerExtension = ".answer"

// ReadFile reads a file, standard input for "-", or the files of a folder in the natural order of their names.
func ReadFile(path string) ([]Problem, error) {
	if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
		return readFolder(path)
	}
	return withFile(path, Read)
}

// ReadText reads a whole file of templates or axioms, however it was saved.
func ReadText(path string) (string, error) {
	texts, err := withFile(path, func(r io.Reader, name string) ([]string, error) {
		return withSource(r, name, "", "", func(source *facts.Source, _ string) ([]string, *facts.Error) {
			text, err := source.Rest(16)
			return []string{text}, err
		})
	})
	return strings.Join(texts, ""), err
}

func withFile[T any](path string, read func(r io.Reader, name string) ([]T, error)) ([]T, error) {
	if path == "-" {
		return read(os.Stdin, standardInput)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return read(file, path)
}

// readFolder leaves out hidden files and further folders.
func readFolder(folder string) (all []Problem, _ error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	order := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return order.CompareString(stem(a.Name()), stem(b.Name())) })
	for _, entry := range entries {
		path, id := filepath.Join(folder, entry.Name()), stem(entry.Name())
		if info, err := os.Stat(path); strings.HasPrefix(entry.Name(), ".") || filepath.Ext(path) == answerExtension || err == nil && !info.Mode().IsRegular() {
			continue
		}
		problems, err := ReadFile(path)
		if err != nil {
			return nil, err
		}
		if len(problems) > 1 {
			for i := range problems {
				problems[i].ID = id + "-" + problems[i].ID
			}
		} else if problems[0].ID = id; problems[0].Gold == "" {
			if problems[0].Gold, err = readAnswer(filepath.Join(folder, id+answerExtension)); err != nil {
				return nil, err
			}
		}
		all = append(all, problems...)
	}
	if all == nil {
		return nil, &facts.Error{File: folder, Problem: "the folder has no files of problems", Advice: "name the folder that holds the files themselves"}
	}
	return all, nil
}

// readAnswer gives no gold answer if there is no such file.
func readAnswer(path string) (string, error) {
	lines, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	gold, problem := readLabel(lines[0].Hypothesis.Text)
	if problem != nil {
		problem.File, problem.Line = path, 1
		return "", problem
	}
	return gold, nil
}

// stem is a file's name without its extensions. A part that starts with a digit, as in 3.12.txt, is not one.
func stem(path string) string {
	if path == standardInput {
		return ""
	}
	name := filepath.Base(path)
	for {
		extension := filepath.Ext(name)
		if first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(extension, ".")); !unicode.IsLetter(first) || extension == name {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}
