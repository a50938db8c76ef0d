package lexicon

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// Recipe says what a lexicon is made from.
type Recipe struct {
	WordNet *wordnet.WordNet
	Lemmas  []string // that get vectors; if nil, those that WordNet itself uses
	Sources []Source

	// AllSenses makes the data set of Yoshikawa and others: every sense counts, and senses that merely share a lemma
	// are synonyms. Otherwise it has the pairs that search finds at the threshold, which are safe for proofs.
	AllSenses bool
}

// DataSet is the facts that an embedding learns.
type DataSet struct {
	Lemmas graph.Names
	Facts  []graph.Fact // whose relations are Relations; each is there both ways round

	lemmatiser
	draft *draft
	index *index
	usage []int // by lemma
	took  time.Duration
}

// NewDataSet gathers the facts among the chosen lemmas.
func NewDataSet(r Recipe) (*DataSet, error) {
	start := time.Now()
	d, err := newDraft(r.WordNet, r.Sources)
	if err != nil {
		return nil, err
	}
	set := &DataSet{draft: d, lemmatiser: lemmatiser{r.WordNet, d.has}}
	usage := set.lemmatiser.usage()
	lemmas := r.lemmas(usage)
	lemmas = slices.DeleteFunc(lemmas, func(lemma string) bool { return !d.has(lemma) })
	for _, lemma := range lemmas {
		set.Lemmas.Add(lemma)
		set.usage = append(set.usage, usage[lemma])
	}
	set.index = d.pack(lemmas)
	if set.gather(r.AllSenses); len(set.Facts) == 0 {
		return nil, errors.New("no two of the lemmas are related, so there is nothing to learn; give a longer list, a lemma a line")
	}
	set.took = time.Since(start)
	return set, nil
}

// lemmas are sorted and distinct.
func (r Recipe) lemmas(usage map[string]int) []string {
	lemmas := slices.Clone(r.Lemmas)
	if r.Lemmas == nil {
		lemmas = usedLemmas(r.WordNet, usage)
	}
	for _, source := range r.Sources {
		for _, t := range source.Triples {
			if source.AddsLemmas {
				lemmas = append(lemmas, t.A.Lemma, t.B.Lemma)
			}
		}
	}
	slices.Sort(lemmas)
	return slices.Compact(lemmas)
}

// usedLemmas leaves out names, and whatever is neither tagged nor in two glosses.
func usedLemmas(w *wordnet.WordNet, usage map[string]int) []string {
	used := map[string]bool{}
	for _, s := range w.Synsets {
		for _, m := range s.Members {
			if m.Written == m.Lemma && (m.Count > 0 || usage[m.Lemma] >= 2) {
				used[m.Lemma] = true
			}
		}
	}
	return slices.Collect(maps.Keys(used))
}

func (set *DataSet) gather(allSenses bool) {
	var facts []graph.Fact
	search := searcher{set.index}
	add := func(a string, r Relation, b string) {
		head, hasHead := set.Lemmas.ID(a)
		tail, hasTail := set.Lemmas.ID(b)
		if hasHead && hasTail && a != b && (allSenses || search.Relate(Word{Lemma: a}, Word{Lemma: b})[r].Probability >= Threshold) {
			facts = append(facts, graph.Fact{Head: head, Relation: int32(r), Tail: tail})
		}
	}
	for t := range set.draft.ties {
		// A lemma has one vector for all its classes, so only a derivation may lead from one to another.
		if t.Relation == Derived || agree(t.A.Class, t.B.Class) {
			add(t.A.Lemma, t.Relation, t.B.Lemma)
		}
	}
	for synset, s := range set.wordnet.Synsets {
		if !slices.ContainsFunc(s.Members, func(m wordnet.Member) bool { _, ok := set.Lemmas.ID(m.Lemma); return ok }) {
			continue
		}
		above, alike := set.draft.forest.ancestors(int32(synset)), []int32{int32(synset)}
		if allSenses {
			if alike = looseSynonyms(set.wordnet, &s); s.Satellite {
				above = nil
			}
		}
		for r, synsets := range [...][]int32{Synonym: alike, Hypernym: above} {
			for _, other := range synsets {
				for _, a := range s.Members {
					for _, b := range set.wordnet.Synsets[other].Members {
						add(a.Lemma, Relation(r), b.Lemma)
					}
				}
			}
		}
	}
	set.Facts = graph.New(set.Lemmas.Len(), append(facts, Converses(facts)...)).Facts()
}

// looseSynonyms is the synsets that are marked as like one, or that share a lemma with it in any class.
func looseSynonyms(w *wordnet.WordNet, s *wordnet.Synset) (synsets []int32) {
	for _, p := range s.Pointers {
		if p.From == wordnet.Whole && (p.Symbol == wordnet.AlsoSee || p.Symbol == wordnet.VerbGroup || p.Symbol == wordnet.SimilarTo) {
			synsets = append(synsets, p.Target)
		}
	}
	for _, m := range s.Members {
		for _, class := range wordnet.Classes {
			for _, sense := range w.Senses[class][m.Lemma] {
				synsets = append(synsets, sense.Synset)
			}
		}
	}
	return synsets
}

// Converses says each of some facts the other way round.
func Converses(facts []graph.Fact) []graph.Fact {
	converses := make([]graph.Fact, len(facts))
	for i, f := range facts {
		converses[i] = graph.Fact{Head: f.Tail, Relation: int32(Relation(f.Relation).Converse()), Tail: f.Head}
	}
	return converses
}
