package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

var (
	weights    = strings.Repeat("weights ", largeFile/4)
	weightsSum = fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))
)

// serve makes a server the endpoint, and an empty folder the cache. It returns the folder of the model owner/model.
func serve(t *testing.T, handle http.HandlerFunc) (*httptest.Server, string) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	cache := t.TempDir()
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_HUB_CACHE", cache)
	for _, name := range []string{"HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		t.Setenv(name, "")
	}
	return server, filepath.Join(cache, "models--owner--model")
}

// likeTheHub answers for owner/model as huggingface.co does, and leaves the weights to storage on another port.
func likeTheHub(t *testing.T, storage http.HandlerFunc) http.HandlerFunc {
	elsewhere := httptest.NewServer(storage)
	t.Cleanup(elsewhere.Close)
	return func(w http.ResponseWriter, r *http.Request) {
		refuse := func(status int, code string) {
			w.Header().Set("X-Error-Code", code)
			w.WriteHeader(status)
		}
		rest, known := strings.CutPrefix(r.URL.EscapedPath(), "/owner/model/resolve/")
		revision, file, _ := strings.Cut(rest, "/")
		switch {
		case r.URL.Path == "/small":
			_, _ = w.Write([]byte("{}"))
		case !known:
			refuse(http.StatusUnauthorized, "RepoNotFound")
		case revision != "main" && revision != "refs%2Fpr%2F1" && revision != commit:
			refuse(http.StatusNotFound, "RevisionNotFound")
		case file == "pool/config.json":
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("X-Linked-Etag", `"`+strings.Repeat("c", 40)+`"`)
			http.Redirect(w, r, "/small", http.StatusTemporaryRedirect)
		case file == "weights":
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("X-Linked-Etag", `"`+weightsSum+`"`)
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(weights)))
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		default:
			refuse(http.StatusNotFound, "EntryNotFound")
		}
	}
}

func sendWeights(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(weights)) }

func fetch(ctx context.Context, name, file string, note func(string)) (string, error) {
	r, err := Open(name, note)
	if err != nil {
		return "", err
	}
	return r.Path(ctx, file)
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %.20q", path, got, err, want)
	}
}

func wantFetch(t *testing.T, name, file, want string) {
	t.Helper()
	path, err := fetch(t.Context(), name, file, nil)
	if err != nil {
		t.Error(err)
	}
	wantFile(t, path, want)
}

func wantError(t *testing.T, err error, words string, absent bool) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || errors.Is(err, fs.ErrNotExist) != absent {
		t.Errorf("got the error %v, want one with %q that counts as a missing file: %v", err, words, absent)
	}
}

func TestCacheHasTheStandardLayoutAndNeedsNoNetwork(t *testing.T) {
	server, folder := serve(t, likeTheHub(t, sendWeights))
	var notes []string
	for _, name := range []string{"owner/model", "owner/model@refs/pr/1", "owner/model@" + commit} {
		r, err := Open(name, func(note string) { notes = append(notes, note) })
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{"pool/config.json", "weights"} {
			if path, err := r.Path(t.Context(), file); err != nil || path != filepath.Join(folder, "snapshots", commit, file) {
				t.Errorf("%s of %s is at %q, %v", file, name, path, err)
			}
		}
		_, err = r.Path(t.Context(), "absent")
		wantError(t, err, "it has no absent", true)
		if r.Source() != "owner/model@"+commit {
			t.Errorf("the source of %s is %s", name, r.Source())
		}
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "weights of owner/model (2 MB)") {
		t.Errorf("got the notes %q, want one for the weights", notes)
	}
	wantFile(t, filepath.Join(folder, "refs", "main"), commit)
	wantFile(t, filepath.Join(folder, "blobs", weightsSum), weights)
	wantFile(t, filepath.Join(folder, ".no_exist", commit, "absent"), "")

	server.Close()
	wantFetch(t, "owner/model", "weights", weights)
	wantFetch(t, "owner/model@"+commit, "pool/config.json", "{}")
	_, err := fetch(t.Context(), "owner/model", "absent", nil)
	wantError(t, err, "it has no absent", true)
	_, err = fetch(t.Context(), "owner/model", "never-asked", nil)
	wantError(t, err, "cannot reach "+server.URL, false)
}

func TestSeveralMayDownloadAtOnce(t *testing.T) {
	serve(t, likeTheHub(t, sendWeights))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { wantFetch(t, "owner/model", "weights", weights) })
	}
	all.Wait()
}

func TestOfflineAsksNothing(t *testing.T) {
	serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was made") })
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	_, err := fetch(t.Context(), "owner/model", "weights", nil)
	wantError(t, err, "HF_HUB_OFFLINE", true)
}

func TestTokenGoesToTheEndpointOnly(t *testing.T) {
	expecting := func(want string, next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("Authorization"); got != want {
				t.Errorf("%s was sent %q, want %q", r.URL, got, want)
			}
			next(w, r)
		}
	}
	serve(t, expecting("Bearer made-up", likeTheHub(t, expecting("", sendWeights))))
	t.Setenv("HF_TOKEN", "made-up")
	wantFetch(t, "owner/model", "weights", weights)
	wantFetch(t, "owner/model", "pool/config.json", "{}")
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	for words, storage := range map[string]http.HandlerFunc{
		"checksum": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(strings.ToUpper(weights))) },
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
			_, _ = w.Write([]byte(weights[:100]))
		},
		"503": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		_, folder := serve(t, likeTheHub(t, storage))
		_, err := fetch(t.Context(), "owner/model", "weights", nil)
		wantError(t, err, words, false)
		if left, err := os.ReadDir(filepath.Join(folder, "blobs")); err != nil || len(left) > 0 {
			t.Errorf("%s: the cache holds %v, %v", words, left, err)
		}
	}
}

func TestWaitingEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	serve(t, likeTheHub(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	if _, err := fetch(ctx, "owner/model", "weights", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.05")
	_, err := fetch(t.Context(), "owner/model", "weights", nil)
	wantError(t, err, "nothing came for 50ms", false)
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	answer := func(status int, code string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Error-Code", code)
			w.WriteHeader(status)
		}
	}
	hub := likeTheHub(t, sendWeights)
	for _, c := range []struct {
		name, file string
		server     http.HandlerFunc
		words      string
	}{
		{"owner/typo", "weights", hub, "no such model"},
		{"owner/model@v9", "weights", hub, "no revision v9"},
		{"owner/model", "../weights", hub, "not the name of a model's file"},
		{"owner/model", "weights", answer(http.StatusNotFound, ""), "no such model"},
		{"owner/model", "weights", answer(http.StatusForbidden, "GatedRepo"), "accept its terms"},
		{"owner/model", "weights", answer(http.StatusTooManyRequests, ""), "try again later"},
		{"owner/model", "weights", answer(http.StatusOK, ""), "names no commit"},
	} {
		serve(t, c.server)
		_, err := fetch(t.Context(), c.name, c.file, nil)
		wantError(t, err, c.words, false)
	}
}

func TestIsName(t *testing.T) {
	for name, want := range map[string]bool{
		"a/b": true, "A-1/b_2.5@v1.0": true, "a/b@refs/pr/1": true,
		"": false, "a": false, "a/b/c": false, "./b": false, "../b": false, "/b": false, "a/b@": false, "a/b@../c": false, "a/b c": false,
	} {
		if IsName(name) != want {
			t.Errorf("IsName(%q) is %v", name, !want)
		}
	}
}

func TestCacheFolderFollowsTheEnvironment(t *testing.T) {
	for _, name := range []string{"HF_HUB_CACHE", "HF_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	for _, c := range [][2]string{{"XDG_CACHE_HOME", "huggingface/hub"}, {"HF_HOME", "hub"}, {"HF_HUB_CACHE", ""}} {
		folder := t.TempDir()
		t.Setenv(c[0], folder)
		if got, err := cacheFolder(); err != nil || got != filepath.Join(folder, c[1]) {
			t.Errorf("with %s the cache is %s, %v", c[0], got, err)
		}
	}
}
