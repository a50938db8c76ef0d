package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/lacuna/lacuna/entail"
)

type lexiconCommands struct {
	Query lexiconQueryCommand `cmd:"" help:"Show how two words are related."`
	Build lexiconBuildCommand `cmd:"" help:"Make a lexicon from WordNet and your own triples."`
}

type meaningFlag struct {
	Meaning map[string]string `mapsep:"none" placeholder:"RELATION=MEANING" help:"Says that a relation of yours is synonym, hypernym, hyponym, antonym or derived; may be repeated."`
}

type lexiconQueryCommand struct {
	A         string `arg:"" help:"A lemma or a phrase."`
	B         string `arg:"" help:"Another. A row for hypernym says that B is a hypernym of A."`
	Class     string `enum:"any,noun,verb,adjective,adverb" default:"any" placeholder:"CLASS" help:"The class of both: any, noun, verb, adjective or adverb."`
	Knowledge string `default:"both" placeholder:"SOURCE" help:"none, search, embedding, both (the default), a lexicon, or a model."`
	meaningFlag
	formatFlag
}

func (c *lexiconQueryCommand) Run(out *console) error {
	a := entail.Word{Lemma: entail.LemmaOf(c.A)}
	for a.Class.String() != c.Class {
		a.Class++
	}
	b := entail.Word{Lemma: entail.LemmaOf(c.B), Class: a.Class}
	if a.Lemma == "" || b.Lemma == "" {
		return usage("a word is empty; give two, as in: lacuna lexicon query hike walk")
	}
	knowledge, err := entail.OpenKnowledge(c.Knowledge, c.Meaning)
	if err != nil {
		return err
	}
	var links entail.Links
	if knowledge != nil {
		links = knowledge.Relate(a, b)
	}
	var found []entail.Relation
	for r, link := range links {
		if link.Probability > 0 {
			found = append(found, entail.Relation(r))
		}
	}
	if len(found) == 0 {
		out.note("no relation is known between " + a.Lemma + " and " + b.Lemma + "; words are looked up as lemmas, such as dog for dogs")
	}
	slices.SortStableFunc(found, func(r, s entail.Relation) int { return cmp.Compare(links[s].Probability, links[r].Probability) })
	return writeRows(c.formatFlag, []string{"relation", "probability", "source"}, slices.Values(found), func(r entail.Relation) []any {
		return []any{r.String(), links[r].Probability, links[r].Source}
	})
}

type lexiconBuildCommand struct {
	Output string `short:"o" placeholder:"LEXICON" help:"Where to save the lexicon."`
	Facts  string `placeholder:"FILE" help:"Where to save the data set as facts. Without -o, nothing is trained."`

	WordNet   string   `group:"Data set" name:"wordnet" placeholder:"DIR" help:"WordNet's database files; by default WNSEARCHDIR, or /usr/share/wordnet."`
	Lemmas    string   `group:"Data set" placeholder:"FILE" help:"The lemmas that get vectors, one a line; by default those that WordNet's counts and glosses use."`
	VerbOcean string   `group:"Data set" name:"verbocean" placeholder:"FILE" help:"Add VerbOcean's similar and opposite verbs."`
	Triples   []string `group:"Data set" sep:"none" placeholder:"FILE" help:"Add your own facts about words; may be repeated."`
	AllSenses bool     `group:"Data set" help:"Learn the links of rare senses too, and loose synonyms, as the paper does."`
	meaningFlag

	Corpus   []string `group:"Training" sep:"none" placeholder:"FILE" help:"Plain text for the skip-gram loss, in place of WordNet's glosses; may be repeated."`
	SkipGram *float64 `group:"Training" placeholder:"X" help:"The weight of that loss (0.1); 0 for none."`
	Dim      *int     `group:"Training" placeholder:"N" help:"Complex numbers in a vector (200)."`
	Epochs   *int     `group:"Training" placeholder:"N" help:"Epochs to run (40)."`
	Seed     uint64   `group:"Training" placeholder:"N" help:"The seed of every random choice."`
	budgetFlag
	threadsFlag
	inputFlags
}

func (c *lexiconBuildCommand) Run(ctx context.Context, out *console) (err error) {
	opt := entail.LexiconOptions{
		Output: c.Output, Facts: c.Facts, WordNet: c.WordNet, Lemmas: c.Lemmas, VerbOcean: c.VerbOcean, Meanings: c.Meaning, AllSenses: c.AllSenses,
		Corpus: c.Corpus, SkipGram: c.SkipGram, Dim: positive("dim", c.Dim, &err), Epochs: positive("epochs", c.Epochs, &err),
		Seed: c.Seed, Threads: int(c.Threads), Observer: out.observer(c.Budget),
	}
	positive("budget", c.Budget, &err)
	inputs := slices.Concat(c.Triples, c.Corpus, []string{c.Lemmas, c.VerbOcean}, entail.WordNetFiles(c.WordNet))
	if err = cmp.Or(err, refuseToReplace(c.Output, inputs...), refuseToReplace(c.Facts, inputs...)); err != nil {
		return err
	}
	for _, path := range c.Triples {
		facts, err := c.read(path)
		if err != nil {
			return err
		}
		opt.Triples = append(opt.Triples, entail.Triples{Name: filepath.Base(path), Facts: facts})
	}
	opt.Budget = c.left()
	return entail.BuildLexicon(ctx, opt)
}
