package lacuna_test

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

func TestAudit(t *testing.T) {
	wrong := []lacuna.Fact{
		{Head: "Spain", Relation: "capital", Tail: "Warsaw"},
		{Head: "Lisbon", Relation: "borders", Tail: "France"},
		{Head: "Portugal", Relation: "continent", Tail: "Africa"},
	}
	lone := lacuna.Fact{Head: "Atlantis", Relation: "continent", Tail: "Europe"}
	given := slices.Concat(slices.Collect(countries().All()), wrong, []lacuna.Fact{lone})
	facts, opt := must(lacuna.NewFacts(given)), lacuna.Options{Threads: 1, Epochs: 20, Dim: 16}
	suspects := must(lacuna.Audit(t.Context(), facts, opt, lacuna.Scrutiny{Top: 1000}))
	place := func(f lacuna.Fact) int {
		return slices.IndexFunc(suspects, func(s lacuna.Suspect) bool { return s.Fact == f })
	}

	t.Run("wrong facts come early, and an entity's only fact not at all", func(t *testing.T) {
		for _, f := range wrong {
			if at := place(f); at < 0 || at >= 20 {
				t.Errorf("%v is in row %d", f, at)
			}
		}
		if place(lone) >= 0 {
			t.Errorf("%v was judged", lone)
		}
		if !slices.IsSortedFunc(suspects, func(a, b lacuna.Suspect) int { return cmp.Compare(a.Probability, b.Probability) }) {
			t.Error("the worst are not first")
		}
	})

	t.Run("a reason cites given facts other than the suspect, and expects one that is not given", func(t *testing.T) {
		isGiven, cited := map[string]bool{}, 0
		for _, f := range given {
			isGiven[f.String()] = true
		}
		for _, s := range suspects {
			reason, _, _ := strings.Cut(s.Reason, "by the rule")
			for i, fact := range regexp.MustCompile(`\([^()]*\)`).FindAllString(reason, -1) {
				if cited++; fact == s.String() || isGiven[fact] == (i == 0 && strings.HasPrefix(reason, "expected")) {
					t.Errorf("%v has the reason %q", s.Fact, s.Reason)
				}
			}
		}
		if cited == 0 {
			t.Error("no reason cites a fact")
		}
	})

	t.Run("threads change nothing", func(t *testing.T) {
		opt.Threads = 3
		if again := must(lacuna.Audit(t.Context(), facts, opt, lacuna.Scrutiny{Top: 1000})); !slices.Equal(again, suspects) {
			t.Error("three threads give other rows than one")
		}
	})

	t.Run("it stops when cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		opt.Progress = func(lacuna.Progress) { cancel() }
		if _, err := lacuna.Audit(ctx, facts, opt, lacuna.Scrutiny{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
