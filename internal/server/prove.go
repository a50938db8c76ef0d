package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/lacuna/lacuna/entail"
)

// Reading is one way to understand a sentence.
type Reading struct {
	Text       string       `json:"text"`
	Score      *float32     `json:"score" doc:"The logarithm of the parse's probability."`
	Derivation string       `json:"derivation" doc:"On one line."`
	Formula    string       `json:"formula"`
	Note       string       `json:"note"`
	Tree       *entail.Node `json:"tree,omitempty" doc:"Absent for a formula that was given."`
}

func reading(r entail.Reading) Reading {
	return Reading{r.Text, figure(r.Score), r.Derivation(), r.Formula(), r.Note(), r.Tree()}
}

// Sentences are to be parsed.
type Sentences struct {
	Sentences []string `json:"sentences" minItems:"1"`
	Top       int      `json:"top,omitempty" default:"1" minimum:"1" doc:"How many parses of each."`
}

// Parse is a row of lacuna parse. A sentence without any parse has one row, with rank 0 and a note.
type Parse struct {
	ID   string `json:"id" doc:"The sentence's place, from 1."`
	Rank int    `json:"rank"`
	Reading
}

// Parses are by sentence, and then the likeliest first.
type Parses struct {
	Rows []Parse `json:"rows"`
}

func (s *Server) parse(ctx context.Context, in *posted[Sentences]) (out Parses, err error) {
	opt := s.opt.Prover
	opt.Parses = in.Body.Top
	prover, err := s.prover.With(opt)
	if err = cmp.Or(err, s.opt.Limits.checkBatch("the number of parses", len(in.Body.Sentences)*in.Body.Top)); err != nil {
		return out, err
	}
	parsed, err := prover.ParseAll(ctx, each(in.Body.Sentences, func(text string) entail.Sentence { return entail.Sentence{Text: text} }))
	for _, p := range parsed {
		if p.Err != nil {
			out.Rows = append(out.Rows, Parse{ID: p.ID, Text: p.Text, Note: p.Err.Error()})
		}
		for i, r := range p.Readings {
			out.Rows = append(out.Rows, Parse{p.ID, i + 1, reading(r)})
		}
	}
	return out, err
}

// Claim is that a hypothesis follows from some premises.
type Claim struct {
	Premises   []string `json:"premises,omitempty"`
	Hypothesis string   `json:"hypothesis"`
	Logic      bool     `json:"logic,omitempty" doc:"The sentences are formulas."`
	Knowledge  string   `json:"knowledge,omitempty" enum:"none,search,embedding,both" doc:"Where axioms are borrowed; by default as the server was started."`
	Threshold  float64  `json:"threshold,omitempty" exclusiveMinimum:"0" doc:"The least probability of a borrowed axiom."`
	Steps      int      `json:"steps,omitempty" minimum:"1" doc:"The bound on each search for a proof."`
	Parses     int      `json:"parses,omitempty" minimum:"1" doc:"How many parses of a sentence to try."`
}

// Line is a line of a proof. Reasons cite lines by their place, from 1.
type Line struct {
	Depth   int    `json:"depth" doc:"How many cases it is inside."`
	Formula string `json:"formula"`
	Reason  string `json:"reason"`
}

// Proof is a row of lacuna prove, with all that --explain and --coq add.
type Proof struct {
	Answer      string         `json:"answer" enum:"yes,no,unknown"`
	Axioms      []entail.Axiom `json:"axioms"`
	Note        string         `json:"note"`
	Premises    []Reading      `json:"premises"`
	Hypothesis  []Reading      `json:"hypothesis" doc:"One for each of its sentences."`
	Proof       []Line         `json:"proof" doc:"It refutes the opposite of the answer."`
	Certificate string         `json:"certificate" doc:"A Coq file; empty for an unknown answer."`
}

func (s *Server) prove(ctx context.Context, in *posted[Claim]) (Proof, error) {
	c := in.Body
	prover, err := s.proverFor(c)
	if err != nil {
		return Proof{}, err
	}
	r := prover.Prove(entail.NewProblem(append(c.Premises, c.Hypothesis)...))
	if c.Logic && r.Unread != nil {
		return Proof{}, r.Unread[0]
	}
	return Proof{
		Answer: r.Answer, Note: r.Note, Premises: each(r.Premises, reading), Hypothesis: each(r.Hypothesis, reading),
		Axioms: append([]entail.Axiom{}, r.Axioms...),
		Proof:  each(r.Proof(), func(l entail.Line) Line { return Line(l) }), Certificate: r.Certificate(),
	}, ctx.Err()
}

func (s *Server) proverFor(c Claim) (*entail.Prover, error) {
	// A proof cannot be interrupted, so its size bounds its time.
	const mostSteps, mostText = 10 * entail.DefaultSteps, 10_000
	text := 0
	for _, sentence := range slices.Concat(c.Premises, []string{c.Hypothesis}) {
		text += len(sentence) + 1
	}
	switch {
	case len(c.Premises) == 0 && !c.Logic:
		return nil, usage("give at least one premise and then the hypothesis")
	case !s.opt.Local && (c.Steps > mostSteps || text > mostText):
		return nil, refusal(http.StatusRequestEntityTooLarge, "a server allows %d steps and %d bytes of sentences; lacuna prove takes more", mostSteps, mostText)
	}
	opt := s.opt.Prover
	opt.Logic, opt.Threshold, opt.Steps, opt.Parses = c.Logic, cmp.Or(c.Threshold, opt.Threshold), cmp.Or(c.Steps, opt.Steps), cmp.Or(c.Parses, opt.Parses)
	if c.Knowledge == "" {
		return s.prover.With(opt)
	}
	opt.Knowledge, opt.Meanings = c.Knowledge, nil
	return entail.New(opt)
}
