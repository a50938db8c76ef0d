// Package entail proves that one sentence follows from others, in English or in logic.
//
//	prover, err := entail.New(entail.Options{})
//	result := prover.Prove(entail.NewProblem("A man is hiking", "A person is walking"))
package entail

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/coq"
	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/problems"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/semantics"
)

type (
	// Problem has premises, a hypothesis and, from a labelled file, the right answer.
	Problem = problems.Problem
	// Sentence is a text, or the parses or formulas that a file has for it.
	Sentence = problems.Sentence
)

// NewProblem takes the premises, and then the hypothesis.
func NewProblem(sentences ...string) Problem {
	problem := Problem{ID: "1"}
	for i, text := range sentences {
		if problem.Hypothesis.Text = text; i < len(sentences)-1 {
			problem.Premises = append(problem.Premises, problem.Hypothesis)
		}
	}
	return problem
}

// ReadProblems reads a file in any format of docs/problems.md, the files of a folder, or standard input for "-".
func ReadProblems(path string) ([]Problem, error) { return problems.ReadFile(path) }

// The defaults of Options.
const (
	DefaultKnowledge = "both"
	DefaultThreshold = lexicon.Threshold
	DefaultParses    = 4
	DefaultSteps     = prover.DefaultSteps
)

// Options are the settings of a Prover. Zero means the default.
type Options struct {
	Logic     bool              // texts are formulas, not English
	Knowledge string            // where axioms are borrowed, as for OpenKnowledge
	Meanings  map[string]string // as for OpenKnowledge
	Threshold float64           // the least probability of a borrowed axiom
	Steps     int               // the bound on each search for a proof
	Parses    int               // how many parses of a sentence are tried
	Templates string            // the path of a file that replaces the semantic templates
	Axioms    string            // the path of a file that replaces the library of axioms
	Verify    bool              // ProveAll runs coqc on each certificate
	Threads   int
}

// Prover is safe for concurrent use.
type Prover struct {
	opt       Options
	knowledge Knowledge
	library   *prover.Library
	templates func() (*semantics.Templates, error)
}

// New checks the options and reads their files.
func New(opt Options) (p *Prover, err error) {
	switch {
	case !(opt.Threshold >= 0 && opt.Threshold <= 1):
		return nil, &lacuna.OptionError{Message: "--threshold is a probability, between 0 and 1"}
	case opt.Steps < 0 || opt.Steps > mostSteps:
		return nil, &lacuna.OptionError{Message: fmt.Sprintf("--steps is from 1 to %d", mostSteps)}
	case opt.Parses < 0 || opt.Parses > mostParses:
		return nil, &lacuna.OptionError{Message: fmt.Sprintf("the number of parses is from 1 to %d", mostParses)}
	case opt.Threads < 0:
		return nil, &lacuna.OptionError{Message: "--threads cannot be negative"}
	case opt.Verify:
		err = coq.Installed()
	}
	opt.Threshold, opt.Parses = cmp.Or(opt.Threshold, DefaultThreshold), cmp.Or(opt.Parses, DefaultParses)
	p = &Prover{opt: opt, templates: semantics.English}
	if err == nil {
		p.knowledge, err = OpenKnowledge(cmp.Or(opt.Knowledge, DefaultKnowledge), opt.Meanings)
	}
	if opt.Templates != "" && err == nil {
		p.templates = sync.OnceValues(func() (*semantics.Templates, error) { return readWith(opt.Templates, semantics.Read) })
		_, err = p.templates()
	}
	switch {
	case err != nil:
	case opt.Axioms != "":
		p.library, err = readWith(opt.Axioms, prover.ReadLibrary)
	default:
		p.library, err = prover.Standard()
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

const (
	mostParses = 100
	mostSteps  = 100_000_000
)

func readWith[T any](path string, read func(text, name string) (T, error)) (none T, err error) {
	text, err := problems.ReadText(path)
	if err != nil {
		return none, err
	}
	return read(text, path)
}

// ProveAll works on all threads and gives the results in order. The error is coqc's refusal of that result's
// certificate, or the context's, which ends the sequence.
func (p *Prover) ProveAll(ctx context.Context, list []Problem) iter.Seq2[Result, error] {
	return inOrder(ctx, len(list), p.opt.Threads, func(ctx context.Context, i int) (Result, error) {
		result := p.Prove(list[i])
		if p.opt.Verify && result.Proved() {
			return result, coq.Verify(ctx, result.Certificate())
		}
		return result, nil
	})
}
