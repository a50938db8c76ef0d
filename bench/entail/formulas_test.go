package main

import (
	"testing"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/testenv"
)

func TestAsManyFormulasAreRightAsCcg2lambdaHas(t *testing.T) {
	problems, theirs, err := (&bench{Data: testenv.Data(t)}).formulas()
	if err != nil {
		t.Fatal(err)
	}
	ours, err := prove(entail.Options{Logic: true}, problems)
	if err != nil || theirs.Right() == 0 || ours.score.Right() < theirs.Right() {
		t.Errorf("%d right against %d: %v", ours.score.Right(), theirs.Right(), err)
	}
}
