package rules

import (
	"iter"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// relationRules is the rules that conclude something about one relation.
type relationRules struct {
	rules   []int32
	indexed sync.Once
	links   [2]linkRules
}

type linkRules struct{ deriving, denying clauseIndex }

// clauseIndex is clauses arranged by shape to answer the queries of one link.
type clauseIndex struct {
	chains     chainNode
	byProperty filed[property] // those whose constant is the answer
	byConstant filed[int32]    // those whose constant is the query's entity
	others     []otherClause
}

// vote is a rule and the weight it lends an answer.
type vote struct {
	rule   int32
	weight float32
	length int // of its chain
	effort effort
}

// chainNode is a node in a trie of chains.
type chainNode struct {
	link     graph.Link
	height   int    // the most links that follow
	votes    []vote // of the chains that end here
	children []chainNode

	ending, onward effort // the most of any chain that ends here, and of any that goes on
}

// property is that a link leads from an entity to a target, which may be anyTarget.
type property struct {
	link   graph.Link
	target int32
}

const anyTarget = -1

// constantRule relates a constant to every entity that has a property.
type constantRule struct {
	vote
	property
	constant int32
}

// filed is rules under keys. Each key's are a linked list within one slice, as a slice for each key would be most of
// what the garbage collector has to trace.
type filed[K comparable] struct {
	last    map[K]int32 // 1 + the place among the entries
	entries []filedRule
}

type filedRule struct {
	constantRule
	earlier int32 // as last
}

func (f *filed[K]) add(key K, c constantRule) {
	if f.last == nil {
		f.last = map[K]int32{}
	}
	f.entries = append(f.entries, filedRule{c, f.last[key]})
	f.last[key] = int32(len(f.entries))
}

func (f *filed[K]) under(key K) iter.Seq[constantRule] {
	return func(yield func(constantRule) bool) {
		for at := f.last[key]; at > 0 && yield(f.entries[at-1].constantRule); {
			at = f.entries[at-1].earlier
		}
	}
}

type otherClause struct {
	vote
	*Clause
	of *Rule
}

// enrol files a rule under each relation that it concludes.
func (s *Scorer) enrol(rule int32) {
	file := func(relation int32) {
		if list := &s.relations[relation].rules; len(*list) == 0 || (*list)[len(*list)-1] != rule {
			*list = append(*list, rule)
		}
	}
	if _, head, ok := s.rules[rule].plainParts(); ok {
		file(head.Relation)
		return
	}
	for _, c := range s.rules[rule].Clauses() {
		file(c.Head.Relation)
	}
}

// plainParts splits a weighted rule that is only atoms implying one literal. Mined rules are many and all of this
// form, and it saves making their clauses.
func (r *Rule) plainParts() (body []Formula, head Literal, ok bool) {
	if r.Certain || r.Formula.Op != Implies {
		return nil, head, false
	}
	body, conclusion := r.Formula.Parts[:1], &r.Formula.Parts[1]
	if body[0].Op == And {
		body = body[0].Parts
	}
	if head.Negated = conclusion.Op == Not; head.Negated {
		conclusion = &conclusion.Parts[0]
	}
	head.Atom = conclusion.Atom
	return body, head, conclusion.Op == Holds && !slices.ContainsFunc(body, func(f Formula) bool { return f.Op != Holds })
}

func (s *Scorer) indexOf(l graph.Link) *linkRules {
	relation := graph.RelationOf(l)
	own := &s.relations[relation]
	own.indexed.Do(func() {
		if s.mined != nil {
			for i := s.mined.Starts[relation]; i < s.mined.Starts[relation+1]; i++ {
				own.rules = append(own.rules, int32(len(s.rules))+i)
			}
		}
		for _, i := range own.rules {
			rule := s.Rule(int(i))
			own.add(&rule, s.voteOf(i, &rule), relation)
		}
	})
	return &own.links[l-graph.Forward(relation)]
}

func (s *Scorer) voteOf(number int32, r *Rule) vote {
	return vote{rule: number, weight: min(float32(r.Weight), almostCertain), effort: s.effortFor(number, r)}
}

func (own *relationRules) add(r *Rule, v vote, relation int32) {
	if body, head, ok := r.plainParts(); ok && (own.addChain(v, body, head) || own.addConstant(v, body, head)) {
		return
	}
	for _, c := range r.Clauses() {
		if c.Head.Relation == relation {
			for _, index := range own.sides(c.Head) {
				index.others = append(index.others, otherClause{v, &c, r})
			}
		}
	}
}

// sides is the indexes for queries from a conclusion's head and from its tail.
func (own *relationRules) sides(conclusion Literal) [2]*clauseIndex {
	if conclusion.Negated {
		return [2]*clauseIndex{&own.links[0].denying, &own.links[1].denying}
	}
	return [2]*clauseIndex{&own.links[0].deriving, &own.links[1].deriving}
}

// addChain takes a body that leads, by variables alone, from one end of the conclusion to the other.
func (own *relationRules) addChain(v vote, body []Formula, head Literal) bool {
	if len(body) > walk.Longest || head.Head >= 0 {
		return false
	}
	var links []graph.Link
	met := []Term{head.Head}
	for range body {
		for _, f := range body {
			if l, next, ok := f.Atom.leaving(met[len(met)-1]); ok && next < 0 && !slices.Contains(met, next) {
				links, met = append(links, l), append(met, next)
				break
			}
		}
	}
	if len(links) < len(body) || met[len(met)-1] != head.Tail {
		return false
	}
	v.length = len(links)
	for _, index := range own.sides(head) {
		index.chains.add(links, v)
		walk.Reverse(links)
	}
	return true
}

func (n *chainNode) add(links []graph.Link, v vote) {
	if len(links) == 0 {
		n.votes, n.ending = append(n.votes, v), max(n.ending, v.effort)
		return
	}
	n.height, n.onward = max(n.height, len(links)), max(n.onward, v.effort)
	i := slices.IndexFunc(n.children, func(child chainNode) bool { return child.link == links[0] })
	if i < 0 {
		i, n.children = len(n.children), append(n.children, chainNode{link: links[0]})
	}
	n.children[i].add(links[1:], v)
}

// addConstant takes a conclusion with one constant, and one premise about its variable.
func (own *relationRules) addConstant(v vote, body []Formula, head Literal) bool {
	variable, constant, sides := head.Head, head.Tail, own.sides(head)
	if constant < 0 {
		variable, constant, sides[0], sides[1] = constant, variable, sides[1], sides[0]
	}
	l, target, ok := body[0].Atom.leaving(variable)
	if !ok || len(body) > 1 || variable >= 0 || constant < 0 || target == variable {
		return false
	}
	c := constantRule{v, property{l, max(int32(target), anyTarget)}, int32(constant)}
	sides[0].byProperty.add(c.property, c)
	sides[1].byConstant.add(c.constant, c)
	return true
}

// leaving reads an atom as a link from one of its ends to the other.
func (a Atom) leaving(end Term) (l graph.Link, other Term, ok bool) {
	if a.Head == end {
		return graph.Forward(a.Relation), a.Tail, true
	}
	return graph.Inverse(graph.Forward(a.Relation)), a.Head, a.Tail == end
}
