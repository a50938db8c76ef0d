package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/store"
)

type proveCommand struct {
	Sentences []string `arg:"" optional:"" name:"sentence" help:"The premises, and then the hypothesis."`
	Problems  *string  `placeholder:"FILE" help:"A file or folder of problems: SICK, FraCaS, SNLI, MultiNLI, a table, a sentence a line, or a parser's output."`
	Logic     bool     `help:"The sentences are formulas, such as 'exists x.(_dog(x) & _run(x))'."`

	Knowledge   string `group:"Proving" default:"${knowledge}" placeholder:"SOURCE" help:"Where axioms are borrowed: none, search, embedding, both, or the path of a lexicon or a model (${knowledge})."`
	meaningFlag `group:"Proving"`
	Threshold   float64 `group:"Proving" default:"${threshold}" placeholder:"P" help:"The least probability of a borrowed axiom (${threshold})."`
	Steps       int     `group:"Proving" default:"${steps}" placeholder:"N" help:"The bound on each search for a proof (${steps})."`
	Parses      int     `group:"Proving" default:"${parses}" placeholder:"N" help:"How many parses of a sentence to try (${parses})."`
	Templates   string  `group:"Proving" placeholder:"FILE" help:"Semantic templates to use in place of the built-in ones."`
	Axioms      string  `group:"Proving" placeholder:"FILE" help:"A library of axioms to use in place of the built-in one."`

	Explain bool    `group:"Showing proofs" help:"Print each derivation, formula and proof in place of the rows."`
	HTML    *string `group:"Showing proofs" name:"html" placeholder:"FILE" help:"Write them as a page."`
	Coq     *string `group:"Showing proofs" placeholder:"DIR" help:"Write a Coq file there for each yes or no."`
	Verify  bool    `group:"Showing proofs" help:"Have coqc check each proof."`
	formatFlag
	threadsFlag
}

func (c *proveCommand) Run(ctx context.Context, out *console) error {
	switch {
	case (c.Problems == nil) == (len(c.Sentences) == 0):
		return usage("give the premises and then the hypothesis, each in quotes, or else --problems FILE")
	case len(c.Sentences) == 1 && !c.Logic:
		return usage("give at least one premise and then the hypothesis, each in quotes; a file goes after --problems")
	case c.Threshold == 0 || c.Steps == 0 || c.Parses == 0:
		return usage("--threshold, --steps and --parses must be above 0")
	case c.Explain && c.Format != nil:
		return usage("--explain prints no rows, so it takes no --format")
	}
	prover, err := entail.New(entail.Options{
		Logic: c.Logic, Knowledge: c.Knowledge, Meanings: c.Meaning, Threshold: c.Threshold, Steps: c.Steps, Parses: c.Parses,
		Templates: c.Templates, Axioms: c.Axioms, Verify: c.Verify, Threads: int(c.Threads),
	})
	if err != nil {
		return err
	}
	problems := []entail.Problem{entail.NewProblem(c.Sentences...)}
	if c.Problems != nil {
		problems, err = entail.ReadProblems(*c.Problems)
	} else if c.Logic {
		err = cmp.Or(prover.Prove(problems[0]).Unread...)
	}
	if err != nil {
		return err
	}
	return c.report(ctx, prover, problems, out)
}

func (c *proveCommand) report(ctx context.Context, prover *entail.Prover, problems []entail.Problem, out *console) error {
	page, err := openPage(c.HTML, append(given(c.Problems), c.Templates, c.Axioms, c.Knowledge)...)
	if err != nil {
		return err
	}
	var folder *entail.Certificates
	if c.Coq != nil {
		if folder, err = entail.NewCertificates(*c.Coq); err != nil {
			return err
		}
	}
	var scores scores
	var refused error
	results := func(yield func(entail.Result) bool) {
		for result, failure := range prover.ProveAll(ctx, problems) {
			if failure != nil {
				out.note("problem " + result.ID + ": " + failure.Error())
				refused = errors.New("coqc refused a proof")
			}
			if scores.add(result); page != nil {
				page.Add(result)
			}
			if folder != nil {
				err = folder.Write(result)
			}
			if err != nil || !yield(result) {
				return
			}
		}
	}
	var written error
	if c.Explain {
		for result := range results {
			written = cmp.Or(written, result.Explain(os.Stdout))
		}
	} else {
		written = writeRows(c.formatFlag, []string{"id", "answer", "axioms", "note"}, results, func(r entail.Result) []any {
			return []any{r.ID, r.Answer, append(axioms{}, r.Axioms...), r.Note}
		})
	}
	if err = cmp.Or(err, written); err != nil {
		return err
	}
	scores.note(out)
	if c.Verify && refused == nil {
		out.note(fmt.Sprintf("proofs that coqc accepted: %d", scores.proved))
	}
	if page != nil {
		err = page.Save(*c.HTML)
	}
	return cmp.Or(refused, err)
}

// axioms are an array in JSON, and a text in the other formats.
type axioms []entail.Axiom

func (list axioms) String() string {
	texts := make([]string, len(list))
	for i, axiom := range list {
		texts[i] = axiom.String()
	}
	return strings.Join(texts, "; ")
}

// openPage is nil if no page was asked for.
func openPage(path *string, inputs ...string) (*entail.Page, error) {
	if path == nil {
		return nil, nil
	}
	return &entail.Page{}, cmp.Or(refuseToReplace(*path, inputs...), store.CheckWritable(*path))
}

// scores are those of all problems, and of each group in the order of the file.
type scores struct {
	all     entail.Score
	groups  []string
	byGroup map[string]*entail.Score
	proved  int
}

func (s *scores) add(r entail.Result) {
	if s.all.Add(r); r.Proved() {
		s.proved++
	}
	if s.byGroup == nil {
		s.byGroup = map[string]*entail.Score{}
	}
	if s.byGroup[r.Group] == nil {
		s.groups, s.byGroup[r.Group] = append(s.groups, r.Group), &entail.Score{}
	}
	s.byGroup[r.Group].Add(r)
}

func (s *scores) note(out *console) {
	if s.all.Total() == 0 {
		return
	}
	for line := range strings.SplitSeq(s.all.String(), "\n") {
		out.note(line)
	}
	for _, group := range s.groups {
		if score := s.byGroup[group]; len(s.groups) > 1 && score.Total() > 0 {
			out.note(fmt.Sprintf("%s: %d of %d", group, score.Right(), score.Total()))
		}
	}
}
