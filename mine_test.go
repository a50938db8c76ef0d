package lacuna

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/team"
)

// mineOnRanks gives each rank a file.
func mineOnRanks(t *testing.T, files ...string) ([][]MinedRule, []error) {
	mined, errs := make([][]MinedRule, len(files)), make([]error, len(files))
	team.Local(len(files), func(own *team.Team) {
		facts, err := ReadFacts(files[own.Rank()])
		if errs[own.Rank()] = own.Agree(err); errs[own.Rank()] == nil {
			mined[own.Rank()], errs[own.Rank()] = Mine(t.Context(), facts, Mining{Cluster: newCluster(own, nil)})
		}
	})
	return mined, errs
}

func TestRanksMineWhatOneProcessDoes(t *testing.T) {
	const file = "examples/countries.csv"
	facts, err := ReadFacts(file)
	if err != nil {
		t.Fatal(err)
	}
	want, err := Mine(t.Context(), facts, Mining{})
	if err != nil || len(want) == 0 {
		t.Fatalf("%d rules, %v", len(want), err)
	}
	mined, errs := mineOnRanks(t, file, file, file)
	for rank, got := range mined {
		if errs[rank] != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("rank %d has %d rules (%v), want %d", rank, len(got), errs[rank], len(want))
		}
	}
}

func TestRanksRefuseToMineDifferentFacts(t *testing.T) {
	_, errs := mineOnRanks(t, "examples/countries.csv", "examples/countries-missing.csv")
	for rank, err := range errs {
		if err == nil || !strings.Contains(err.Error(), "rank 1 has other facts") {
			t.Errorf("rank %d: %v", rank, err)
		}
	}
}
