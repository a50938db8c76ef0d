package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// logic is the rules' part of the objective: minus the log of the probability of sampled groundings. Each ground
// atom is a case of its term, and an atom's probability is that whose minus log is the case's loss.
type logic struct {
	*term
	rules      []rules.Rule
	atoms      [][]rules.Atom // of each rule, the premise's first
	premises   []int          // how many those are
	world      rules.World
	grounder   *rules.Grounder
	cumulative []float64 // the groundings an epoch of each rule and the earlier ones

	groundings []grounding
	bindings   []int32
	facts      []groundAtom
}

type grounding struct {
	rule         int
	binding      rules.Binding
	start, count int // among facts
}

type groundAtom struct {
	graph.Fact
	question int     // its case, or -1 if its probability is fixed
	fixed    float64 // at this
}

// learnRules sets the rules that steps learn from, after learn. Their groundings come from world.
func (s *stepper) learnRules(list []rules.Rule, world rules.World) {
	l := &logic{rules: list, world: world, grounder: rules.NewGrounder(list, world)}
	total := 0.0
	for i, r := range list {
		var premise []rules.Atom
		if r.Formula.Op == rules.Implies {
			premise = rules.Rule{Formula: r.Formula.Parts[0]}.Atoms()
		}
		rest := slices.DeleteFunc(r.Atoms(), func(a rules.Atom) bool { return slices.Contains(premise, a) })
		l.atoms, l.premises = append(l.atoms, append(premise, rest...)), append(l.premises, len(premise))
		total += r.Weight * float64(min(l.grounder.Count(i), s.facts.Len())) // no rule outweighs all the facts
		l.cumulative = append(l.cumulative, total)
	}
	if s.pairs != nil {
		l.term = s.pairTerm()
		s.spareCells(world.True)
	} else { // a softmax, whatever the facts' loss, since a relation without facts has no other negatives
		l.term = &term{left: s.entities, candidates: s.entities, operator: s.form.Operator, metric: s.form.Metric, loss: softmax}
		l.shared = newSample(s.Samples, slices.Repeat([]int{1}, s.rows), s.shard)
	}
	l.weigh = func(losses []float32) float64 { return l.weighAtoms(losses, s.RuleWeight) }
	s.logic = l
}

// poseRules samples a step's share of the groundings.
func (s *stepper) poseRules(rng *rand.Rand) {
	l := s.logic
	l.reset()
	l.groundings, l.bindings, l.facts = l.groundings[:0], l.bindings[:0], l.facts[:0]
	total := l.cumulative[len(l.cumulative)-1]
	perEpoch := s.Groundings * min(total, float64(s.facts.Len()))
	if s.pairs == nil {
		perEpoch *= 2 // as a fact is learned from both ends
	}
	for range int(perEpoch/float64(s.stepsPerEpoch()) + rng.Float64()) {
		rule, _ := slices.BinarySearch(l.cumulative, total*(1-rng.Float64()))
		binding := l.newBinding(rule)
		if !l.grounder.Sample(rule, rng, binding) {
			continue
		}
		s.poseGrounding(rule, binding, rng)
		if s.pairs != nil && rng.IntN(2) == 0 { // any more often, and what is guessed drowns what is known
			s.poseAnyPair(rule, binding, rng)
		}
	}
	l.shared.draw(rng)
}

func (l *logic) newBinding(rule int) rules.Binding {
	start := len(l.bindings)
	for range l.rules[rule].Variables {
		l.bindings = append(l.bindings, rules.Unbound)
	}
	return l.bindings[start:]
}

// poseAnyPair moves a grounding to a random pair, so that the rule also holds where its premise is only predicted.
// It also draws negatives for the conclusion, as a fact would.
func (s *stepper) poseAnyPair(rule int, known rules.Binding, rng *rand.Rand) {
	l := s.logic
	binding, atoms, pair := l.newBinding(rule), l.atoms[rule], s.pairFacts[s.drawRow(rng)]
	copy(binding, known)
	if number, ok := atoms[0].Head.Number(); ok {
		binding[number] = pair.Head
	}
	if number, ok := atoms[0].Tail.Number(); ok {
		binding[number] = pair.Tail
	}
	s.poseGrounding(rule, binding, rng)
	for _, conclusion := range atoms[l.premises[rule]:] {
		s.poseFalseCells(graph.Forward(conclusion.Relation), rng)
	}
}

func (s *stepper) poseGrounding(rule int, binding rules.Binding, rng *rand.Rand) {
	l := s.logic
	g := grounding{rule, binding, len(l.facts), 0}
	for i, atom := range l.atoms[rule] {
		f := atom.Ground(binding)
		if !slices.ContainsFunc(l.facts[g.start:], func(a groundAtom) bool { return a.Fact == f }) {
			l.facts = append(l.facts, s.poseAtom(f, i < l.premises[rule], rng))
		}
	}
	g.count = len(l.facts) - g.start
	l.groundings = append(l.groundings, g)
}

func (s *stepper) poseAtom(f graph.Fact, premise bool, rng *rand.Rand) groundAtom {
	l, edge := s.logic, f.Edge()
	c := question{answers: 1, weight: 1}
	if !premise {
		c.penalised = 1
	}
	switch {
	case s.pairs != nil:
		row, ok := s.pairs.Row(f)
		if !ok {
			return groundAtom{f, -1, 0}
		}
		if premise && s.knownCell(row, edge.Link) { // or the rule would be met by forgetting its premise
			return groundAtom{f, -1, 1}
		}
		c.left, l.own = row, append(l.own, edge.Link)
	// A softmax gives one of many true answers a low probability, so what is known is not left to it.
	case s.facts.Has(edge) || premise && l.world.True.Has(edge):
		return groundAtom{f, -1, 1}
	case premise && l.world.False.Has(edge):
		return groundAtom{f, -1, 0}
	default:
		if rng.IntN(2) == 0 {
			edge = edge.Reverse()
		}
		c.left, l.moves, l.own = edge.Entity, append(l.moves, move{table: s.links, row: edge.Link}), append(l.own, edge.Answer)
	}
	l.add(c)
	return groundAtom{Fact: f, question: len(l.cases) - 1}
}

// weighAtoms replaces each case's loss by the derivative of the rules' loss by it, and returns the rules' loss.
func (l *logic) weighAtoms(losses []float32, weight float64) (total float64) {
	const margin = 1e-9 // from 0 and from 1, so that no formula is impossible
	var atoms []groundAtom
	var derivatives []float64
	find := func(f graph.Fact) int { return slices.IndexFunc(atoms, func(a groundAtom) bool { return a.Fact == f }) }
	probability := func(a groundAtom) float64 {
		if a.question < 0 {
			return a.fixed
		}
		return min(max(math.Exp(-float64(losses[a.question])), margin), 1-1e3*margin)
	}
	ofFact := func(f graph.Fact) float64 { return probability(atoms[find(f)]) }
	note := func(f graph.Fact, derivative float64) { derivatives[find(f)] += derivative }
	for _, g := range l.groundings {
		atoms, derivatives = l.facts[g.start:][:g.count], resized(derivatives, g.count)
		clear(derivatives)
		truth := max(l.rules[g.rule].Probability(g.binding, ofFact, note), margin)
		total -= weight * math.Log(truth)
		for i, a := range atoms {
			if a.question >= 0 {
				losses[a.question] = float32(weight * derivatives[i] * probability(a) / truth)
			}
		}
	}
	return total
}
