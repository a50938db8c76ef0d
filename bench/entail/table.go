package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/coq"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

type tableCommand struct {
	Split     string `enum:"train,trial" default:"trial" help:"Which problems of SICK: train or trial."`
	VerbOcean string `name:"verbocean" placeholder:"LEXICON" help:"A lexicon that was built with VerbOcean. By default one is trained, which takes minutes."`
	Tactic    bool   `default:"true" negatable:"" help:"Run the Coq tactic too, which takes minutes."`
}

func (c tableCommand) Run(ctx context.Context, b *bench) error {
	problems, err := b.sick(c.Split)
	if err != nil {
		return err
	}
	return withBinary(ctx, func(binary string) error {
		folder := filepath.Dir(binary)
		if c.VerbOcean == "" {
			c.VerbOcean = filepath.Join(folder, "verbocean.lacuna")
			triples := b.path("lexical", "verbocean", "verbocean.unrefined.2004-05-20.txt.gz")
			if err := run(ctx, binary, "lexicon", "build", "--dim", "80", "--verbocean", triples, "-o", c.VerbOcean); err != nil {
				return err
			}
		}
		kinds := [][2]string{
			{"none", "none"}, {"search", "search"}, {"embedding", "embedding"}, {"both", "both"},
			{"search, with VerbOcean", "search:" + c.VerbOcean}, {"embedding, with VerbOcean", "embedding:" + c.VerbOcean}, {"both, with VerbOcean", c.VerbOcean},
		}
		scoreHeader("Prover and knowledge")
		for _, kind := range kinds {
			o, err := prove(entail.Options{Knowledge: kind[1]}, problems)
			if err != nil {
				return err
			}
			scoreRow("Go: "+kind[0], o.score, o.mean())
		}
		if !c.Tactic {
			return nil
		}
		// The tactic's rows are those of the paper.
		return tacticRows(ctx, binary, problems, kinds[1], kinds[2], kinds[5])
	})
}

func tacticRows(ctx context.Context, binary string, problems []entail.Problem, kinds ...[2]string) error {
	folder := filepath.Dir(binary)
	if err := os.CopyFS(filepath.Join(folder, "plugin"), os.DirFS("coq")); err != nil {
		return err
	}
	if err := run(ctx, "make", "-C", filepath.Join(folder, "plugin"), "install", "INTO="+folder); err != nil {
		return err
	}
	goals, err := goalsOf(problems)
	if err != nil {
		return err
	}
	for _, kind := range kinds {
		file := filepath.Join(folder, "goals.v")
		if err := os.WriteFile(file, fmt.Appendf(nil, preamble+"%s", kind[1], entail.DefaultThreshold, goals), 0o600); err != nil {
			return err
		}
		command, start := exec.CommandContext(ctx, "coqc", file), time.Now()
		command.Env = append(os.Environ(), "LACUNA_PROGRAM="+binary, "COQPATH="+filepath.Join(folder, "coq"), "OCAMLPATH="+filepath.Join(folder, "ocaml"))
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			return err
		}
		var score entail.Score
		for i, problem := range problems {
			result := entail.Result{Gold: problem.Gold, Answer: entail.Unknown}
			if yes, no := strings.Contains(string(output), fmt.Sprintf("yes %d.", i)), strings.Contains(string(output), fmt.Sprintf("no %d.", i)); yes != no {
				result.Answer = map[bool]string{true: entail.Yes, false: entail.No}[yes]
			}
			score.Add(result)
		}
		scoreRow("Coq tactic: "+kind[0], score, time.Since(start)/time.Duration(len(problems)))
	}
	return nil
}

const preamble = `From Lacuna Require Import Abduction.
Set Lacuna Knowledge "%s".
Set Lacuna Threshold "%g".
Tactic Notation "report" string(name) := tryif (timeout 5 entail) then idtac name else idtac.
`

// goalsOf has the two goals of each problem, from the best parses.
func goalsOf(problems []entail.Problem) (string, error) {
	o, err := prove(entail.Options{Knowledge: "none", Parses: 1}, problems)
	var goals strings.Builder
	for i, r := range o.results {
		if len(r.Premises) != 1 || len(r.Hypothesis) != 1 {
			continue
		}
		premise, err := logic.ParseFormula(r.Premises[0].Formula())
		if err != nil {
			return "", err
		}
		hypothesis, err := logic.ParseFormula(r.Hypothesis[0].Formula())
		if err != nil {
			return "", err
		}
		parameters, yes, no := coq.Goals(prover.Problem{Premises: []*logic.Term{premise}, Hypothesis: hypothesis})
		fmt.Fprintf(&goals, "Module P%d.\n%sGoal %s. report \"yes %[1]d.\". Abort.\nGoal %[4]s. report \"no %[1]d.\". Abort.\nEnd P%[1]d.\n", i, parameters, yes, no)
	}
	return goals.String(), err
}
