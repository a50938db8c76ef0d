package rules_test

import (
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

func TestATableGivesBackItsRulesByRelation(t *testing.T) {
	var list graph.List
	list.Add("cello", "a", "musician")
	list.Add("cello", "b", "musician")
	names := rules.Names{Entities: &list.Entities, Relations: &list.Relations}
	lines := []string{
		"0.5: a(X, A) & b(Y, A) => b(X, Y)",
		"0.25: b(X, cello) => a(X, musician)",
		"0.9: a(X, Y) => !b(Y, X)",
		"0.125: b(X, A) => a(X, X)",
	}
	var parsed []rules.Rule
	for _, line := range lines {
		one, err := rules.Parse(line, "rules", names, func(int32) bool { return true })
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, one...)
	}
	table := rules.NewTable(parsed, 2)
	for i, line := range []int{1, 3, 0, 2} {
		if got := table.Rule(i).Text(names); got != lines[line] {
			t.Errorf("rule %d is %s, want %s", i, got, lines[line])
		}
	}
	if table.Starts[1] != 2 || int(table.Starts[2]) != table.Len() {
		t.Errorf("the relations start at %v", table.Starts)
	}
}
