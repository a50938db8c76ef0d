package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format/xmltree"
	"github.com/lacuna/lacuna/internal/facts"
)

func readJigg(text string) ([]Document, *facts.Error) {
	known := categories{}
	var documents []Document
	err := xmltree.Walk(text, func(e *xmltree.Element) *facts.Error {
		if e.Name == "document" || e.Name == "sentence" && documents == nil {
			documents = append(documents, Document{ID: e.Attr("pair_id"), Label: e.Attr("rte_label"), Line: e.Line})
		}
		if e.Name != "sentence" {
			return nil
		}
		sentence, err := known.jiggSentence(e)
		last := &documents[len(documents)-1]
		last.Sentences = append(last.Sentences, sentence)
		return err
	}, "sentence")
	if err == nil && documents == nil {
		err = &facts.Error{Problem: "the XML has no <document> and no <sentence>", Advice: "give Jigg XML, as ccg2lambda writes it"}
	}
	return documents, err
}

func (known categories) jiggSentence(e *xmltree.Element) (Sentence, *facts.Error) {
	s := Sentence{ID: unescape(e.Attr("id"))}
	j := jiggTree{categories: known, tokens: map[string]ccg.Token{}}
	for list := range e.All("tokens") {
		for t := range list.All("token") {
			token := ccg.Token{Word: cmp.Or(t.Attr("surf"), t.Attr("form")), Lemma: cmp.Or(t.Attr("base"), t.Attr("lemma")), Tag: t.Attr("pos")}
			j.tokens[t.Attr("id")] = token
			s.Words = append(s.Words, readWord(token.Word))
		}
	}
	parseOf := map[string]int{}
	for derivation := range e.All("ccg") {
		if len(derivation.Children) == 0 {
			continue
		}
		j.spans = map[string]*xmltree.Element{}
		for span := range derivation.All("span") {
			j.spans[span.Attr("id")] = span
		}
		tree, err := j.tree(derivation.Attr("root"), derivation.Line, 1)
		if err != nil {
			return s, err
		}
		if parse, ok := newParse(tree, derivation.Attr("score")); ok {
			parseOf[derivation.Attr("id")] = len(s.Parses)
			s.Parses = append(s.Parses, parse)
		}
	}
	if len(s.Parses) > 0 {
		s.Words = wordsOf(s.Parses[0].Tree)
	}
	s.Formulas = jiggFormulas(e, parseOf, len(s.Parses))
	return s, nil
}

// jiggFormulas gives each formula to the parse that it names. Older files name none, and keep the parses' order.
func jiggFormulas(sentence *xmltree.Element, parseOf map[string]int, parses int) []string {
	all := slices.Collect(sentence.All("semantics"))
	if all == nil {
		return nil
	}
	formulas := make([]string, max(parses, len(all)))
	for i, semantics := range all {
		if named, ok := parseOf[semantics.Attr("ccg_id")]; ok && semantics.Attr("ccg_id") != "" {
			i = named
		}
		spans := slices.Collect(semantics.All("span"))
		if len(spans) > 0 && semantics.Attr("status") != "failed" {
			root := slices.IndexFunc(spans, func(span *xmltree.Element) bool { return span.Attr("id") == semantics.Attr("root") })
			formulas[i] = strings.TrimSpace(spans[max(root, 0)].Attr("sem"))
		}
	}
	return formulas
}

// jiggTree is a derivation whose spans name their children.
type jiggTree struct {
	categories
	tokens map[string]ccg.Token
	spans  map[string]*xmltree.Element
}

// tree makes the tree under a span that is named on a line.
func (j jiggTree) tree(id string, line, depth int) (*ccg.Tree, *facts.Error) {
	span := j.spans[id]
	switch {
	case span == nil:
		return nil, malformed(line, "the span %.40q is missing, or is used twice", id)
	case depth > deepestTree:
		return nil, tooDeep(line)
	}
	delete(j.spans, id) // shared spans could make a cycle, or a tree of any size
	if terminal := span.Attr("terminal"); terminal != "" {
		token, ok := j.tokens[terminal]
		if !ok {
			return nil, malformed(span.Line, "the token %.40q is missing", terminal)
		}
		return j.leaf(span.Attr("category"), token, span.Line)
	}
	var below []*ccg.Tree
	for id := range strings.FieldsSeq(span.Attr("child")) {
		child, err := j.tree(id, span.Line, depth+1)
		if err != nil {
			return nil, err
		}
		below = append(below, child)
	}
	return j.node(span.Attr("category"), below, span.Line)
}
