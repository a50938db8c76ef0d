package prover_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/testenv"
)

// randomFormula is over so few symbols that many problems have an answer.
func randomFormula(r *rand.Rand, depth, variables int, higher bool) string {
	part := func() string { return randomFormula(r, depth-1, variables, higher) }
	inner := func() string { return randomFormula(r, depth-1, variables+1, higher) }
	term := func() string {
		name := []string{"_a", "_b"}[r.IntN(2)]
		if variables > 0 && r.IntN(4) > 0 {
			name = fmt.Sprint("x", r.IntN(variables))
		}
		if r.IntN(10) == 0 {
			return "fn(" + name + ")"
		}
		return name
	}
	choice := r.IntN(16)
	if depth == 0 {
		choice = r.IntN(5)
	}
	switch choice {
	case 0, 1:
		return "_p(" + term() + ")"
	case 2:
		return "_q(" + term() + ")"
	case 3:
		return "_r(" + term() + "," + term() + ")"
	case 4:
		return "(" + term() + " = " + term() + ")"
	case 5:
		if higher {
			return "_can(" + part() + ")"
		}
		return []string{"True", "False"}[r.IntN(2)]
	case 6, 7:
		return "-" + part()
	case 8:
		return "(" + part() + " & " + part() + " & " + part() + ")"
	case 9:
		return "(" + part() + " | " + part() + " | " + part() + ")"
	case 10:
		return "(" + part() + []string{" & ", " <-> "}[r.IntN(2)] + part() + ")"
	case 11:
		return "(" + part() + " -> " + part() + ")"
	case 12, 13:
		return fmt.Sprintf("all x%d.%s", variables, inner())
	}
	return fmt.Sprintf("exists x%d.%s", variables, inner())
}

func randomProblem(t testing.TB, seed int, higher bool) prover.Problem {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	texts := make([]string, 2+r.IntN(3))
	for i := range texts {
		texts[i] = randomFormula(r, 1+r.IntN(4), 0, higher)
	}
	return problemOf(t, texts...)
}

// world is an interpretation over a few individuals. Its bits decide every symbol.
type world struct {
	size int
	bits uint64
}

func (w world) pick(name string, args ...int) int {
	h := w.bits
	for _, n := range append(args, int(name[1]), len(name)) {
		h = (h ^ uint64(n)) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return int(h >> 40)
}

// eval is the obvious meaning of a term: an individual, or 0 or 1.
func (w world) eval(t *logic.Term, scope []int) int {
	if t.Kind == logic.Var {
		return scope[len(scope)-1-t.Index]
	}
	_, parts := t.Spine()
	var values []int
	switch t.Kind {
	case logic.All, logic.Exists:
		for x := range w.size {
			values = append(values, w.eval(t.Body(), append(scope, x)))
		}
	case logic.App:
	default:
		parts = t.Args
	}
	for _, part := range parts {
		values = append(values, w.eval(part, scope))
	}
	sum := 0
	for _, v := range values {
		sum += v
	}
	var holds bool
	switch function, _ := t.Spine(); t.Kind {
	case logic.Const, logic.App:
		if logic.TypeOf(t) != logic.Prop {
			return w.pick(function.Name, values...) % w.size
		}
		return w.pick(function.Name, values...) % 2
	case logic.All, logic.And, logic.True:
		holds = sum == len(values)
	case logic.Exists, logic.Or, logic.False:
		holds = sum > 0
	case logic.Not:
		holds = sum == 0
	case logic.Implies:
		holds = values[0] <= values[1]
	default:
		holds = values[0] == values[1]
	}
	if holds {
		return 1
	}
	return 0
}

func TestNoAnswerHasASmallCounterModel(t *testing.T) {
	seen, models := map[prover.Verdict]int{}, 0
	for seed := range 1500 {
		problem := randomProblem(t, seed, seed%2 == 0)
		verdict := prover.Prover{Steps: 20_000}.Prove(problem).Verdict
		seen[verdict]++
		if verdict == prover.Open || verdict == prover.OutOfSteps {
			continue
		}
	worlds:
		for bits := range uint64(300) {
			w := world{1 + int(bits%3), bits}
			for _, premise := range problem.Premises {
				if w.eval(premise, nil) == 0 {
					continue worlds
				}
			}
			models++
			if verdict == prover.Contradictory || (w.eval(problem.Hypothesis, nil) == 1) != (verdict == prover.Yes) {
				t.Fatalf("seed %d: %v has verdict %d, and the counter-model %v", seed, problem, verdict, w)
			}
		}
	}
	if seen[prover.Yes] < 100 || seen[prover.No] < 50 || seen[prover.Contradictory] < 100 || models < 5000 {
		t.Errorf("too few answers were checked: %v in %d models", seen, models)
	}
}

func tptp(t *logic.Term, depth int) string {
	var parts []string
	for _, arg := range t.Args {
		if t.IsBinder() {
			parts = append(parts, tptp(arg, depth+1))
		} else {
			parts = append(parts, tptp(arg, depth))
		}
	}
	switch t.Kind {
	case logic.Const:
		return logic.WordOf(t.Name)
	case logic.Var:
		return fmt.Sprint("X", depth-1-t.Index)
	case logic.True, logic.False:
		return "$" + strings.ToLower(t.String())
	case logic.App:
		return parts[0] + "(" + strings.Join(parts[1:], ",") + ")"
	case logic.Not:
		return "(~ " + parts[0] + ")"
	case logic.All:
		return fmt.Sprintf("(![X%d]: %s)", depth, parts[0])
	case logic.Exists:
		return fmt.Sprintf("(?[X%d]: %s)", depth, parts[0])
	}
	signs := map[logic.Kind]string{logic.And: " & ", logic.Or: " | ", logic.Implies: " => ", logic.Iff: " <=> ", logic.Equal: " = "}
	return "(" + strings.Join(parts, signs[t.Kind]) + ")"
}

// askE reports whether E finds that the formulas contradict each other, and whether it came to a conclusion.
func askE(t *testing.T, formulas []*logic.Term) (refuted, decided bool) {
	var input strings.Builder
	for i, formula := range formulas {
		fmt.Fprintf(&input, "fof(f%d, axiom, %s).\n", i, tptp(formula, 0))
	}
	command := exec.CommandContext(t.Context(), "eprover", "--silent", "--processed-clauses-limit=500")
	command.Stdin = strings.NewReader(input.String())
	output, _ := command.CombinedOutput() // its status is not 0 unless it finds a proof
	if !strings.Contains(string(output), "SZS status") {
		t.Fatalf("eprover on\n%s says\n%s", &input, output)
	}
	refuted = strings.Contains(string(output), "status Unsatisfiable")
	return refuted, refuted || strings.Contains(string(output), "status Satisfiable")
}

func TestAnswersAgreeWithE(t *testing.T) {
	_, err := exec.LookPath("eprover")
	testenv.Need(t, err, "install eprover")
	compared := map[prover.Verdict]int{}
	for seed := range *eProblems {
		problem := randomProblem(t, seed, false)
		yes, yesDecided := askE(t, append(problem.Premises, logic.Join(logic.Not, problem.Hypothesis)))
		no, noDecided := askE(t, append(problem.Premises, problem.Hypothesis))
		want := map[[2]bool]prover.Verdict{{true, false}: prover.Yes, {false, true}: prover.No, {true, true}: prover.Contradictory}[[2]bool{yes, no}]
		got := prover.Prover{}.Prove(problem).Verdict
		if yesDecided && noDecided {
			compared[got]++
			if got != want && got != prover.OutOfSteps {
				t.Errorf("seed %d: %v has verdict %d, and E gives %d", seed, problem, got, want)
			}
		}
	}
	t.Log("verdicts compared:", compared)
	if min(compared[prover.Yes], compared[prover.No], compared[prover.Open]) < *eProblems/20 || compared[prover.OutOfSteps] > *eProblems/20 {
		t.Errorf("too few verdicts were compared: %v", compared)
	}
}

func TestCoqAcceptsTheProofsOfRandomProblems(t *testing.T) {
	var certificates certificates
	for seed := 0; certificates.count < 300; seed++ {
		problem := randomProblem(t, seed, seed%2 == 0)
		certificates.add(problem, prover.Prover{Steps: 20_000}.Prove(problem))
	}
	certificates.check(t)
}
