package lexicon

import (
	"slices"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// forest numbers the synsets in preorder along one parent each, so that "is under" is a test of an interval.
type forest struct {
	parents [][]int32 // by synset
	nodes   []int32   // by synset
	ends    []int32   // by node
}

// parentsOf counts the head of a cluster of adjectives as a parent: what is tiny is small.
func parentsOf(w *wordnet.WordNet, s *wordnet.Synset) (parents []int32) {
	for _, p := range s.Pointers {
		climbs := p.Symbol == wordnet.Hypernym || p.Symbol == wordnet.InstanceHypernym || s.Satellite && p.Symbol == wordnet.SimilarTo
		if climbs && w.Synsets[p.Target].Class == s.Class {
			parents = append(parents, p.Target)
		}
	}
	return parents
}

func newForest(w *wordnet.WordNet) *forest {
	n := len(w.Synsets)
	f := &forest{make([][]int32, n), slices.Repeat([]int32{-1}, n), make([]int32, n)}
	children := make([][]int32, n)
	for s := range int32(n) {
		if f.parents[s] = parentsOf(w, &w.Synsets[s]); len(f.parents[s]) > 0 {
			children[f.parents[s][0]] = append(children[f.parents[s][0]], s)
		}
	}
	next := int32(0)
	var visit func(s int32)
	visit = func(s int32) {
		if f.nodes[s] >= 0 {
			return
		}
		f.nodes[s], next = next, next+1
		for _, child := range children[s] {
			visit(child)
		}
		f.ends[f.nodes[s]] = next
	}
	for _, class := range wordnet.Classes {
		for _, rootsOnly := range []bool{true, false} { // WordNet 3.0 has a cycle, which no root leads to
			for s := range int32(n) {
				if w.Synsets[s].Class == class && (!rootsOnly || len(f.parents[s]) == 0) {
					visit(s)
				}
			}
		}
	}
	return f
}

// ancestors lists the synsets above one, the nearest first.
func (f *forest) ancestors(synset int32) []int32 {
	found := []int32{synset}
	for i := 0; i < len(found); i++ {
		for _, parent := range f.parents[found[i]] {
			if !slices.Contains(found, parent) {
				found = append(found, parent)
			}
		}
	}
	return found[1:]
}

// inherited is nodes that, with a synset's own, have all its ancestors on their ways to the roots.
func (f *forest) inherited(synset int32) []int32 {
	reached := []int32{f.nodes[synset]}
	for _, ancestor := range f.ancestors(synset) {
		node := f.nodes[ancestor]
		if !slices.ContainsFunc(reached, func(n int32) bool { return node <= n && n < f.ends[node] }) {
			reached = append(reached, node)
		}
	}
	return reached[1:]
}
