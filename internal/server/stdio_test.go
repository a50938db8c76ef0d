package server

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachLineGetsOneLine(t *testing.T) {
	s, err := New(Options{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	cases := [][2]string{
		{"GET /api/info\r", `^200 \{"max_batch"`},
		{"POST /api/prove {broken", `^400 \{.*"kind":"usage"`},
		{"POST /api/predict {}", `^404 .*has no model`},
		{"GET /index.html", `^400 .*under /api/`},
		{"", `^400 `},
		{"GET /api/info", `^200 `},
	}
	var in, out strings.Builder
	for _, c := range cases {
		in.WriteString(c[0] + "\n")
	}
	if err := s.ServeLines(t.Context(), strings.NewReader(in.String()), &out); err != nil {
		t.Fatal(err)
	}
	answers := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(answers) != len(cases) {
		t.Fatalf("got %d lines for %d requests:\n%s", len(answers), len(cases), &out)
	}
	for i, c := range cases {
		if !regexp.MustCompile(c[1]).MatchString(answers[i]) {
			t.Errorf("%q: got %s, want %s", c[0], answers[i], c[1])
		}
	}
}
