package server

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lacuna/lacuna"
)

func TestReplacingTheModel(t *testing.T) {
	path, other := countriesModel(t), trainCountries(lacuna.Options{Model: "distmult", Epochs: 2})
	r := start(t, Options{Model: path})
	ctx, stop := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop()
	for range 3 {
		callers.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
				if rows := call[Predictions](r, "/api/predict", aQuestion).Rows; len(rows) != 10 {
					t.Errorf("%d rows", len(rows))
				}
			}
		})
	}
	after := func(change error, note string, version int, auto bool) {
		t.Helper()
		check(t, change)
		for got := ""; !strings.Contains(got, note); {
			select {
			case got = <-r.notes:
			case <-time.After(time.Minute):
				t.Fatalf("no note says %q", note)
			}
		}
		if m := call[ServerInfo](r, "/api/info", nil).Model; m.Version != version || m.Auto != auto {
			t.Fatalf("the model is %+v, want version %d", m, version)
		}
	}
	best := func() float32 { return *call[Findings](r, "/api/complete", `{"top": 1}`).Rows[0].Probability }
	before, held := best(), r.models.borrow()
	release := sync.OnceFunc(held.users.Done)
	defer release()

	// WriteFile truncates and writes in place, as cp does.
	after(os.WriteFile(path, other[:len(other)/2], 0o666), "keeping", 1, true)
	damaged := slices.Clone(other)
	damaged[len(damaged)/2] ^= 1
	after(os.WriteFile(path, damaged, 0o666), "keeping", 1, true)
	after(os.Remove(path), "keeping", 1, true)
	after(os.WriteFile(path, other, 0o666), "loaded", 2, false)
	if best() == before {
		t.Error("complete answers from the old model")
	}

	must(held.Entity("Spain"))
	release()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if _, err := held.Entity("Spain"); err != nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the old model is never closed")
		}
	}

	check(t, os.WriteFile(path+".new", countriesFile(), 0o666))
	after(os.Rename(path+".new", path), "loaded", 3, true)
}
