package lacuna

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules"
)

// objection is the most telling thing that can be said against a fact.
func (a *auditor) objection(d doubt) string {
	if v := d.broken; v != nil {
		return fmt.Sprintf("the rule %s is broken by %s", a.theory.rules[v.Rule].Text(a.shown().forRules()), a.shown().spellClaims(a.world, v.Claims))
	}
	const strong = 0.5
	if denial := d.fold.derivation(d.Fact, true, d.Fact); denial.Confidence >= strong {
		return "denied " + a.cite(d.fold, denial)
	}
	ends := []graph.Edge{d.Edge(), d.Edge().Reverse()}
	if reason := cmp.Or(a.misfit(ends[0]), a.misfit(ends[1]), a.surplus(ends[0]), a.surplus(ends[1])); reason != "" {
		return reason
	}
	support, instead := d.fold.derivation(d.Fact, false, d.Fact), rules.Derivation{}
	var places [2]float64
	for i, e := range ends {
		var best graph.Fact
		if best, places[i] = a.rival(d.fold, e); places[i] > 1 && !a.constraints.Forbids(a.world, best) {
			if rival := d.fold.derivation(best, false, d.Fact); rival.Confidence > instead.Confidence {
				instead = rival
			}
		}
	}
	if instead.Confidence >= max(strong, 2*support.Confidence) {
		return fmt.Sprintf("expected %s instead, %s", a.shown().spell(instead.Fact), a.cite(d.fold, instead))
	}
	ranks := fmt.Sprintf("a model without it ranks the tail %.0f and the head %.0f of %d", places[0], places[1], a.known.Entities())
	if support.Confidence == 0 {
		return "no rule supports it, and " + ranks
	}
	return fmt.Sprintf("its best rule has confidence %.2g, and %s", support.Confidence, ranks)
}

// derivation is the best one for or against a fact that does not rest on the suspect; zero if there is none.
func (f *fold) derivation(fact graph.Fact, against bool, suspect graph.Fact) rules.Derivation {
	for d := range f.rules.Derivations(fact) {
		if d.False == against && !slices.Contains(d.Premises, rules.Claim{Fact: suspect}) {
			return d
		}
	}
	return rules.Derivation{}
}

func (a *auditor) cite(f *fold, d rules.Derivation) string {
	return a.shown().explain(f.rules.Rule(d.Rule), a.world, d).String()
}

// rival puts a fold's best answer that is not given in the place of an edge's own, and ranks the edge's own.
func (a *auditor) rival(f *fold, e graph.Edge) (best graph.Fact, place float64) {
	pool, scores := kernel.NewPool(1), kernel.NewMatrix(1, a.known.Entities())
	defer pool.Close()
	f.embedding.Score(pool, scores, []graph.Query{e.Query})
	row := scores.Row(0)
	own := row[e.Answer]
	rank.Exclude(row, a.known.Answers(e.Query))
	e.Answer = int32(slices.Index(row, kernel.Max(row)))
	return e.Fact(), rank.Among(row, own)
}

// misfit objects to an entity that has a link only once, if the entities that share any other link of its hardly ever have it.
func (a *auditor) misfit(e graph.Edge) string {
	const fewestPeers, rare = 10, 0.05
	if len(a.known.Answers(e.Query)) > 1 {
		return ""
	}
	var kind graph.Link
	most := 0
	for q, answers := range a.known.QueriesOf(e.Entity) {
		peers, alike := a.holders(q.Link, e)
		if q.Link != e.Link && float64(alike) > rare*float64(peers) {
			return ""
		}
		if q.Link != e.Link && peers >= fewestPeers && len(answers) > most {
			kind, most = q.Link, len(answers)
		}
	}
	if most == 0 {
		return ""
	}
	peers, alike := a.holders(kind, e)
	return fmt.Sprintf("%s does not fit: it is a %s, and %d of the %d others are a %s", a.shown().entities.Name(e.Entity), a.shown().role(kind), alike, peers, a.shown().role(e.Link))
}

// holders counts the entities other than an edge's own that have a link, and those of them that have the edge's link too.
func (a *auditor) holders(link graph.Link, e graph.Edge) (all, both int) {
	for _, entity := range a.starts[link] {
		if entity == e.Entity {
			continue
		}
		if all++; len(a.known.Answers(graph.Query{Entity: entity, Link: e.Link})) > 0 {
			both++
		}
	}
	return all, both
}

// surplus objects to a second answer where one is the custom.
func (a *auditor) surplus(e graph.Edge) string {
	const fewestPeers, custom = 10, 0.9
	answers, peers, single := a.known.Answers(e.Query), a.starts[e.Link], 0
	if len(answers) < 2 || len(peers) < fewestPeers {
		return ""
	}
	for _, entity := range peers {
		if len(a.known.Answers(graph.Query{Entity: entity, Link: e.Link})) == 1 {
			single++
		}
	}
	if float64(single) < custom*float64(len(peers)) {
		return ""
	}
	e.Answer = answers[slices.IndexFunc(answers, func(other int32) bool { return other != e.Answer })]
	return fmt.Sprintf("%s is given too, and %d of the %d that are a %s are so only once", a.shown().spell(e.Fact()), single, len(peers), a.shown().role(e.Link))
}
