package facts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folder is the paths of a data set's three parts. Valid and Test are empty if it lacks them.
type Folder struct{ Train, Valid, Test string }

// ReadFolder finds the parts by their names, and leaves all other files alone.
func ReadFolder(path string) (f Folder, _ error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return f, err
	}
	parts := map[string]*string{
		"train": &f.Train, "training": &f.Train, "valid": &f.Valid, "validation": &f.Valid, "val": &f.Valid, "dev": &f.Valid, "test": &f.Test,
	}
	extensions := []string{"", ".txt", ".tsv", ".csv", ".del", ".nt", ".nq", ".ttl", ".parquet", ".jsonl", ".ndjson", ".json"}
	for _, entry := range entries {
		name, extension := uncompressedName(entry.Name()), Extension(entry.Name())
		part := parts[strings.TrimSuffix(name, extension)]
		if part == nil || entry.IsDir() || !slices.Contains(extensions, extension) {
			continue
		}
		if *part != "" {
			return f, &Error{
				File: path, Problem: "both " + filepath.Base(*part) + " and " + entry.Name() + " could be the same part",
				Advice: "move one away, or name the files instead of the folder",
			}
		}
		*part = filepath.Join(path, entry.Name())
	}
	if f.Train == "" {
		return f, &Error{File: path, Problem: "this is a folder with no training file, such as train.tsv", Advice: "name the files of facts in it"}
	}
	return f, nil
}
