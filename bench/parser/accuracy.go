package main

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/chart"
	"github.com/lacuna/lacuna/internal/ccg/gold"
	"github.com/lacuna/lacuna/internal/ccg/parser"
	"github.com/lacuna/lacuna/internal/ccg/tagger"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
)

func measureTreebanks(t *tally, p *parser.Parser, sentences []treebank.Sentence) {
	var search chart.Search
	for _, s := range sentences {
		e, starts := gold.Example(&search, s)
		if len(e.Words) == 0 {
			continue
		}
		source, parses := strings.ToUpper(s.Source), p.ParseTokens(e.Words, 5)
		tree := parses[0].Tree
		leaves := tree.Leaves()
		for i, token := range s.Tokens {
			measureToken(t, source, token, s.Categories[i], leaves[starts[i]:starts[i+1]])
		}
		for i, head := range gold.Heads(tree) {
			if e.Heads[i] != tagger.Unknown {
				t.percent(source+" links", head == e.Heads[i])
			}
		}
		if len(e.Words) > 1 && e.Heads[1] != tagger.Unknown {
			right := slices.IndexFunc(parses, func(p ccg.Parse) bool { return slices.Equal(gold.Heads(p.Tree), e.Heads) })
			t.percent(source+" sentences with all links right", right == 0)
			t.percent(source+" sentences with all links right in one of 5 parses", right >= 0)
		}
		if s.Source == "ewt" && len(s.Tokens) <= 25 {
			measureCoverage(t, "EWT sentences of up to 25 tokens", p, text(s.Tokens))
		}
	}
}

func text(tokens []ccg.Token) string {
	var words []string
	for _, token := range tokens {
		words = append(words, token.Word)
	}
	return strings.Join(words, " ")
}

// measureToken compares a treebank's token with the leaves that stand for it, of which a final stop has none.
func measureToken(t *tally, source string, token ccg.Token, category *ccg.Category, leaves []*ccg.Tree) {
	if category != nil {
		got := joined(leaves)
		right := got != nil && got.Equal(gold.Category(token.Word, category))
		t.percent(source+" supertags", right)
		if len(leaves) > 0 {
			t.percent(source+" supertags, without final stops", right)
		}
		if source == "PMB" {
			t.percent("PMB supertags, strict", got != nil && got.Equal(category))
		}
	}
	if source == "EWT" && len(leaves) == 1 && token.Tag != "" {
		t.percent("EWT parts of speech", leaves[0].Token.Tag == token.Tag)
		if strings.Contains("NVJR", token.Tag[:1]) && token.Lemma != "" {
			t.percent("EWT lemmas of nouns, verbs, adjectives and adverbs", leaves[0].Token.Lemma == token.Lemma)
		}
	}
}

// joined is the category that some leaves make together, or nil.
func joined(leaves []*ccg.Tree) *ccg.Category {
	switch len(leaves) {
	case 0:
		return ccg.MustCategory(".")
	case 1:
		return leaves[0].Category
	}
	first, rest := leaves[0].Category, joined(leaves[1:])
	if rest == nil {
		return nil
	}
	if rest.Atom == "N" && first.Slash == '/' && first.Argument.Atom == "NP" {
		rest = first.Argument
	}
	for _, rule := range []ccg.Rule{ccg.ForwardApply, ccg.BackwardApply, ccg.ForwardCompose} {
		if c := ccg.Combine(rule, first, rest); c != nil {
			return c
		}
	}
	return nil
}

func measureCoverage(t *tally, name string, p *parser.Parser, sentence string) {
	parses, err := p.Parse(sentence, 1)
	t.percent(name+": accepted", err == nil)
	t.percent(name+": one derivation, no fragments", err == nil && parses[0].Tree.Rule != ccg.Fragments)
	t.percent(name+": S at the root", err == nil && parses[0].Tree.Rule != ccg.Fragments && parses[0].Tree.Category.Atom == "S")
}
