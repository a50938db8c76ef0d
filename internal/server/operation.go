package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Limits bound what a request may ask. Zero means the default.
type Limits struct {
	Body     int64         // in bytes
	Batch    int           // the rows that a request may give or ask for
	Requests int           // under way at once
	Time     time.Duration // for one request
}

// The defaults of Limits.
const (
	DefaultBody     = 1 << 20
	DefaultBatch    = 1000
	DefaultRequests = 1024
	DefaultTime     = time.Minute
)

func (l Limits) withDefaults(lifted bool) Limits {
	if lifted {
		return Limits{Body: 1 << 50, Batch: math.MaxInt32, Requests: math.MaxInt32, Time: math.MaxInt64 / 2}
	}
	return Limits{cmp.Or(l.Body, DefaultBody), cmp.Or(l.Batch, DefaultBatch), cmp.Or(l.Requests, DefaultRequests), cmp.Or(l.Time, DefaultTime)}
}

func (l Limits) checkBatch(what string, count int) error {
	if count > l.Batch {
		return refusal(http.StatusRequestEntityTooLarge, "%s is %d, and this server allows %d; ask for less, or start it with a larger --max-batch", what, count, l.Batch)
	}
	return nil
}

// handler is an operation. Its input has the parameters as fields, or is a [posted].
type handler[I, O any] func(context.Context, *I) (O, error)

type posted[T any] struct{ Body T }

// offer registers an operation under a pattern such as "POST /api/predict", within the server's limits.
func offer[I, O any](s *Server, pattern, summary string, handle handler[I, O]) {
	type output struct{ Body O }
	method, path, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: strings.ReplaceAll(strings.TrimPrefix(path, "/api/"), "/", "-"), Method: method, Path: path, Summary: summary,
		MaxBodyBytes: s.opt.Limits.Body,
	}
	huma.Register(s.api, operation, func(ctx context.Context, input *I) (_ *output, err error) {
		ctx, cancel := context.WithTimeout(ctx, s.opt.Limits.Time)
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				s.opt.Note(fmt.Sprintf("%s failed: %v\n%s", pattern, cause, debug.Stack()))
				err = broken(fmt.Errorf("a fault in Lacuna: %v", cause))
			}
		}()
		body, err := handle(ctx, input)
		if err != nil {
			return nil, s.problemOf(err)
		}
		return &output{body}, nil
	})
}

// turns has a place for each caller that may work at once.
type turns chan struct{}

// take waits for a place. Unless it fails, the caller must leave.
func (t turns) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turns) leave() { <-t }

// slow has an operation wait its turn.
func slow[I, O any](s *Server, handle handler[I, O]) handler[I, O] {
	return func(ctx context.Context, input *I) (none O, err error) {
		if err := s.slow.take(ctx); err != nil {
			return none, err
		}
		defer s.slow.leave()
		return handle(ctx, input)
	}
}

// withModel lends an operation the current model, which stays open until it returns.
func withModel[I, O any](s *Server, handle func(context.Context, *model, *I) (O, error)) handler[I, O] {
	return func(ctx context.Context, input *I) (O, error) {
		m := s.models.borrow()
		defer m.users.Done()
		return handle(ctx, m, input)
	}
}
