package review

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lacuna/lacuna"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fact(head string) lacuna.Fact {
	return lacuna.Fact{Head: head, Relation: "r", Tail: "<b>\t\n\"é"}
}

// standing is what a new reader finds, the latest first.
func standing(path string) (list []string) {
	for _, d := range must(must(Open(path)).Decisions()) {
		list = append(list, d.Head+" "+string(d.Verdict))
	}
	return list
}

func want(t *testing.T, path string, decisions ...string) {
	t.Helper()
	if got := standing(path); !slices.Equal(got, decisions) {
		t.Fatalf("got %q, want %q", got, decisions)
	}
}

func write(t *testing.T, path string, text []byte) {
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestDecideAndUndo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := must(Open(path))
	if _, found, err := log.Undo(lacuna.Fact{}); found || err != nil {
		t.Fatal(found, err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the file is there before any decision")
	}
	for _, head := range []string{"a", "b", "c", "d"} {
		must(log.Decide(fact(head), Accept))
	}
	must(log.Decide(fact("a"), Reject))
	want(t, path, "a reject", "d accept", "c accept", "b accept")

	var changes lacuna.Changes
	if err := AddTo(&changes, path); err != nil || changes.Facts.Len() != 3 || !slices.Equal(slices.Collect(changes.Negatives.All()), []lacuna.Fact{fact("a")}) {
		t.Fatal(changes, err)
	}
	for _, c := range [][2]lacuna.Fact{{fact("c"), fact("c")}, {{}, fact("a")}, {{}, fact("d")}} {
		if d, found, err := log.Undo(c[0]); d.Fact() != c[1] || !found || err != nil {
			t.Fatal(c, d, found, err)
		}
	}
	want(t, path, "b accept")
}

func TestAWriteTornAnywhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := must(Open(path))
	must(log.Decide(fact("a"), Accept))
	must(log.Decide(fact("b"), Reject))
	whole := must(os.ReadFile(path))
	for cut := bytes.IndexByte(whole, '\n') + 1; cut < len(whole)-1; cut++ {
		write(t, path, slices.Concat(whole[:cut], make([]byte, cut%2*40))) // a power cut may leave zeros
		want(t, path, "a accept")
		must(must(Open(path)).Decide(fact("c"), Accept))
		want(t, path, "c accept", "a accept")
	}
}

func TestAFileThatAnEditorSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	const line = `{"head":"%s","relation":"r","tail":"t","decision":"accept"}`
	write(t, path, fmt.Appendf(nil, "\ufeff"+line+"\r\n\r\n"+line, "a", "b"))
	must(must(Open(path)).Decide(fact("c"), Reject))
	want(t, path, "c reject", "b accept", "a accept")
}

func TestOtherFilesComeToNoHarm(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for _, text := range []string{"a,r,b", `{"head":"a","relation":"r","tail":"b"}` + "\n", `{"head":"a","relation":"r","tail":"b"}`, "{\"head\":\"a\n\n"} {
		write(t, path, []byte(text))
		log, err := Open(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+":1: ") {
			t.Errorf("%q: %v", text, err)
		}
		if _, err := log.Decide(fact("a"), Accept); err == nil || string(must(os.ReadFile(path))) != text {
			t.Errorf("%q was written to", text)
		}
	}
}

func TestLogsThatShareAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	logs := []*Log{must(Open(path)), must(Open(path))}
	var writers sync.WaitGroup
	for i := range 60 {
		writers.Go(func() { must(logs[i%2].Decide(fact(fmt.Sprint(i)), Accept)) })
	}
	writers.Wait()
	for _, log := range logs {
		if got := must(log.Decisions()); len(got) != 60 {
			t.Errorf("%d decisions of 60", len(got))
		}
	}
}
