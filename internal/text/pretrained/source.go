package pretrained

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lacuna/lacuna/internal/text/pretrained/hub"
)

// source is where a model's files are.
type source interface {
	// Path fails with fs.ErrNotExist if the model has no such file.
	Path(ctx context.Context, file string) (string, error)
	Source() string
}

// CheckName finds what could be no model's name or folder. It uses no network.
func CheckName(nameOrFolder string) error {
	_, err := locate(nameOrFolder, nil)
	return err
}

func locate(nameOrFolder string, note func(string)) (source, error) {
	info, err := os.Stat(nameOrFolder)
	switch {
	case err == nil && info.IsDir():
		absolute, err := filepath.Abs(nameOrFolder)
		return folder(absolute), err
	case err == nil:
		return nil, errors.New("it is a file; give the folder that holds config.json")
	case hub.IsName(nameOrFolder):
		return hub.Open(nameOrFolder, note)
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	return nil, errors.New("it is neither a folder nor a Hugging Face name such as sentence-transformers/all-MiniLM-L6-v2")
}

type folder string

func (f folder) Source() string { return string(f) }

func (f folder) Path(_ context.Context, file string) (string, error) {
	if !filepath.IsLocal(file) {
		return "", fmt.Errorf("%s is outside the folder", file)
	}
	path := filepath.Join(string(f), file)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", hub.Lacks(file)
	case err == nil && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", file)
	}
	return path, err
}

func read(ctx context.Context, from source, file string) ([]byte, error) {
	path, err := from.Path(ctx, file)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func readJSON(ctx context.Context, from source, file string, value any) error {
	data, err := read(ctx, from, file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// optional forgives a missing file.
func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
