package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lacuna/lacuna/internal/server"
)

const testToken = "made-up-for-this-test"

// served is a real process.
type served struct {
	*exec.Cmd
	url   string
	notes *bufio.Reader
}

func startServing(t *testing.T, model string) served {
	s := served{Cmd: exec.Command("lacuna", "serve", model, "--port", "0")}
	s.Env = append(os.Environ(), "LACUNA_TOKEN="+testToken)
	notes, err := s.StderrPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.Process.Kill(), s.Wait() })
	s.notes = bufio.NewReader(notes)
	line, _ := s.notes.ReadString('\n')
	if s.url = strings.TrimSpace(strings.TrimPrefix(line, "serving at ")); !strings.HasPrefix(s.url, "http://127.0.0.1:") {
		t.Fatalf("the server says %q", line)
	}
	return s
}

func (s served) ask(method, path string, in, out any) error {
	body, _ := json.Marshal(in)
	request, _ := http.NewRequest(method, s.url+"api/"+path, bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+testToken)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, answer.Status)
	}
	return json.NewDecoder(answer.Body).Decode(out)
}

func TestDecisionsSurviveAKillAndFeedUpdate(t *testing.T) {
	model := filepath.Join(t.TempDir(), "kb.lacuna")
	need := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	need(exec.Command("lacuna", "train", "../../examples/countries.csv", "-o", model, "--epochs", "5").Run())

	// Two servers write to one log, and both are killed in the midst of it.
	servers := []served{startServing(t, model), startServing(t, model)}
	var queue server.Queue
	need(servers[0].ask("GET", "review/queue?top=400", nil, &queue))
	const enough = 40
	acknowledged := make(chan server.Ruling, len(queue.Rows))
	ended := make(chan error)
	for i, s := range servers {
		go func() {
			var err error
			for k := i; k < len(queue.Rows) && err == nil; k += len(servers) {
				ruling := server.Ruling{Fact: queue.Rows[k].Fact, Decision: "accept"}
				if k%3 == 0 {
					ruling.Decision = "reject"
				}
				if err = s.ask("POST", "review/decide", ruling, &server.Decision{}); err == nil {
					acknowledged <- ruling
				}
			}
			ended <- err
		}()
	}
	var rulings []server.Ruling
	for len(rulings) < enough {
		select {
		case ruling := <-acknowledged:
			rulings = append(rulings, ruling)
		case err := <-ended:
			t.Fatal("a server stopped answering: ", err)
		}
	}
	for _, s := range servers {
		need(s.Process.Kill()) // SIGKILL
	}
	_, _ = <-ended, <-ended
	for len(acknowledged) > 0 {
		rulings = append(rulings, <-acknowledged)
	}

	s := startServing(t, model)
	need(exec.Command("lacuna", "update", model, "--decisions", model+".decisions").Run())
	if note, _ := s.notes.ReadString('\n'); !strings.HasPrefix(note, "loaded the new") {
		t.Fatalf("the server says %q", note)
	}
	var decisions server.Decisions
	var proposed server.Findings
	need(s.ask("GET", "review/decisions?limit=1000", nil, &decisions))
	need(s.ask("POST", "complete", server.Search{Top: new(1000)}, &proposed))
	for _, r := range rulings {
		var scores server.Scores
		need(s.ask("POST", "score", server.Batch{Facts: []server.Fact{r.Fact}}, &scores))
		switch p := *scores.Rows[0].Probability; {
		case !slices.ContainsFunc(decisions.Rows, func(d server.Decision) bool { return d.Fact == r.Fact && d.Decision == r.Decision }):
			t.Errorf("%v is lost", r)
		case r.Decision == "accept" && p != 1 || r.Decision == "reject" && p != 0:
			t.Errorf("%v has the probability %v", r, p)
		case slices.ContainsFunc(proposed.Rows, func(f server.Finding) bool { return f.Fact == r.Fact }):
			t.Errorf("%v is proposed again", r)
		}
	}
	if again, err := exec.Command("lacuna", "update", model, "--decisions", model+".decisions").CombinedOutput(); !bytes.Contains(again, []byte("added 0 facts and retracted 0")) {
		t.Errorf("a second update says %s, %v", again, err)
	}

	if runtime.GOOS != "windows" {
		need(s.Process.Signal(syscall.SIGTERM))
		if notes, _ := io.ReadAll(s.notes); bytes.Contains(notes, []byte(testToken)) {
			t.Errorf("the token is in the notes: %s", notes)
		}
		need(s.Wait())
	}
}
