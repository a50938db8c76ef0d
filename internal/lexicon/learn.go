package lexicon

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/train"
)

// Training steers Learn. What is left zero takes its default.
type Training struct {
	Dim, Epochs int
	Seed        uint64
	Threads     int
	Deadline    time.Time
	Corpus      []string // files with a sentence or a paragraph a line; WordNet's glosses if there are none
	SkipGram    *float64 // the weight of the corpus
	Observe     func(train.Progress) error
}

func (t Training) settings() train.Settings {
	return train.Settings{
		Model: "complex", Dim: cmp.Or(t.Dim, 200), Norm: 2, Loss: train.Logistic, Samples: 1024, N3: 0.01,
		Optimizer: train.Adagrad, Rate: 0.3, Batch: 512, Epochs: cmp.Or(t.Epochs, 40), Seed: t.Seed,
	}
}

// Check names an option that is out of range.
func (t Training) Check() error {
	if w := t.skipGram(); !(w >= 0 && w <= 100) {
		return errors.New("--skip-gram must be from 0 to 100")
	}
	if t.skipGram() == 0 && len(t.Corpus) > 0 {
		return errors.New("--skip-gram 0 learns from no corpus, so --corpus does not go with it")
	}
	return t.settings().Check()
}

func (t Training) skipGram() float64 { return *cmp.Or(t.SkipGram, new(0.1)) }

// learned is the relations that have a vector of their own. That of hyponyms is the conjugate of that of hypernyms.
var learned = [...]Relation{Synonym, Hypernym, Antonym, Derived}

// Learn makes a lexicon whose embedding is trained on some of the data set's facts, and their converses.
func (set *DataSet) Learn(ctx context.Context, given []graph.Fact, t Training) (*Lexicon, error) {
	data := train.Data{Relations: len(learned), Learn: set.lesson(given), Closed: &train.Closed{}}
	data.Check, data.Known = graph.New(set.Lemmas.Len(), nil), data.Learn
	for lemma, count := range set.usage {
		data.Closed.Usage = append(data.Closed.Usage, 1+int(math.Sqrt(float64(count*data.Learn.Degree(int32(lemma))))))
	}
	if t.skipGram() > 0 {
		words, err := set.prose(t.Corpus)
		if err != nil {
			return nil, err
		}
		data.Prose = &train.Prose{Words: words, Weight: t.skipGram()}
	}
	pool := kernel.NewPool(t.Threads)
	defer pool.Close()
	trainer := train.New(t.settings(), data, train.Hardware{Pool: pool})
	if trainer.Observe = t.Observe; !t.Deadline.IsZero() { // what follows takes about twice as long as gathering the facts did
		trainer.Deadline = t.Deadline.Add(-2 * set.took)
	}
	if err := trainer.Run(ctx); err != nil {
		return nil, err
	}
	model, _ := trainer.Models()
	v, rng := quantise(model, trainer.LogisticOffset()), rand.New(rand.NewPCG(t.Seed, 1))
	v.composer = fitComposer(pool, set.composerCases(v, data.Learn, rng), rng)
	return &Lexicon{set.index, v}, nil
}

// lesson renumbers the relations. Each lemma is its own synonym, as it is in any embedding that has synonyms alike.
func (set *DataSet) lesson(given []graph.Fact) *graph.Graph {
	var list []graph.Fact
	for _, f := range slices.Concat(given, Converses(given)) {
		if f.Relation = int32(slices.Index(learned[:], Relation(f.Relation))); f.Relation >= 0 {
			list = append(list, f)
		}
	}
	for lemma := range int32(set.Lemmas.Len()) {
		list = append(list, graph.Fact{Head: lemma, Relation: int32(Synonym), Tail: lemma})
	}
	return graph.New(set.Lemmas.Len(), list)
}

func (set *DataSet) prose(paths []string) (words []int32, err error) {
	if len(paths) == 0 {
		return set.glosses(&set.Lemmas), nil
	}
	for _, path := range paths {
		before := len(words)
		err := facts.EachLine(path, func(line string) error {
			words = set.appendSentence(words, line, &set.Lemmas)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(words[before:], func(word int32) bool { return word != train.Break }) {
			return nil, &facts.Error{File: path, Problem: "it has none of the lemmas", Advice: "give a corpus of plain text"}
		}
	}
	return words, nil
}
