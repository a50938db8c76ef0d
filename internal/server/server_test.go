package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/lacuna/lacuna"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func trainCountries(opt lacuna.Options) []byte {
	opt.Names = must(lacuna.ReadNames("../../examples/countries-names.csv"))
	model := must(lacuna.Train(context.Background(), must(lacuna.ReadFacts("../../examples/countries.csv")), opt))
	folder := must(os.MkdirTemp("", "lacuna"))
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "model")
	if err := model.Save(path); err != nil {
		panic(err)
	}
	return must(os.ReadFile(path))
}

var countriesFile = sync.OnceValue(func() []byte { return trainCountries(lacuna.Options{Epochs: 20}) })

// countriesModel is the path of a model that the test may change.
func countriesModel(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "kb.lacuna")
	check(t, os.WriteFile(path, countriesFile(), 0o666))
	return path
}

// running is a server on a port of its own.
type running struct {
	*Server
	t       *testing.T
	address string
	client  *http.Client
	stop    func() error
	notes   chan string
}

func start(t *testing.T, opt Options) *running {
	r := &running{t: t, client: &http.Client{Transport: &http.Transport{}}, notes: make(chan string, 100)}
	opt.Note = func(note string) { r.notes <- note }
	r.Server = must(New(opt))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- r.Serve(ctx, listener) }()
	r.address, r.stop = listener.Addr().String(), sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		check(t, r.stop())
		r.Close()
	})
	return r
}

// send posts the body if there is one. Headers come as names and values in turn.
func (r *running) send(path string, body any, headers ...string) (*http.Response, []byte) {
	method, text := "GET", ""
	if body != nil {
		if method, text = "POST", string(must(json.Marshal(body))); text[0] == '"' {
			text = body.(string)
		}
	}
	request := must(http.NewRequest(method, "http://"+r.address+path, strings.NewReader(text)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer := must(r.client.Do(request))
	defer func() { _ = answer.Body.Close() }()
	return answer, must(io.ReadAll(answer.Body))
}

func call[T any](r *running, path string, body any) (out T) {
	r.t.Helper()
	answer, text := r.send(path, body)
	if err := json.Unmarshal(text, &out); err != nil || answer.StatusCode != http.StatusOK {
		r.t.Errorf("%s: %s, %s, %v", path, answer.Status, text, err)
	}
	return out
}

func (r *running) wantProblem(status int, kind, words, path string, body any, headers ...string) (p Problem) {
	r.t.Helper()
	answer, text := r.send(path, body, headers...)
	if json.Unmarshal(text, &p) != nil || answer.StatusCode != status || p.Status != status || p.Kind != kind || !strings.Contains(p.Message, words) {
		r.t.Errorf("%s %v: got %s, %s; want %d, %s, %q", path, headers, answer.Status, text, status, kind, words)
	}
	return p
}

func (r *running) wantText(path, part string, headers ...string) *http.Response {
	r.t.Helper()
	answer, text := r.send(path, nil, headers...)
	if answer.StatusCode != http.StatusOK || !bytes.Contains(text, []byte(part)) {
		r.t.Errorf("%s %v: %s lacks %q: %.2000s", path, headers, answer.Status, part, text)
	}
	return answer
}
