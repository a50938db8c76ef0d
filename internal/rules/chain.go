package rules

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
)

// maxUncertain is the highest confidence of what rests on a weighted rule or a likely fact, even one of weight 1.
const maxUncertain = 1 - 0x1p-53

// chainer is one run of semi-naive forward chaining, for the certain claims or for the others. It settles claims one
// at a time, and joins each with the world and with those settled before it. No conclusion is more confident than its
// premises, so taking the most confident claim first settles each once, with its best derivation.
type chainer struct {
	ctx     context.Context
	rules   []Rule
	catalog *catalog
	floor   float64
	tally   *tally

	clauses  []chainClause      // heaviest first
	triggers map[Atom][]trigger // see triggerKey
	joined   map[predicate]bool // in a body of several literals
	width    int                // of the longest binding

	claims    derivedClaims
	bindings  []Binding     // a page of them for each page of claims
	firstHops derivedClaims // the index of the settled claims that are not shortcuts
	order     []int32       // in which derived claims were settled

	// Only for uncertain claims.
	waiting     waitingClaims
	constraints *Constraints
}

type chainClause struct {
	pattern
	head                  Literal
	rule                  int
	weight                float64
	transitive, symmetric bool
	firstHop              int
}

// trigger is a literal that a newly settled claim may match.
type trigger struct{ clause, literal int32 }

// triggerKey files a literal under its predicate and constants, as mined rules often differ in no more than those.
func triggerKey(p predicate, head, tail Term) Atom {
	return Atom{max(head, Unbound), int32(p), max(tail, Unbound)}
}

// newChainer prepares for the certain claims if floor is 1, and else for the others.
func newChainer(ctx context.Context, rules []Rule, w World, floor float64, t *tally) *chainer {
	ch := &chainer{ctx: ctx, rules: rules, catalog: newCatalog(w), floor: floor, tally: t,
		triggers: map[Atom][]trigger{}, joined: map[predicate]bool{}}
	for i := range rules {
		if r := &rules[i]; r.Certain || !ch.certain() && r.Weight >= floor {
			ch.addClauses(i)
		}
	}
	slices.SortFunc(ch.clauses, func(a, b chainClause) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.rule-b.rule) })
	for i, c := range ch.clauses {
		for k, l := range c.body {
			key := triggerKey(l.predicate(), l.Head, l.Tail)
			ch.triggers[key] = append(ch.triggers[key], trigger{int32(i), int32(k)})
			if len(c.body) > 1 {
				ch.joined[l.predicate()] = true
			}
		}
	}
	return ch
}

func (ch *chainer) certain() bool { return ch.floor >= 1 }

func (ch *chainer) addClauses(rule int) {
	r := &ch.rules[rule]
	ch.width = max(ch.width, len(r.Variables))
	for _, c := range r.Clauses() {
		if !binds(c.Body, c.Head.Head) || !binds(c.Body, c.Head.Tail) {
			continue // it denies a fact of every entity, which Constraints enforces without listing them
		}
		clause := chainClause{pattern: r.pattern(c.Body, c.Differ, nil), head: c.Head, rule: rule, weight: r.Weight}
		if ch.certain() {
			clause.firstHop, clause.transitive = c.firstHop()
			clause.symmetric = c.isSymmetric()
		}
		ch.clauses = append(ch.clauses, clause)
	}
}

func (ch *chainer) deriveCertain() ([]Derivation, error) {
	b := unbound(ch.width)
	ch.applyToWorld(b)
	for id := int32(0); id < ch.claims.count && !ch.stopped(); id++ {
		ch.settle(id, b)
	}
	return ch.derivations()
}

// deriveUncertain needs a world that holds all that is certain.
func (ch *chainer) deriveUncertain(likely []Likely) ([]Derivation, error) {
	ch.constraints = NewConstraints(ch.rules)
	for _, l := range likely {
		if l.Probability > 0 {
			ch.propose(derivedClaim{Fact: l.Fact, confidence: l.Probability, clause: fromLikely}, nil)
		}
	}
	b := unbound(ch.width)
	ch.applyToWorld(b)
	for len(ch.waiting) > 0 && !ch.stopped() {
		// A claim waits once more for each improvement, and its best turn comes first.
		if id := heap.Pop(&ch.waiting).(waitingClaim).id; !ch.claims.at(id).settled {
			ch.settle(id, b)
		}
	}
	return ch.derivations()
}

func (ch *chainer) stopped() bool { return ch.tally.exceeded() || ch.ctx.Err() != nil }

// applyToWorld is the first round, in which every premise is given.
func (ch *chainer) applyToWorld(b Binding) {
	for i := range ch.clauses {
		// In the run for uncertain claims, the world already holds what a certain rule derives from it.
		if c := &ch.clauses[i]; ch.rules[c.rule].Certain == ch.certain() && !ch.stopped() {
			ch.apply(int32(i), c.everything(), nil, c.transitive, b)
		}
	}
}

func (ch *chainer) settle(id int32, b Binding) {
	claim := ch.claims.at(id)
	claim.settled = true
	if claim.clause != fromLikely {
		ch.order = append(ch.order, id)
	}
	p := claim.predicate()
	if ch.joined[p] {
		ch.claims.index(claim.Claim)
		if ch.certain() && !claim.shortcut {
			ch.firstHops.index(claim.Claim)
		}
	}
	for _, head := range [2]Term{Unbound, Term(claim.Head)} {
		for _, tail := range [2]Term{Unbound, Term(claim.Tail)} {
			for _, t := range ch.triggers[triggerKey(p, head, tail)] {
				if ch.clauses[t.clause].weight*claim.confidence < ch.floor {
					break
				}
				ch.fire(t, claim, b)
			}
		}
	}
}

// fire applies a clause with a newly settled claim as one of its premises.
func (ch *chainer) fire(t trigger, claim *derivedClaim, b Binding) {
	c, literal, others := &ch.clauses[t.clause], int(t.literal), &ch.claims
	switch {
	case c.transitive && literal != c.firstHop:
		others = &ch.firstHops
	case c.transitive && claim.shortcut:
		return
	}
	if c.bindEnds(c.body[literal].Atom, claim.Fact, b) {
		ch.apply(t.clause, c.everything().without(literal), others, c.transitive || c.symmetric && claim.shortcut, b)
	}
	b.clear()
}

// apply proposes a clause's head for each match of the literals in todo with the world and the derived claims.
func (ch *chainer) apply(clause int32, todo literalSet, derived *derivedClaims, shortcut bool, b Binding) {
	c := &ch.clauses[clause]
	j := ch.catalog.join(c.pattern)
	j.derived, j.cancel = derived, ch.ctx.Done()
	premisesCertain := ch.certain() || derived == nil
	if premisesCertain {
		j.oneFor = &[2]Term{c.head.Head, c.head.Tail} // all derivations of a claim are then as good
	}
	j.extend(todo, b, func(b Binding) bool {
		confidence := c.weight
		if !premisesCertain {
			ch.tally.matches++
			confidence *= ch.confidenceOf(c.body, b)
		}
		ch.propose(derivedClaim{Claim: c.head.claim(b), confidence: confidence, clause: clause, shortcut: shortcut}, b)
		return !ch.tally.exceeded()
	})
}

func (ch *chainer) confidenceOf(premises []Literal, b Binding) float64 {
	confidence := 1.0
	for _, l := range premises {
		if id, ok := ch.claims.find(l.claim(b)); ok {
			confidence *= ch.claims.at(id).confidence
		}
	}
	return confidence
}

// propose keeps a derivation if it is the best of its claim so far.
func (ch *chainer) propose(offer derivedClaim, b Binding) {
	if !ch.certain() {
		if offer.confidence = min(offer.confidence, maxUncertain); offer.confidence < ch.floor {
			return
		}
	}
	id, seen := ch.claims.find(offer.Claim)
	switch {
	case seen && (ch.certain() || offer.confidence <= ch.claims.at(id).confidence):
		return
	case seen:
		ch.count(ch.claims.at(id), -1)
	case ch.catalog.world.Knows(offer.Claim) || ch.vetoed(offer.Claim):
		return
	default:
		if id = ch.claims.add(offer.Claim); id%pageSize == 0 {
			ch.bindings = append(ch.bindings, make(Binding, pageSize*ch.width))
		}
	}
	*ch.claims.at(id) = offer
	copy(ch.binding(id), b)
	ch.count(&offer, 1)
	if !ch.certain() {
		heap.Push(&ch.waiting, waitingClaim{offer.confidence, id})
	}
}

// vetoed is never so for a certain claim: a contradiction among those is for Violations to report.
func (ch *chainer) vetoed(c Claim) bool {
	switch {
	case ch.certain():
		return false
	case c.False:
		return ch.catalog.world.Knows(Claim{Fact: c.Fact})
	}
	return ch.constraints.Forbids(ch.catalog.world, c.Fact)
}

func (ch *chainer) count(c *derivedClaim, claims int) {
	if c.clause != fromLikely {
		ch.tally.count(ch.clauses[c.clause].rule, claims)
	}
}

// binding is that of a claim's derivation. It takes less room than the premises that it gives.
func (ch *chainer) binding(id int32) Binding {
	return ch.bindings[id/pageSize][int(id%pageSize)*ch.width:][:ch.width]
}

func (ch *chainer) derivations() ([]Derivation, error) {
	if err := ch.ctx.Err(); err != nil {
		return nil, err
	}
	if ch.tally.exceeded() {
		return nil, ch.tally.blame(ch.rules)
	}
	ch.claims.tables = nil // their memory is better spent on the result
	derivations := make([]Derivation, len(ch.order))
	for i, id := range ch.order {
		claim := ch.claims.at(id)
		c := &ch.clauses[claim.clause]
		premises := make([]Claim, len(c.body))
		for k, l := range c.body {
			premises[k] = l.claim(ch.binding(id))
		}
		derivations[i] = Derivation{claim.Claim, claim.confidence, c.rule, premises}
	}
	return derivations, nil
}

type waitingClaim struct {
	confidence float64
	id         int32
}

// waitingClaims is a heap with the most confident claim on top, and of those the first found.
type waitingClaims []waitingClaim

func (w waitingClaims) Len() int      { return len(w) }
func (w waitingClaims) Swap(i, j int) { w[i], w[j] = w[j], w[i] }
func (w waitingClaims) Less(i, j int) bool {
	return w[i].confidence > w[j].confidence || w[i].confidence == w[j].confidence && w[i].id < w[j].id
}
func (w *waitingClaims) Push(claim any) { *w = append(*w, claim.(waitingClaim)) }
func (w *waitingClaims) Pop() any {
	last := (*w)[len(*w)-1]
	*w = (*w)[:len(*w)-1]
	return last
}
