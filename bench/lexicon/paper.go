package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/bench/markdown"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/rank"
)

type paperCommand struct {
	Epochs   int       `help:"Epochs to run; by default as many as lexicon build does."`
	SkipGram []float64 `default:"0,0.1" help:"The weights of the skip-gram loss to try."`
}

func (c paperCommand) Run(ctx context.Context, b *bench) error {
	folder := filepath.Join(b.Data, "lexical", "abduction-kbc", "wordnet")
	lemmas, err := lexicon.ReadLemmas(filepath.Join(folder, "train.entlist.gz"))
	if err != nil {
		return err
	}
	set, err := dataSet(lexicon.Recipe{Lemmas: lemmas, AllSenses: true})
	if err != nil {
		return err
	}
	all := graph.New(set.Lemmas.Len(), set.Facts)
	dev, err := developmentFacts(filepath.Join(folder, "dev.txt"), set, all)
	if err != nil {
		return err
	}
	derived := all.RelationSizes(lexicon.Relations)[lexicon.Derived]
	fmt.Printf("The data set has %d facts, and %d derivations besides, among %d lemmas.\n", all.Len()-derived, derived, set.Lemmas.Len())

	// One run holds out both splits.
	pairs := heldOutPairs(set.Facts, len(dev)/2)
	splits := []*graph.Graph{graph.New(all.Entities(), dev), graph.New(all.Entities(), pairs)}
	given := slices.DeleteFunc(slices.Clone(set.Facts), func(f graph.Fact) bool { return splits[0].Has(f.Edge()) || splits[1].Has(f.Edge()) })
	markdown.Header("Skip-gram", "MRR, paper's split", "Hits@1", "MRR, pairs held out", "Hits@1", "Hits@10", "Minutes")
	for _, weight := range c.SkipGram {
		start := time.Now()
		l, err := set.Learn(ctx, given, lexicon.Training{Epochs: c.Epochs, SkipGram: &weight, Threads: b.Threads})
		if err != nil {
			return err
		}
		minutes := time.Since(start).Minutes()
		tallies, err := b.rank(ctx, l, splits, all)
		if err != nil {
			return err
		}
		figure, easy, hard := markdown.Figure, tallies[0], tallies[1]
		markdown.Row(fmt.Sprint(weight), figure(easy.MRR()), figure(easy.Hits(1)), figure(hard.MRR()), figure(hard.Hits(1)), figure(hard.Hits(10)),
			fmt.Sprintf("%.1f", minutes))
	}
	return nil
}

// developmentFacts is those of the paper's that the data set has.
func developmentFacts(path string, set *lexicon.DataSet, all *graph.Graph) (found []graph.Fact, _ error) {
	dev, err := lacuna.ReadFacts(path)
	if err != nil {
		return nil, err
	}
	for f := range dev.All() {
		relation, named := lexicon.RelationNamed(f.Relation)
		if !named { // also_sees
			relation = lexicon.Synonym
		}
		head, hasHead := set.Lemmas.ID(lexicon.LemmaOf(f.Head))
		tail, hasTail := set.Lemmas.ID(lexicon.LemmaOf(f.Tail))
		if fact := (graph.Fact{Head: head, Relation: int32(relation), Tail: tail}); hasHead && hasTail && all.Has(fact.Edge()) {
			found = append(found, fact)
		}
	}
	fmt.Printf("The data set holds %d of the %d development triples.\n", len(found), dev.Len())
	return found, nil
}

// heldOutPairs is every fact, either way round, between the ends of so many random ones.
func heldOutPairs(facts []graph.Fact, count int) []graph.Fact {
	ends := func(f graph.Fact) [2]int32 { return [2]int32{min(f.Head, f.Tail), max(f.Head, f.Tail)} }
	chosen := map[[2]int32]bool{}
	for _, f := range graph.Shuffled(slices.Clone(facts), 1)[:count] {
		chosen[ends(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f graph.Fact) bool { return !chosen[ends(f)] })
}

// rank filters by the whole data set, and by each lemma as its own synonym.
func (b *bench) rank(ctx context.Context, l *lexicon.Lexicon, splits []*graph.Graph, all *graph.Graph) (tallies []*rank.Tally, _ error) {
	var selves []graph.Fact
	for lemma := range int32(all.Entities()) {
		selves = append(selves, graph.Fact{Head: lemma, Relation: int32(lexicon.Synonym), Tail: lemma})
	}
	ranker := rank.Ranker{Pool: kernel.NewPool(b.Threads), Scorer: l.Model()}
	defer ranker.Pool.Close()
	for _, split := range splits {
		ranks, err := ranker.Ranks(ctx, split, all, graph.New(all.Entities(), selves))
		if err != nil {
			return nil, err
		}
		tallies = append(tallies, rank.TallyOf(ranks))
	}
	return tallies, nil
}
