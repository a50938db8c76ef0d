package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func need(t *testing.T, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("%s: %v", what, err)
	} else if err != nil {
		t.Skipf("this needs %s: %v", what, err)
	}
}

// job is a folder to run commands in, with the example's facts.
type job struct {
	*testing.T
	folder, facts string
}

func newJob(t *testing.T) job {
	_, err := exec.LookPath("mpirun")
	need(t, "Open MPI", err)
	facts, _ := filepath.Abs("../../examples/countries.csv")
	return job{t, t.TempDir(), facts}
}

// command runs Lacuna on so many ranks, or without mpirun for 0. The ranks may outnumber the processors.
func (j job) command(ranks int, arguments ...string) *exec.Cmd {
	words := append([]string{"lacuna"}, arguments...)
	if ranks > 0 {
		words = append([]string{"mpirun", "--oversubscribe", "--bind-to", "none", "-n", strconv.Itoa(ranks)}, words...)
	}
	return j.exec(words...)
}

func (j job) exec(words ...string) *exec.Cmd {
	c := exec.CommandContext(j.Context(), words[0], words[1:]...)
	c.Dir, c.Env = j.folder, append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_mpi_yield_when_idle=1")
	return c
}

func (j job) output(c *exec.Cmd) (rows, notes string) {
	j.Helper()
	var stderr bytes.Buffer
	c.Stderr = &stderr
	stdout, err := c.Output()
	if err != nil {
		j.Fatalf("%v: %v\n%s", c, err, &stderr)
	}
	return string(stdout), stderr.String()
}

func (j job) run(ranks int, arguments ...string) (rows, notes string) {
	j.Helper()
	return j.output(j.command(ranks, arguments...))
}

func (j job) training(model string, more ...string) []string {
	return slices.Concat([]string{"train", j.facts, "-o", model, "--model=complex", "--samples=all", "--dim=16", "--rate=0.05", "--batch=256"}, more)
}

// wantSame compares what two models make of the facts.
func (j job) wantSame(a, b string) {
	j.Helper()
	var scores [2][]struct{ Score float64 }
	for i, model := range []string{a, b} {
		rows, _ := j.run(0, "score", model, j.facts, "--format=json")
		if err := json.Unmarshal([]byte(rows), &scores[i]); err != nil {
			j.Fatal(err)
		}
	}
	var apart, length float64
	for i, row := range scores[0] {
		apart, length = math.Hypot(apart, row.Score-scores[1][i].Score), math.Hypot(length, row.Score)
	}
	if gap := apart / length; !(gap < 0.01) {
		j.Errorf("the scores of %s and %s differ by %g of their size", a, b, gap)
	}
}

func TestTwoRanksMatchOneProcess(t *testing.T) {
	j := newJob(t)
	j.run(0, j.training("one", "--epochs=10")...)
	if _, notes := j.run(2, j.training("two", "--epochs=10")...); !strings.HasPrefix(notes, "2 ranks\n") || strings.Count(notes, "saved the model") != 1 {
		t.Errorf("the notes are:\n%s", notes)
	}
	j.wantSame("one", "two")
	for _, same := range [][]string{{"eval", "two", j.facts}, {"complete", "two", "--top=5"}, {"rules", "mine", j.facts}} {
		want, _ := j.run(0, same...)
		if got, _ := j.run(3, same...); got != want || want == "" {
			t.Errorf("%v on three ranks gives\n%.500s\nand alone\n%.500s", same, got, want)
		}
	}
}

func TestRanksCompleteAndTune(t *testing.T) {
	j := newJob(t)
	if rows, _ := j.run(2, "complete", j.facts, "--top=5", "--epochs=10", "--budget=60s"); strings.Count(rows, "\n") != 6 {
		t.Errorf("complete gives\n%s", rows)
	}
	if rows, _ := j.run(2, "tune", j.facts, "-o", "config.json", "--trials=2", "--epochs=3"); strings.Count(rows, "\n") != 3 {
		t.Errorf("tune gives\n%s", rows)
	}
	j.run(0, "train", j.facts, "-o", "model", "--config=config.json")
}

func TestRanksRefuseWhatTheyCannotShare(t *testing.T) {
	j := newJob(t)
	j.run(0, j.training("a", "--epochs=1")...)
	j.run(0, j.training("b", "--epochs=2")...)
	for want, c := range map[string]*exec.Cmd{
		"rank 1 has other facts or options":  j.command(1, slices.Concat(j.training("m"), []string{":", "-n", "1", "lacuna"}, j.training("m", "--seed=1"))...),
		"every rank must see the same files": j.command(1, "eval", "a", j.facts, ":", "-n", "1", "lacuna", "eval", "b", j.facts),
		"only one rank has standard input":   j.command(2, "complete", "-"),
		"leave out mpirun":                   j.command(2, "audit", j.facts),
	} {
		if notes, err := c.CombinedOutput(); err == nil || !strings.Contains(string(notes), want) {
			t.Errorf("want %q, got %v:\n%s", want, err, notes)
		}
	}
}

func TestTheSameCommandResumesAfterARankIsKilled(t *testing.T) {
	j := newJob(t)
	training := j.training("broken", "--epochs=150", "--no-valid", "--checkpoint-every=5ms")
	first := j.command(2, training...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); !j.has("broken.checkpoint") && time.Since(start) < time.Minute; {
		time.Sleep(time.Millisecond)
	}
	ranks, _ := j.output(j.exec("pgrep", "-n", "-P", strconv.Itoa(first.Process.Pid)))
	last, _ := strconv.Atoi(strings.TrimSpace(ranks))
	if last == 0 || syscall.Kill(last, syscall.SIGKILL) != nil || first.Wait() == nil {
		t.Fatal("no rank was killed in time")
	}
	if err := os.WriteFile(filepath.Join(j.folder, ".lacuna-0123456789abcdef-broken.checkpoint.tmp"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, notes := j.run(3, training...); !strings.Contains(notes, "resuming in epoch") {
		t.Errorf("the notes are:\n%s", notes)
	}
	if left, _ := filepath.Glob(filepath.Join(j.folder, "*")); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
	j.run(0, j.training("unbroken", "--epochs=150", "--no-valid")...)
	j.wantSame("unbroken", "broken")
}

func TestRanksSaveThemselvesOnASignal(t *testing.T) {
	j := newJob(t)
	var notes bytes.Buffer
	c := j.command(2, j.training("m", "--epochs=1000000", "--no-valid", "--checkpoint-every=50ms")...)
	c.Stderr = &notes
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); !j.has("m.checkpoint") && time.Since(start) < time.Minute; {
		time.Sleep(time.Millisecond)
	}
	if c.Process.Signal(syscall.SIGUSR1) != nil || c.Wait() == nil || !strings.Contains(notes.String(), "the run is saved") {
		t.Errorf("the notes are:\n%s", &notes)
	}
}

func (j job) has(file string) bool {
	_, err := os.Stat(filepath.Join(j.folder, file))
	return err == nil
}

// Each namespace stands for a machine, with a host name of its own. A script takes the place of ssh.
func TestRanksMeetOverTCP(t *testing.T) {
	j := newJob(t)
	near, far := fmt.Sprint("lacuna-a", os.Getpid()), fmt.Sprint("lacuna-b", os.Getpid())
	for _, name := range []string{near, far} {
		need(t, "root, to make network namespaces", j.exec("ip", "netns", "add", name).Run())
		t.Cleanup(func() { _ = exec.Command("ip", "netns", "delete", name).Run() })
	}
	j.output(j.exec("ip", "link", "add", "wire", "netns", near, "type", "veth", "peer", "name", "wire", "netns", far))
	for i, name := range []string{near, far} {
		j.output(j.exec("sh", "-ec", fmt.Sprintf("ip -n %s address add 10.77.0.%d/24 dev wire; ip -n %[1]s link set wire up; ip -n %[1]s link set lo up", name, i+1)))
	}
	agent := filepath.Join(j.folder, "agent")
	script := fmt.Sprintf("#!/bin/sh\nshift\nexec ip netns exec %s unshare --uts sh -c \"hostname %[1]s; $*\"\n", far)
	if err := os.WriteFile(agent, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	j.output(j.exec(slices.Concat([]string{
		"ip", "netns", "exec", near, "mpirun", "--host", "10.77.0.1,10.77.0.2", "--bind-to", "none", "-x", "PATH",
		"--mca", "plm_rsh_agent", agent, "--mca", "pml", "ob1", "--mca", "btl", "tcp,self", "lacuna",
	}, j.training("apart", "--epochs=10"))...))
	j.run(0, j.training("one", "--epochs=10")...)
	j.wantSame("one", "apart")
	count, _ := j.output(j.exec("ip", "netns", "exec", far, "cat", "/sys/class/net/wire/statistics/tx_bytes"))
	if sent, _ := strconv.Atoi(strings.TrimSpace(count)); sent < 500_000 {
		t.Errorf("only %d bytes crossed the wire", sent)
	}
}
