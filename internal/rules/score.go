package rules

import (
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// shares is how much of its weight each of an answer's rules counts for, best first. Rules that derive the same fact
// mostly rest on the same evidence, so a plain noisy-or would let many weak ones outvote a strong one.
var shares = func() (shares [16]float32) {
	const decay = 0.9
	for i := range shares {
		shares[i] = float32(math.Pow(decay, float64(i)))
	}
	return shares
}()

// almostCertain is the highest score.
const almostCertain = 1 - 1.0/(1<<24)

// Scorer ranks answers by the rules that derive them in one step. It is safe for concurrent use.
type Scorer struct {
	// Bounded limits the work of mined rules round hubs. It is set for a large graph, and must not change after a query.
	Bounded bool

	rules     []Rule
	mined     *Table // may be nil; its rules are numbered after the others
	world     World
	relations []relationRules
	starts    func() [][]int32
	byLink    func() *walk.Index
	searches  sync.Pool
}

// NewScorer keeps the rules and the world, which must not change. A relation's rules are indexed at its first query.
func NewScorer(rules []Rule, mined *Table, w World, relations int) *Scorer {
	s := &Scorer{Bounded: w.True.Entities() >= rank.LargeGraph, rules: rules, mined: mined, world: w, relations: make([]relationRules, relations)}
	s.starts = sync.OnceValue(func() [][]int32 { return walk.Starts(w.True, relations) })
	s.byLink = sync.OnceValue(func() *walk.Index { return walk.NewIndex(w.True, relations) })
	s.searches.New = func() any { return newSearch(s) }
	for i := range rules {
		s.enrol(int32(i))
	}
	return s
}

// Index does now what each relation's first query would.
func (s *Scorer) Index() {
	if !s.Bounded {
		s.starts()
		s.byLink()
	}
	for relation := range int32(len(s.relations)) {
		s.indexOf(graph.Forward(relation))
	}
}

// Rule is the rule of a number.
func (s *Scorer) Rule(number int) Rule {
	if number < len(s.rules) {
		return s.rules[number]
	}
	return s.mined.Rule(number - len(s.rules))
}

// Candidates is the number of entities.
func (s *Scorer) Candidates() int { return s.world.True.Entities() }

// Score fills a row of dst for each query with probabilities below 1: the weight of the best rule that derives an
// answer, raised by the others that do and lowered by those that deny it.
func (s *Scorer) Score(pool *kernel.Pool, dst kernel.Matrix, queries []graph.Query) {
	pool.For(len(queries), func(_, lo, hi int) {
		search := s.searches.Get().(*search)
		defer s.searches.Put(search)
		for i := lo; i < hi; i++ {
			search.score(dst.Row(i), queries[i])
		}
	})
}

func (s *search) score(scores []float32, q graph.Query) {
	if s.seen == nil {
		s.seen, s.doubts = make([]uint8, len(scores)), make([]float32, len(scores))
	}
	s.combine(scores, s.find(q, false))
	denials := s.find(q, true)
	if len(denials.hits) == 0 {
		return
	}
	s.combine(s.doubts, denials)
	for e, doubt := range s.doubts {
		scores[e] *= 1 - doubt
	}
}

// combine takes a noisy-or of each candidate's rules, best first, with each counting less than the last.
func (s *search) combine(scores []float32, f *found) {
	clear(scores)
	clear(s.seen)
	for _, h := range f.hits {
		for _, e := range f.answers[h.lo:h.hi] {
			scores[e], s.seen[e] = Combined(scores[e], h.weight, int(s.seen[e])), min(s.seen[e]+1, uint8(len(shares)))
		}
	}
}

// Combined is a score with one more rule, after so many better ones.
func Combined(score, weight float32, better int) float32 {
	if better >= len(shares) {
		return score
	}
	return min(score+(1-score)*weight*shares[better], almostCertain)
}

func strongerFirst(a, b hit) int {
	switch {
	case a.weight > b.weight:
		return -1
	case a.weight < b.weight:
		return 1
	}
	return int(a.rule - b.rule)
}

// Hit is a rule that says something about some answers to a query.
type Hit struct {
	Rule    int
	Weight  float32
	Denies  bool
	Length  int // of its chain; 0 for any other form
	Answers []int32
	Broad   bool // it has too many answers to list, so these are only the wanted ones
}

// Hits yields the rules that answer a query, and then those that deny, each kind best first. A broad
// rule is tried on the wanted answers alone.
func (s *Scorer) Hits(q graph.Query, wanted []int32) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		search := s.searches.Get().(*search)
		defer s.searches.Put(search)
		for _, denies := range []bool{false, true} {
			f := search.find(q, denies)
			for _, h := range f.hits {
				hit := Hit{int(h.rule), h.weight, denies, h.length, f.answers[h.lo:h.hi], h.broad != nil}
				if hit.Broad {
					hit.Answers = search.holdersAmong(*h.broad, wanted)
				}
				if len(hit.Answers) > 0 && !yield(hit) {
					return
				}
			}
		}
	}
}

// Derivations yields the steps that derive a fact and then those that deny it, each kind best first.
func (s *Scorer) Derivations(f graph.Fact) iter.Seq[Derivation] { return s.derivations(f.Edge()) }

func (s *Scorer) derivations(e graph.Edge) iter.Seq[Derivation] {
	return func(yield func(Derivation) bool) {
		for h := range s.Hits(e.Query, []int32{e.Answer}) {
			if !slices.Contains(h.Answers, e.Answer) {
				continue
			}
			rule, claim := s.Rule(h.Rule), Claim{e.Fact(), h.Denies}
			if premises, ok := s.premises(&rule, claim); ok && !yield(Derivation{claim, rule.Weight, h.Rule, premises}) {
				return
			}
		}
	}
}

// Explain finds the best rule that derives a fact, and the facts that match it.
func (s *Scorer) Explain(f graph.Fact) (Derivation, bool) { return s.ExplainAnswer(f.Edge()) }

// ExplainAnswer is Explain for the edge's fact. It searches from the edge's query, which is free if that was just asked.
func (s *Scorer) ExplainAnswer(e graph.Edge) (Derivation, bool) {
	for d := range s.derivations(e) {
		if !d.False {
			return d, true
		}
		break
	}
	return Derivation{}, false
}

func (s *Scorer) premises(r *Rule, f Claim) (premises []Claim, found bool) {
	for _, c := range r.Clauses() {
		b := r.NewBinding()
		if c.Head.Negated != f.False || c.Head.Relation != f.Relation || !b.fix(c.Head.Head, f.Head) || !b.fix(c.Head.Tail, f.Tail) {
			continue
		}
		s.world.Match(r, &c, b, func(b Binding) bool {
			for _, l := range c.Body {
				premises = append(premises, Claim{l.Ground(b), l.Negated})
			}
			found = true
			return false
		})
		if found {
			break
		}
	}
	return premises, found
}

// fix makes a term stand for an entity, unless it stands for another.
func (b Binding) fix(t Term, e int32) bool {
	if number, ok := t.Number(); ok && b[number] == Unbound {
		b[number] = e
	}
	return b.entity(t) == e
}
