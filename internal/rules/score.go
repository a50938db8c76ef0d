package rules

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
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
	rules     []Rule
	mined     *Table // may be nil; its rules are numbered after the others
	world     World
	relations []relationRules
	starts    func() [][]int32
	searches  sync.Pool
}

// NewScorer keeps the rules and the world, which must not change. A relation's rules are indexed at its first query.
func NewScorer(rules []Rule, mined *Table, w World, relations int) *Scorer {
	s := &Scorer{rules: rules, mined: mined, world: w, relations: make([]relationRules, relations)}
	s.starts = sync.OnceValue(func() [][]int32 { return walk.Starts(w.True, relations) })
	s.searches.New = func() any { return newSearch(s) }
	for i := range rules {
		s.enrol(int32(i))
	}
	return s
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
	index := s.indexOf(q.Link)
	s.combine(scores, s.find(&index.deriving, q))
	denials := s.find(&index.denying, q)
	if len(denials) == 0 {
		return
	}
	s.combine(s.doubts, denials)
	for e, doubt := range s.doubts {
		scores[e] *= 1 - doubt
	}
}

// combine takes a noisy-or of each candidate's rules, best first, with each counting less than the last.
func (s *search) combine(scores []float32, hits []hit) {
	clear(scores)
	clear(s.seen)
	slices.SortFunc(hits, strongerFirst)
	for _, h := range hits {
		for _, e := range s.answers[h.lo:h.hi] {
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

func strongerFirst(a, b hit) int { return cmp.Or(cmp.Compare(b.weight, a.weight), int(a.rule-b.rule)) }

// Hit is a rule that says something about some answers to a query.
type Hit struct {
	Rule    int
	Weight  float32
	Denies  bool
	Length  int // of its chain; 0 for any other form
	Answers []int32
}

// Hits yields the rules that answer a query, and then those that deny, each kind best first.
func (s *Scorer) Hits(q graph.Query) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		search, index := s.searches.Get().(*search), s.indexOf(q.Link)
		defer s.searches.Put(search)
		for _, clauses := range []*clauseIndex{&index.deriving, &index.denying} {
			hits := search.find(clauses, q)
			slices.SortFunc(hits, strongerFirst)
			for _, h := range hits {
				if !yield(Hit{int(h.rule), h.weight, clauses == &index.denying, h.length, search.answers[h.lo:h.hi]}) {
					return
				}
			}
		}
	}
}

// Derivations yields the steps that derive a fact and then those that deny it, each kind best first.
func (s *Scorer) Derivations(f graph.Fact) iter.Seq[Derivation] {
	return func(yield func(Derivation) bool) {
		for h := range s.Hits(f.Edge().Query) {
			if !slices.Contains(h.Answers, f.Tail) {
				continue
			}
			rule, claim := s.Rule(h.Rule), Claim{f, h.Denies}
			if premises, ok := s.premises(&rule, claim); ok && !yield(Derivation{claim, rule.Weight, h.Rule, premises}) {
				return
			}
		}
	}
}

// Explain finds the best rule that derives a fact, and the facts that match it.
func (s *Scorer) Explain(f graph.Fact) (Derivation, bool) {
	for d := range s.Derivations(f) {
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
