package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lacuna/lacuna"
)

// Problem is the body of every error.
type Problem struct {
	Status  int          `json:"status"`
	Kind    string       `json:"kind" enum:"usage,unknown_name,failure,limit,denied"`
	Message string       `json:"message" doc:"As the command line words it."`
	Unknown *UnknownName `json:"unknown,omitempty" doc:"With the kind unknown_name."`
}

// UnknownName is a name that the model lacks, or that fits several ids.
type UnknownName struct {
	Kind    string   `json:"kind" enum:"entity,relation"`
	Name    string   `json:"name"`
	Nearest []string `json:"nearest"`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus is for huma.
func (p *Problem) GetStatus() int { return p.Status }

func (p *Problem) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}

// refusal takes its kind from the status.
func refusal(status int, format string, args ...any) *Problem {
	p := &Problem{Status: status, Kind: "usage", Message: fmt.Sprintf(format, args...)}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		p.Kind = "denied"
	case http.StatusRequestEntityTooLarge, http.StatusRequestTimeout, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		p.Kind = "limit"
	case http.StatusUnprocessableEntity, http.StatusConflict, http.StatusInternalServerError:
		p.Kind = "failure"
	}
	return p
}

func usage(format string, args ...any) *Problem {
	return refusal(http.StatusBadRequest, format, args...)
}

// broken is a failure that is not the request's doing.
func broken(err error) *Problem { return refusal(http.StatusInternalServerError, "%v", err) }

const statusClientGone = 499 // as nginx has it

func (s *Server) problemOf(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if name, ok := errors.AsType[*lacuna.NameError](err); ok {
		return &Problem{http.StatusNotFound, "unknown_name", err.Error(), &UnknownName{name.Kind, name.Name, append([]string{}, name.Nearest...)}}
	}
	switch _, wrong := errors.AsType[*lacuna.OptionError](err); {
	case wrong:
		return usage("%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		return refusal(http.StatusGatewayTimeout, "this took more than %v; ask for less, or start the server with a longer --timeout", s.opt.Limits.Time)
	case errors.Is(err, context.Canceled):
		return &Problem{Status: statusClientGone, Kind: "failure", Message: "interrupted"}
	}
	return refusal(http.StatusUnprocessableEntity, "%v", err) // such as a phrase for a model without text
}

var problemsInUse sync.Once

// useProblems gives huma's own errors the same shape, for which it has only package variables.
func useProblems() {
	problemsInUse.Do(func() {
		huma.DefaultArrayNullable = false
		huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
			const mostCauses = 5
			var details []string
			for _, cause := range causes[:min(len(causes), mostCauses)] {
				if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok { // its own text would repeat the whole body
					details = append(details, detail.Location+": "+detail.Message)
				} else if cause != nil {
					details = append(details, cause.Error())
				}
			}
			switch status {
			case http.StatusUnprocessableEntity:
				status = http.StatusBadRequest
			case http.StatusRequestEntityTooLarge:
				message = "the body is too large; send less, or start the server with a larger --max-body"
			}
			if details != nil {
				message = strings.Join(details, "; ")
			}
			return refusal(status, "%s", message)
		}
	})
}
