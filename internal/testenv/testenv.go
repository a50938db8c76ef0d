// Package testenv finds the data sets that some tests need, which are kept outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of a file or folder under $LACUNA_DATA, by default ../shared/data. A relative folder is taken
// from the root of the repository. When the path is missing the test is skipped, or fails if CI=true.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	folder := os.Getenv("LACUNA_DATA")
	if folder == "" {
		folder = filepath.Join("..", "shared", "data")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(moduleRoot(t), folder)
	}
	path := filepath.Join(folder, filepath.Join(parts...))
	_, err := os.Stat(path)
	Need(t, err, "set LACUNA_DATA to the folder of data sets")
	return path
}

// Need takes the error from getting something that is kept outside the repository. Unless it is nil the test is
// skipped, or fails if CI=true.
func Need(t testing.TB, err error, advice string) {
	t.Helper()
	if err == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("%v; %s", err, advice)
}

// packageFolder is where go test starts a test, noted before any test changes folder.
var packageFolder, _ = os.Getwd()

func moduleRoot(t testing.TB) string {
	t.Helper()
	for folder := packageFolder; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			t.Fatalf("no go.mod above %q; set LACUNA_DATA to an absolute path", packageFolder)
		}
	}
}
