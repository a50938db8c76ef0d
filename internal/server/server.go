// Package server is the HTTP API and the web page: a thin layer over packages lacuna and entail.
package server

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/review"
	"github.com/lacuna/lacuna/internal/server/page"
)

// Options are the settings of a Server. Zero means the default.
type Options struct {
	Model     string // a path; without one there are only parse and prove
	Decisions string // the path of the review's log; by default the model's with ".decisions"
	Prover    entail.Options
	Threads   int
	Token     string // that each request must carry; without one, only requests for a loopback host are answered
	Limits    Limits
	Note      func(string) // is told what happens between requests; it must be safe for concurrent use

	// Local is for a caller in the same process, with no socket between. There are then no limits and no checks of
	// host or token, and the model stays the one that was opened.
	Local bool
}

// Server is an [http.Handler].
type Server struct {
	opt     Options
	mux     *http.ServeMux
	api     huma.API
	models  *models // nil without a model
	log     *review.Log
	prover  *entail.Prover
	metrics *metrics.Set
	waiting chan struct{} // a place for each request under way

	// Only some of those are computed at a time, so that memory stays bounded and slow ones do not starve quick ones.
	quick, slow turns
}

// New opens the model and the decisions. The caller must Close the server.
func New(opt Options) (s *Server, err error) {
	if opt.Note == nil {
		opt.Note = func(string) {}
	}
	opt.Limits = opt.Limits.withDefaults(opt.Local)
	opt.Prover.Threads = opt.Threads
	s = &Server{opt: opt, mux: http.NewServeMux(), metrics: metrics.NewSet()}
	s.waiting = make(chan struct{}, opt.Limits.Requests)
	s.quick, s.slow = make(turns, 24+2*runtime.GOMAXPROCS(0)), make(turns, 2*runtime.GOMAXPROCS(0))
	if s.prover, err = entail.New(opt.Prover); err != nil {
		return nil, err
	}
	if opt.Model != "" {
		s.opt.Decisions = cmp.Or(opt.Decisions, opt.Model+".decisions")
		// A local caller that never reviews is not held up by the log; one that does hears of its faults then.
		if s.log, err = review.Open(s.opt.Decisions); err != nil && !opt.Local {
			return nil, err
		}
		if s.models, err = openModels(opt); err != nil {
			return nil, err
		}
	}
	s.route()
	return s, nil
}

// Close frees the model, once the requests that use it have ended.
func (s *Server) Close() {
	if s.models != nil {
		s.models.close()
	}
}

func (s *Server) route() {
	useProblems()
	config := huma.DefaultConfig("Lacuna", "1")
	config.Info.Description = "Finds the facts that a knowledge base lacks, and proves that one sentence follows from others."
	config.OpenAPIPath, config.RejectUnknownQueryParameters = "/api/openapi", true
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil // the page of docs would load scripts from elsewhere
	if s.opt.Token != "" {
		config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
		config.Security = []map[string][]string{{"token": {}}}
	}
	s.api = humago.New(s.mux, config)

	offer(s, "GET /api/info", "Describe the server and its model", s.info)
	offer(s, "POST /api/parse", "Give the derivations and formulas of sentences", slow(s, s.parse))
	offer(s, "POST /api/prove", "Say whether a sentence follows from others", slow(s, s.prove))
	if s.models != nil {
		offer(s, "POST /api/predict", "Rank the answers to one question", withModel(s, s.predict))
		offer(s, "POST /api/score", "Judge each of some facts", slow(s, withModel(s, s.score)))
		offer(s, "POST /api/explain", "List the evidence for and against a fact", slow(s, withModel(s, s.explain)))
		offer(s, "POST /api/complete", "List the likeliest missing facts", withModel(s, s.complete))
		offer(s, "GET /api/names", "Search the names of entities and relations", slow(s, withModel(s, s.names)))
		offer(s, "GET /api/entity", "Give an entity's names, and its known facts by relation", slow(s, withModel(s, s.overview)))
		offer(s, "GET /api/entity/facts", "List an entity's known facts", withModel(s, s.knownFacts))
		offer(s, "GET /api/entity/predictions", "List an entity's likeliest missing facts", slow(s, withModel(s, s.likelyFacts)))
		offer(s, "GET /api/review/queue", "List the likeliest missing facts that are not decided", withModel(s, s.queue))
		offer(s, "POST /api/review/decide", "Accept or reject a fact", withModel(s, s.decide))
		offer(s, "POST /api/review/undo", "Withdraw a decision", withModel(s, s.undo))
		offer(s, "GET /api/review/decisions", "List the decisions, the latest first", withModel(s, s.decisions))
	}
	s.mux.HandleFunc("/api/", s.noOperation)
	s.mux.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	s.mux.HandleFunc("GET "+metricsPath, s.writeMetrics)
	s.mux.Handle("/", http.FileServerFS(page.Files))
}

const healthPath, metricsPath = "/healthz", "/metrics"

func (s *Server) noOperation(w http.ResponseWriter, r *http.Request) {
	advice := "/api/openapi.json lists them"
	if s.models == nil {
		advice = "this server has no model, so it only parses and proves; start it as lacuna serve MODEL"
	}
	refusal(http.StatusNotFound, "there is no operation %s %s; %s", r.Method, r.URL.Path, advice).write(w)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.opt.Local {
		s.mux.ServeHTTP(w, r)
		return
	}
	start, answer := time.Now(), &recorder{ResponseWriter: w}
	protect(w.Header())
	if refused := s.answer(answer, r); refused != nil {
		refused.write(answer)
	}
	s.count(r, answer.status, time.Since(start))
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) *Problem {
	if refused := s.admit(w, r); refused != nil {
		return refused
	}
	if r.URL.Path != healthPath && r.URL.Path != metricsPath { // which matter most when the server is full
		select {
		case s.waiting <- struct{}{}:
			defer func() { <-s.waiting }()
		default:
			w.Header().Set("Retry-After", "1")
			return refusal(http.StatusServiceUnavailable, "too many requests are under way; try again, or start the server with a larger --max-requests")
		}
	}
	s.mux.ServeHTTP(w, r)
	return nil
}

// Serve answers on a listener until the context ends, and then lets the requests under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	const patience = 10 * time.Second // with a client
	longest := s.opt.Limits.Time + patience
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: patience, ReadTimeout: longest, WriteTimeout: longest, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer cancel()
	if err := server.Shutdown(last); err != nil {
		return errors.Join(errors.New("some requests were cut off"), server.Close())
	}
	return nil
}
