package entail

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/store"
	"github.com/lacuna/lacuna/internal/train"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// LexiconOptions steer [BuildLexicon]. Each field is the option of lacuna lexicon build with the same name, described
// in docs/lexicon.md. At least one of Output and Facts must be given.
type LexiconOptions struct {
	Output string // where to save the lexicon
	Facts  string // where to save the data set

	WordNet   string // a folder
	Lemmas    string // a file
	VerbOcean string // a file
	Triples   []Triples
	Meanings  map[string]string // of the relations of Triples, as for OpenKnowledge
	AllSenses bool

	Corpus      []string
	SkipGram    *float64
	Dim, Epochs int
	Budget      time.Duration
	Seed        uint64
	Threads     int

	lacuna.Observer
}

// Triples is facts about words, which count as certain.
type Triples struct {
	Name  string // the source of their links
	Facts *lacuna.Facts
}

// BuildLexicon makes a lexicon from WordNet and saves it. The same options give the same file on one machine, unless
// there is a budget.
func BuildLexicon(ctx context.Context, opt LexiconOptions) error {
	training := opt.training()
	if err := opt.check(training); err != nil {
		return err
	}
	recipe, err := opt.recipe()
	if err != nil {
		return err
	}
	set, err := lexicon.NewDataSet(recipe)
	if err != nil {
		return err
	}
	opt.notef("%d facts among %d lemmas", len(set.Facts), set.Lemmas.Len())
	if opt.Facts != "" {
		if err := saveDataSet(opt.Facts, set); err != nil || opt.Output == "" {
			return err
		}
	}
	var reached train.Progress
	training.Observe = func(p train.Progress) error {
		if reached = p; opt.Progress != nil {
			opt.Progress(lacuna.Progress{Stage: "training", Done: p.Epochs, Total: p.Planned})
		}
		return nil
	}
	l, err := set.Learn(ctx, set.Facts, training)
	if err != nil {
		return err
	}
	if reached.Epochs < reached.Planned {
		opt.notef("the budget ran out after %.1f of %.0f epochs; search is whole, but the embedding will miss more", reached.Epochs, reached.Planned)
	}
	return l.Save(opt.Output)
}

func (o LexiconOptions) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

func (o LexiconOptions) training() lexicon.Training {
	t := lexicon.Training{Dim: o.Dim, Epochs: o.Epochs, Seed: o.Seed, Threads: o.Threads, Corpus: o.Corpus, SkipGram: o.SkipGram}
	if o.Budget > 0 {
		t.Deadline = time.Now().Add(o.Budget)
	}
	return t
}

func (o LexiconOptions) check(training lexicon.Training) error {
	problem := ""
	switch err := training.Check(); {
	case err != nil:
		problem = err.Error()
	case o.Output == "" && o.Facts == "":
		problem = "give -o for the lexicon, --facts for its data set, or both"
	case o.Output != "" && o.Facts != "" && filepath.Clean(o.Output) == filepath.Clean(o.Facts):
		problem = "-o and --facts name the same file; choose two"
	case len(o.Meanings) > 0 && len(o.Triples) == 0:
		problem = "--meaning is for the relations of your own triples; give them with --triples"
	}
	if problem != "" {
		return &lacuna.OptionError{Message: problem}
	}
	if o.Facts != "" {
		if err := store.CheckWritable(o.Facts); err != nil || o.Output == "" {
			return err
		}
	}
	return lacuna.CheckOutput(o.Output)
}

// recipe reads WordNet last, as it takes longest.
func (o LexiconOptions) recipe() (r lexicon.Recipe, err error) {
	r.AllSenses = o.AllSenses
	if r.Sources, err = o.ownSources(); err != nil {
		return r, err
	}
	if o.Lemmas != "" {
		if r.Lemmas, err = lexicon.ReadLemmas(o.Lemmas); err != nil {
			return r, err
		}
	}
	if o.VerbOcean != "" {
		source, err := lexicon.ReadVerbOcean(o.VerbOcean)
		if err != nil {
			return r, err
		}
		r.Sources = append(r.Sources, source)
	}
	r.WordNet, err = wordnet.Read(cmp.Or(o.WordNet, wordnet.Folder()))
	return r, err
}

// ownSources refuses a relation without a meaning, since its triples would be lost unseen.
func (o LexiconOptions) ownSources() (sources []lexicon.Source, err error) {
	used := map[string]bool{}
	for _, triples := range o.Triples {
		source := lexicon.Source{Name: triples.Name, Probability: 1, AddsLemmas: true}
		for f := range triples.Facts.All() {
			relation, found, err := meaningOf(f.Relation, o.Meanings)
			if err != nil {
				return nil, err
			}
			if !found {
				return nil, fmt.Errorf("%s: the relation %q is not %s; %s", triples.Name, f.Relation, relationChoices, askMeaning(f.Relation))
			}
			used[f.Relation] = true
			source.Triples = append(source.Triples, lexicon.Triple{A: Word{Lemma: LemmaOf(f.Head)}, Relation: relation, B: Word{Lemma: LemmaOf(f.Tail)}})
		}
		sources = append(sources, source)
	}
	return sources, checkMeant(o.Meanings, slices.Sorted(maps.Keys(used)), "--triples")
}

func saveDataSet(path string, set *lexicon.DataSet) error {
	var relations graph.Names
	for r := range Relation(lexicon.Relations) {
		relations.Add(r.String())
	}
	return store.WriteAtomically(path, func(w io.Writer) error { return facts.Write(w, &set.Lemmas, &relations, set.Facts) })
}

// WordNetFiles lists what is in WordNet's folder, or in the usual one if none is given.
func WordNetFiles(folder string) (paths []string) {
	folder = cmp.Or(folder, wordnet.Folder())
	entries, _ := os.ReadDir(folder) // building reports a folder that cannot be read
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
