package lacuna_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lacuna/lacuna"
)

func scoredJudgement(head, relation string, truth bool, score float64) lacuna.ScoredJudgement {
	fact := lacuna.Fact{Head: head, Relation: relation, Tail: "x"}
	return lacuna.ScoredJudgement{Fact: fact, True: truth, Score: score}
}

func TestMeasurePrecision(t *testing.T) {
	p, err := lacuna.MeasurePrecision([]lacuna.ScoredJudgement{
		scoredJudgement("a", "tied", true, 1), scoredJudgement("b", "tied", false, 1),
		scoredJudgement("a", "half", true, math.NaN()), scoredJudgement("a", "half", true, 2), scoredJudgement("a", "half", true, 0),
		scoredJudgement("b", "half", false, 1), scoredJudgement("c", "half", true, math.NaN()),
		scoredJudgement("a", "none", false, 5),
	})
	if err != nil {
		t.Fatal(err)
	}
	if p.MAP != (0.75+0.5)/2 || p.WeightedMAP != (0.75+2*0.5)/3 || p.Relations != 2 || p.JudgedCounts != (lacuna.JudgedCounts{Facts: 6, True: 3, Unseen: 1}) {
		t.Errorf("got %+v", p)
	}
	if none := p.ByRelation[1]; none.Relation != "none" || !math.IsNaN(none.AveragePrecision) {
		t.Errorf("a relation with no true fact has %+v", none)
	}
}

func TestPrecisionThatCannotBeMeasured(t *testing.T) {
	for want, rows := range map[string][]lacuna.ScoredJudgement{
		"no fact is judged true":     {scoredJudgement("a", "r", false, 1)},
		"judged both true and false": {scoredJudgement("a", "r", false, 1), scoredJudgement("a", "r", true, 1)},
	} {
		if _, err := lacuna.MeasurePrecision(rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
