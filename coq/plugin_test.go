//go:build unix

// Package coq_test builds and installs the plugin in a temporary folder, and runs Coq with it.
package coq_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
)

const (
	preamble = "Require Import Words.\n"
	goal     = "Goal _dog a -> _animal a. "
)

func TestPlugin(t *testing.T) {
	c := install(t)
	// A later file may require an earlier one.
	for _, name := range []string{"Words", "Hiking", "Entail", "Hypotheses", "Endings", "Client"} {
		t.Run(name, func(t *testing.T) { c.checkAssumptions(t, name+".v") })
	}
	t.Run("coqchk", func(t *testing.T) { c.must(t, "coqchk", "-silent", "-norec", "Endings") })
	t.Run("batch", func(t *testing.T) {
		contains(t, c.must(t, "coqc", "-q", "Batch.v"), `"forward" proved "converse" unproved`)
	})
	t.Run("going back", c.goingBack)
	t.Run("one process", c.oneProcess)
	t.Run("faults", c.faults)
}

// coq is a folder of .v files, and an environment that has the plugin and lacuna.
type coq struct {
	folder string
	env    []string
}

func install(t *testing.T) coq {
	for _, probe := range [][]string{{"coqc", "-v"}, {"make", "-v"}, {"ocamlfind", "ocamlopt", "-package", "coq-core.plugins.ltac", "-version"}} {
		testenv.Need(t, exec.CommandContext(t.Context(), probe[0], probe[1:]...).Run(), "apt-get install coq libcoq-core-ocaml-dev ocaml-findlib make")
	}
	root := t.TempDir()
	source, bin, cases := filepath.Join(root, "source"), filepath.Join(root, "bin"), filepath.Join(root, "cases")
	for from, to := range map[string]string{".": source, "examples": cases, "testdata": cases} {
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	here := coq{folder: "."}
	here.must(t, "go", "build", "-o", filepath.Join(bin, "lacuna"), "../cmd/lacuna")
	here.must(t, "make", "-C", source, "clean")
	here.must(t, "make", "-C", source, "install", "INTO="+root)
	return coq{cases, []string{
		"COQPATH=" + filepath.Join(root, "coq"), "OCAMLPATH=" + filepath.Join(root, "ocaml") + ":" + os.Getenv("OCAMLPATH"),
		"PATH=" + bin + ":" + os.Getenv("PATH"), "LACUNA_PROGRAM=",
	}}
}

func (c coq) run(t *testing.T, input string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Env, command.Stdin = c.folder, append(os.Environ(), c.env...), strings.NewReader(input)
	// This waits for lacuna too, which shares Coq's standard error.
	output, err := command.CombinedOutput()
	return string(output), err
}

func (c coq) must(t *testing.T, args ...string) string {
	t.Helper()
	output, err := c.run(t, "", args...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", args, err, output)
	}
	return output
}

func (c coq) write(t *testing.T, name, text string) string {
	path := filepath.Join(c.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// withProgram has a shell script in the place of lacuna.
func (c coq) withProgram(t *testing.T, script string) coq {
	return coq{c.folder, append(slices.Clip(c.env), "LACUNA_PROGRAM="+c.write(t, "stand in", "#!/bin/sh\n"+script+"\n"))}
}

func contains(t *testing.T, output, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(output), " "), strings.Join(strings.Fields(want), " ")) {
		t.Errorf("want %q in:\n%s", want, output)
	}
}

// checkAssumptions compiles a file, in which a comment after each Print Assumptions lists the axioms to be borrowed.
func (c coq) checkAssumptions(t *testing.T, name string) {
	text, err := os.ReadFile(filepath.Join(c.folder, name))
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile(`Print Assumptions (\S+) \(\*(.*)\*\)`).FindAllStringSubmatch(string(text), -1)
	answers := regexp.MustCompile(`Axioms:|Closed under`).Split(c.must(t, "coqc", "-q", name), -1)[1:]
	if len(answers) != len(commands) {
		t.Fatalf("%d lists of assumptions, want %d", len(answers), len(commands))
	}
	for i, command := range commands {
		got := regexp.MustCompile(`borrowed_\w+`).FindAllString(answers[i], -1)
		if slices.Sort(got); !slices.Equal(got, strings.Fields(command[2])) {
			t.Errorf("%s borrows %v, want%s", command[1], got, command[2])
		}
	}
}

// goingBack steps back over a Qed and into the proof, as an editor does.
func (c coq) goingBack(t *testing.T) {
	output, err := c.run(t, preamble+`Lemma twice : _dog a -> _animal a. entail. Qed.
		BackTo 4. Qed. BackTo 3. Fail Check borrowed_dog_animal. abduction. auto. Qed. Print Assumptions twice.`+"\n", "coqtop", "-q")
	if err != nil || strings.Contains(output, "Error") || strings.Contains(output, "Anomaly") {
		t.Errorf("%v\n%s", err, output)
	}
	contains(t, output, "borrowed_dog_animal: hypernym")
	contains(t, output, "borrowed_dog_animal : forall x : Entity, _dog x -> _animal x")
}

// oneProcess has lacuna start slowly, so that its first answer comes after Coq has moved on to another goal.
func (c coq) oneProcess(t *testing.T) {
	c.write(t, "Slow.v", preamble+"Goal _hot a -> ~ _cold a. Fail timeout 1 abduction. Abort.\n"+
		`Set Lacuna Knowledge "both". `+goal+"entail. Qed.")
	output := c.withProgram(t, `echo started >&2; sleep 2; exec lacuna "$@"`).must(t, "coqc", "-q", "Slow.v")
	if starts := strings.Count(output, "started"); starts != 1 {
		t.Errorf("lacuna started %d times", starts)
	}
}

func (c coq) faults(t *testing.T) {
	for _, test := range []struct{ program, text, want string }{
		{"", `Set Lacuna Threshold "high". ` + goal + "try entail.", "use a number from 0 to 1"},
		{"", `Set Lacuna Knowledge "a ""b\". ` + goal + "try entail.", `"a \"b\\"; use none, search`},
		{"", "Section S. Variables dog animal : Prop. Goal dog -> animal. entail.", "borrowed_dog_animal : dog -> animal"},
		{"exit 1", goal + "try entail.", "ended without an answer. Install the lacuna"},
		{"read -r request; echo hello", goal + "try abduction.", "cannot read"},
	} {
		faulty := c
		if test.program != "" {
			faulty = c.withProgram(t, test.program)
		}
		faulty.fails(t, test.text, test.want)
	}
	missing := coq{c.folder, append(slices.Clip(c.env), "LACUNA_PROGRAM="+filepath.Join(c.folder, "missing"))}
	missing.fails(t, goal+"try entail.", "cannot be started: No such file or directory. Install")

	// A process that died between two goals is reported, and then replaced.
	c.write(t, "Dies.v", preamble+goal+"abduction. Abort. "+goal+"Fail try abduction. entail. Qed.")
	c.withProgram(t, `head -n 1 | lacuna "$@"`).must(t, "coqc", "-q", "Dies.v")
}

func (c coq) fails(t *testing.T, text, want string) {
	t.Helper()
	output, err := c.run(t, "", "coqc", "-q", c.write(t, "Fault.v", preamble+text))
	if err == nil {
		t.Errorf("coqc accepts %s", text)
	}
	contains(t, output, want)
}
