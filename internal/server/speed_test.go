package server

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lacuna/lacuna"
)

// BenchmarkPredict asks both ends of the facts in $LACUNA_FACTS of $LACUNA_MODEL, from several callers at once and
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
	list := slices.Collect(facts.All())
	var asked atomic.Int64
	b.ReportAllocs()
	b.SetParallelism(6)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			n := int(asked.Add(1))
			f := list[n/2%len(list)]
			q := Question{Head: f.Head, Step: Step{Relation: f.Relation}}
			if n%2 == 1 {
				q.Head, q.Tail = "", f.Tail
			}
			body, _ := json.Marshal(q)
			answer := httptest.NewRecorder()
			s.ServeHTTP(answer, httptest.NewRequest("POST", "http://localhost/api/predict", bytes.NewReader(body)))
			if answer.Code != http.StatusOK && answer.Code != http.StatusNotFound {
				b.Error(answer.Body)
			}
		}
	})
}
