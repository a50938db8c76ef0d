// Package parser turns English sentences into CCG derivations. docs/parser.md describes it.
package parser

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/chart"
	"github.com/lacuna/lacuna/internal/ccg/tagger"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/store"
)

//go:embed english.lacuna
var english string

var embedded struct {
	once   sync.Once
	parser *Parser
	err    error
}

// Default is the parser whose model is in the binary. The first call opens it.
func Default() (*Parser, error) {
	embedded.once.Do(func() {
		var file *store.File
		if file, embedded.err = store.OpenEmbedded("the parser's model", english); embedded.err == nil {
			embedded.parser, embedded.err = Load(file)
		}
	})
	return embedded.parser, embedded.err
}

// Parser is safe for concurrent use.
type Parser struct {
	tagger     *tagger.Tagger
	categories []*ccg.Category
	scratch    sync.Pool
}

type scratch struct {
	scores tagger.Scores
	search chart.Search
	words  []chart.Word
}

// Load makes a parser from a model file, which must stay open.
func Load(file *store.File) (*Parser, error) {
	model, err := tagger.Load(file)
	if err != nil {
		return nil, err
	}
	p := &Parser{tagger: tagger.New(model), scratch: sync.Pool{New: func() any { return new(scratch) }}}
	for _, text := range model.Categories {
		c, err := ccg.ParseCategory(text)
		if err != nil {
			return nil, err
		}
		p.categories = append(p.categories, c)
	}
	return p, nil
}

// MostParses is the most derivations that a sentence gets, however many are asked for.
const MostParses = 100

// variants is how many derivations are searched for each one wanted, since some will read the same.
const variants = 3

// Parse gives at least one derivation of a sentence and at most n that differ in meaning, the best first. Their
// leaves are the tokens of words.Split. The error is or wraps ErrEmpty, ErrTooLong or ErrNotEnglish.
func (p *Parser) Parse(sentence string, n int) ([]ccg.Parse, error) {
	tokens, err := p.accept(sentence)
	if err != nil {
		return nil, err
	}
	return p.ParseTokens(tokens, n), nil
}

// ParseTokens is Parse without its checks, for one or more tokens from words.Normalize.
func (p *Parser) ParseTokens(tokens []string, n int) []ccg.Parse {
	s := p.scratch.Get().(*scratch)
	defer p.scratch.Put(s)
	p.tagger.Score(&s.scores, tokens)
	s.words = slices.Grow(s.words[:0], len(tokens))[:len(tokens)]
	var highest float32 // the score of a derivation that costs nothing
	for i := range s.words {
		highest += p.choose(&s.words[i], s.scores.Categories.Row(i), s.scores.Links.Row(i)[:i])
	}
	n = min(max(n, 1), MostParses)
	var parses []ccg.Parse
	var readings []string
	found := s.search.Parse(s.words, 1+variants*(n-1))
	for _, parse := range found {
		if len(parses) == n || parse.Score < found[0].Score-chart.Widest {
			break
		}
		p.label(parse.Tree, tokens, &s.scores)
		if r := string(appendReading(nil, parse.Tree)); !slices.Contains(readings, r) {
			parses, readings = append(parses, ccg.Parse{Tree: parse.Tree, Score: parse.Score + highest}), append(readings, r)
		}
	}
	return parses
}

// label gives the leaves their tokens.
func (p *Parser) label(tree *ccg.Tree, tokens []string, scores *tagger.Scores) {
	for i, leaf := range tree.Leaves() {
		category, _ := slices.BinarySearch(p.tagger.Categories, leaf.Category.String())
		leaf.Token = ccg.Token{Word: tokens[i], Tag: p.tagger.Tag(scores, i, category)}
		leaf.Token.Lemma = p.lemma(leaf)
		if leaf.Category.Atom == "conj" && strings.Trim(tokens[i], ",;:-") == "" {
			leaf.Category = &ccg.Category{Atom: ","}
		}
	}
}

// appendReading writes what tells two derivations apart in meaning: brackets, coordination, parts of speech and the
// forms of verbs. It leaves out, for one, whether a prepositional phrase is an argument or a modifier of its head.
func appendReading(text []byte, t *ccg.Tree) []byte {
	switch {
	case t.Rule == ccg.Leaf && strings.HasPrefix(t.Token.Tag, "V"):
		return append(append(append(text, t.Token.Tag...), t.Category.Target().Feature...), ' ')
	case t.Rule == ccg.Leaf:
		return append(append(text, t.Token.Tag...), ' ')
	case t.Right == nil:
		return appendReading(text, t.Left)
	case t.Rule == ccg.Conjoin:
		text = append(text, '&')
	}
	return appendReading(appendReading(append(text, '('), t.Left), t.Right)
}

// choose turns a word's log probabilities into costs above the best, and gives the sum of the best.
func (p *Parser) choose(w *chart.Word, categories, links []float32) (highest float32) {
	highest = kernel.Max(categories)
	w.Choices, w.Links = w.Choices[:0], links
	for i, score := range categories {
		if cost := highest - score; cost <= chart.Widest {
			w.Choices = append(w.Choices, chart.Choice{Category: p.categories[i], Cost: cost})
		}
	}
	slices.SortStableFunc(w.Choices, func(a, b chart.Choice) int { return cmp.Compare(a.Cost, b.Cost) })
	if len(links) == 0 {
		return highest
	}
	best := kernel.Max(links)
	kernel.Scale(links, -1)
	kernel.Shift(links, best)
	return highest + best
}

// lemma tells "has" from "is" in 's by the participle that it takes.
func (p *Parser) lemma(leaf *ccg.Tree) string {
	lemma := p.tagger.Dictionary.Lemma(leaf.Token.Word, leaf.Token.Tag)
	for c := leaf.Category; leaf.Token.Word == "'s" && lemma == "be" && c.Slash != 0; c = c.Result {
		if c.Argument.Target().Feature == "pt" {
			return "have"
		}
	}
	return lemma
}
