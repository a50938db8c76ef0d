package server

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

const aQuestion = `{"head": "Spain", "relation": "borders"}`

func TestHostAndOrigin(t *testing.T) {
	r := start(t, Options{})
	for _, host := range []string{"localhost", "LocalHost:80", "127.0.0.1:1", "[::1]:8642"} {
		r.wantText("/api/info", "max_batch", "Host", host)
	}
	for _, host := range []string{"kb.example", "localhost.example:80", "127.0.0.1.example"} {
		r.wantProblem(403, "denied", "only as localhost", "/api/info", nil, "Host", host)
	}
	r.wantText("/api/info", "max_batch", "Origin", "http://"+r.address)
	for _, origin := range []string{"http://kb.example", "null", "http://127.0.0.1:1"} {
		r.wantProblem(403, "denied", "other sites", "/api/parse", "{}", "Origin", origin)
	}
	r.wantProblem(403, "denied", "other sites", "/api/info", nil, "Sec-Fetch-Site", "same-site")
	page := r.wantText("/", "<title>", "Sec-Fetch-Site", "cross-site")
	if policy := page.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "script-src 'self'; style-src 'self';") {
		t.Errorf("the policy is %q", policy)
	}
	if answer, _ := r.send("/docs", nil); answer.StatusCode != http.StatusNotFound {
		t.Errorf("there is a page of docs: %s", answer.Status)
	}
}

func TestToken(t *testing.T) {
	const token = "made-up-for-this-test"
	r := start(t, Options{Token: token})
	for _, path := range []string{"/", "/api/info", "/api/openapi.json", "/metrics"} {
		for _, wrong := range []string{"", token, "Bearer ", "Bearer " + token[1:], "Bearer " + token + "x"} {
			r.wantProblem(401, "denied", "needs its token", path, nil, "Authorization", wrong)
		}
		r.wantText(path, "", "Authorization", "Bearer "+token, "Host", "kb.example")
		r.wantText(path, "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("anyone:"+token)))
	}
	r.wantProblem(403, "denied", "other sites", "/api/info", nil, "Authorization", "Bearer "+token, "Origin", "http://kb.example")
	r.wantText("/healthz", "ok")
}

// hold starts a prediction and keeps back its body. It returns once the server is waiting for that.
func (r *running) hold() (finish func() int) {
	conn := must(net.Dial("tcp", r.address))
	r.t.Cleanup(func() { _ = conn.Close() })
	answers := bufio.NewReader(conn)
	status := func() int { return must(http.ReadResponse(answers, nil)).StatusCode }
	must(fmt.Fprintf(conn, "POST /api/predict HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(aQuestion)))
	if got := status(); got != http.StatusContinue {
		r.t.Fatalf("status %d", got)
	}
	return func() int {
		must(fmt.Fprint(conn, aQuestion))
		return status()
	}
}

func TestLimits(t *testing.T) {
	path := countriesModel(t)
	r := start(t, Options{Model: path, Limits: Limits{Body: 300, Batch: 3, Requests: 1}})
	facts := slices.Repeat([]Fact{{"Spain", "borders", "France"}}, 4)
	call[Scores](r, "/api/score", Batch{facts[:3]})
	r.wantProblem(413, "limit", "--max-batch", "/api/score", Batch{facts})
	r.wantProblem(413, "limit", "--max-batch", "/api/complete", `{"top": 4}`)
	call[Scores](r, "/api/score", fmt.Sprintf("%-300s", `{"facts": []}`))
	r.wantProblem(413, "limit", "--max-body", "/api/score", fmt.Sprintf("%-301s", `{"facts": []}`))

	r.hold()
	r.wantProblem(503, "limit", "--max-requests", "/api/info", nil)
	r.wantText("/healthz", "ok")

	r = start(t, Options{Model: path, Limits: Limits{Time: time.Nanosecond}})
	r.wantProblem(504, "limit", "--timeout", "/api/complete", "{}")
	if kept := len(r.models.current.searches.results); kept > 0 {
		t.Error("a search that was cut short is kept")
	}
}

func TestALocalCallerHasNoLimits(t *testing.T) {
	s := must(New(Options{Model: countriesModel(t), Local: true}))
	defer s.Close()
	const fact = `{"head": "Spain", "relation": "borders", "tail": "France"}`
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, httptest.NewRequest("POST", "/api/score", strings.NewReader(`{"facts": [`+strings.Repeat(fact+",", 20_000)+fact+"]}")))
	if rows := strings.Count(answer.Body.String(), `"probability"`); rows != 20_001 {
		t.Errorf("status %d with %d rows", answer.Code, rows)
	}
}

func TestMetrics(t *testing.T) {
	r := start(t, Options{Model: countriesModel(t)})
	call[Predictions](r, "/api/predict", aQuestion)
	for _, path := range []string{"/odd", "/api/odd", "/odd/../odd", "/api/names?odd=1"} {
		r.send(path, nil)
	}
	r.wantText("/metrics", `lacuna_requests_total{route="POST /api/predict",status="200"} 1`)
	r.wantText("/metrics", `lacuna_request_seconds_count{route="POST /api/predict"} 1`)
	if _, text := r.send("/metrics", nil); strings.Contains(string(text), "odd") {
		t.Errorf("a label repeats a request:\n%s", text)
	}
}

func TestShutdownLetsRequestsFinish(t *testing.T) {
	r := start(t, Options{Model: countriesModel(t)})
	finish, stopped := r.hold(), make(chan error, 1)
	go func() { stopped <- r.stop() }()
	select {
	case err := <-stopped:
		t.Fatal("the server stopped with a request under way: ", err)
	case <-time.After(100 * time.Millisecond):
	}
	if status := finish(); status != http.StatusOK {
		t.Errorf("status %d", status)
	}
	check(t, <-stopped)
}
