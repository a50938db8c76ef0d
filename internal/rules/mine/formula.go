package mine

import (
	"math"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// linked is the formula that a link leads from one term to another.
func linked(from rules.Term, l graph.Link, to rules.Term) rules.Formula {
	f := graph.Edge{Entity: int32(from), Link: l, Answer: int32(to)}.Fact()
	return rules.Formula{Op: rules.Holds, Atom: rules.Atom{Head: rules.Term(f.Head), Relation: f.Relation, Tail: rules.Term(f.Tail)}}
}

func implication(weight float32, variables []string, body []rules.Formula, conclusion rules.Formula) rules.Rule {
	return rules.Implication(rounded(float64(weight)), variables, body, conclusion)
}

// rounded keeps three significant digits of a positive weight, and keeps it below 1.
func rounded(weight float64) float64 {
	scale := math.Pow10(2 - int(math.Floor(math.Log10(weight))))
	return min(math.Round(weight*scale)/scale, 0.999)
}
