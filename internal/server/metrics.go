package server

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// recorder notes the status of an answer.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap is for [http.ResponseController].
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// count labels a request by the pattern that it matched, never by what it said, so that the series are few.
func (s *Server) count(r *http.Request, status int, took time.Duration) {
	route := cmp.Or(r.Pattern, "none")
	s.metrics.GetOrCreateCounter(fmt.Sprintf(`lacuna_requests_total{route=%q,status="%d"}`, route, cmp.Or(status, http.StatusOK))).Inc()
	bounds := []float64{0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5, 30}
	s.metrics.GetOrCreatePrometheusHistogramExt(fmt.Sprintf(`lacuna_request_seconds{route=%q}`, route), bounds).Update(took.Seconds())
}

func (s *Server) writeMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	s.metrics.WritePrometheus(w)
	metrics.WriteGaugeUint64(w, "lacuna_requests_under_way", uint64(len(s.waiting)))
	if s.models != nil {
		m := s.models.borrow()
		defer m.users.Done()
		metrics.WriteCounterUint64(w, "lacuna_model_loads_total", uint64(m.version))
		metrics.WriteCounterUint64(w, "lacuna_model_refusals_total", s.models.refusals.Load())
	}
	metrics.WriteProcessMetrics(w)
}
