package blend

import (
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// Derived is the facts that rules gave, each with its derivation. Its arrays go into a model file as they are.
type Derived struct {
	graph.Graph
	Numbers []int32 // for each edge, that of its derivation

	Confidences   []float64
	Rules         []int32
	PremiseStarts []int64
	Premises      []int32 // head, relation, tail, and 1 if it is false
}

// NewDerived keeps the derivations of true facts.
func NewDerived(entities int, derivations []rules.Derivation) *Derived {
	var facts []graph.Fact
	d := &Derived{PremiseStarts: []int64{0}}
	for _, step := range derivations {
		if step.False {
			continue
		}
		facts, d.Confidences, d.Rules = append(facts, step.Fact), append(d.Confidences, step.Confidence), append(d.Rules, int32(step.Rule))
		for _, p := range step.Premises {
			if d.Premises = append(d.Premises, p.Head, p.Relation, p.Tail, 0); p.False {
				d.Premises[len(d.Premises)-1] = 1
			}
		}
		d.PremiseStarts = append(d.PremiseStarts, int64(len(d.Premises)))
	}
	d.Graph = *graph.New(entities, facts)
	d.Numbers = d.Graph.Numbers(facts)
	return d
}

// confidence is 0 for an edge that was not derived.
func (d *Derived) confidence(e graph.Edge) float64 {
	if place, ok := d.Place(e); ok {
		return d.Confidences[d.Numbers[place]]
	}
	return 0
}

func (d *Derived) derivation(f graph.Fact) (step rules.Derivation, ok bool) {
	place, ok := d.Place(f.Edge())
	if !ok {
		return step, false
	}
	n := d.Numbers[place]
	step = rules.Derivation{Fact: f, Confidence: d.Confidences[n], Rule: int(d.Rules[n])}
	for p := d.Premises[d.PremiseStarts[n]:d.PremiseStarts[n+1]]; len(p) > 0; p = p[4:] {
		step.Premises = append(step.Premises, rules.Claim{Head: p[0], Relation: p[1], Tail: p[2], False: p[3] == 1})
	}
	return step, true
}
