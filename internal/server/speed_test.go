package server

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lacuna/lacuna"
)

// BenchmarkPredict asks the distinct queries of the facts in $LACUNA_FACTS of $LACUNA_MODEL, from several callers at once and
// with no socket. With -cpu 1 the time is that of the processor.
func BenchmarkPredict(b *testing.B) {
	if os.Getenv("LACUNA_MODEL") == "" {
		b.Skip("set LACUNA_MODEL and LACUNA_FACTS")
	}
	s, err := New(Options{Model: os.Getenv("LACUNA_MODEL")})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	facts, err := lacuna.ReadFacts(os.Getenv("LACUNA_FACTS"))
	if err != nil {
		b.Fatal(err)
	}
	var bodies []string
	for f := range facts.All() {
		for _, q := range []Question{{Head: f.Head}, {Tail: f.Tail}} {
			q.Relation = f.Relation
			body, _ := json.Marshal(q)
			bodies = append(bodies, string(body))
		}
	}
	bodies = slices.Compact(slices.Sorted(slices.Values(bodies)))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })
	var asked atomic.Int64
	b.ReportAllocs()
	b.SetParallelism(6)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			body, answer := bodies[int(asked.Add(1))%len(bodies)], httptest.NewRecorder()
			s.ServeHTTP(answer, httptest.NewRequest("POST", "http://localhost/api/predict", strings.NewReader(body)))
			if answer.Code != http.StatusOK && answer.Code != http.StatusNotFound {
				b.Error(answer.Body)
			}
		}
	})
}
