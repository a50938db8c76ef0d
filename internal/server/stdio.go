package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// ServeLines answers requests in turn until the input ends, for a parent process that wants no socket.
// A request is a line such as `POST /api/predict {...}`, and its answer a line such as `200 {...}`.
func (s *Server) ServeLines(ctx context.Context, in io.Reader, out io.Writer) error {
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		answer := reply{header: http.Header{}, status: http.StatusOK}
		s.answerLine(ctx, &answer, strings.TrimSpace(line))
		if _, err := fmt.Fprintf(out, "%d %s\n", answer.status, bytes.TrimSpace(answer.Bytes())); err != nil {
			return err
		}
	}
}

func (s *Server) answerLine(ctx context.Context, w http.ResponseWriter, line string) {
	method, rest, _ := strings.Cut(line, " ")
	target, body, _ := strings.Cut(rest, " ")
	r, err := http.NewRequestWithContext(ctx, method, target, strings.NewReader(body))
	if err != nil || !strings.HasPrefix(target, "/api/") { // the page is not a line of JSON
		usage("a request is a method, a path under /api/ and perhaps JSON, on one line").write(w)
		return
	}
	r.Header.Set("Content-Type", "application/json")
	s.ServeHTTP(w, r)
}

// reply is an [http.ResponseWriter] in memory.
type reply struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }
