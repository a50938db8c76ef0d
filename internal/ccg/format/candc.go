package format

import (
	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format/xmltree"
	"github.com/lacuna/lacuna/internal/facts"
)

// readCandC reads C&C's XML. depccg writes it too, with the number of the sentence on each of its parses.
func readCandC(text string) ([]Sentence, *facts.Error) {
	known := categories{}
	var sentences []Sentence
	err := xmltree.Walk(text, func(e *xmltree.Element) *facts.Error {
		if e.Name != "ccg" {
			return nil
		}
		trees, err := known.candcTrees(e, 1)
		switch {
		case err != nil:
			return err
		case len(trees) == 1:
			sentences = addParse(sentences, e.Attr("sentence"), trees[0], "")
			return nil
		}
		failed := Sentence{ID: e.Attr("sentence")} // no tree, or words that nothing joins
		for _, tree := range trees {
			readTokens(tree)
			failed.Words = append(failed.Words, wordsOf(tree)...)
		}
		sentences = append(sentences, failed)
		return nil
	}, "ccg")
	return sentences, err
}

// candcTrees makes the trees that an element holds.
func (known categories) candcTrees(parent *xmltree.Element, depth int) (trees []*ccg.Tree, err *facts.Error) {
	for _, e := range parent.Children {
		var tree *ccg.Tree
		switch {
		case depth > deepestTree:
			err = tooDeep(e.Line)
		case e.Name == "lf":
			tree, err = known.leaf(e.Attr("cat"), ccg.Token{Word: e.Attr("word"), Lemma: e.Attr("lemma"), Tag: e.Attr("pos")}, e.Line)
		case e.Name == "rule":
			var below []*ccg.Tree
			if below, err = known.candcTrees(e, depth+1); err == nil {
				tree, err = known.node(e.Attr("cat"), below, e.Line)
			}
		default:
			err = malformed(e.Line, "expected <rule> or <lf>, found <%.30s>", e.Name)
		}
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	return trees, nil
}
