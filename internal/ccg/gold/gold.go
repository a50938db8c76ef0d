// Package gold turns the sentences of treebanks into what the parser should say of them: its own tokens, its own
// categories, and the links of a derivation that its own grammar allows.
package gold

import (
	"math"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/chart"
	"github.com/lacuna/lacuna/internal/ccg/tagger"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/ccg/words"
)

// Example splits the tokens that have several words, and finds the links if the sentence has a tree. It may have no
// words. Starts has the first word of each token and then the number of words; a final stop has none.
func Example(search *chart.Search, s treebank.Sentence) (e tagger.Example, starts []int) {
	var categories []*ccg.Category // with the unsure ones
	conjunctions := appendConjunctions(nil, s.Tree, false)
	for i, token := range s.Tokens {
		category := Category(token.Word, s.Categories[i])
		if category != nil && category.Atom == "," && (s.Categories[i].Atom == "conj" || s.Tree != nil && conjunctions[i]) {
			category = &ccg.Category{Atom: "conj"} // so that the tagger learns to tell a list from an apposition
		}
		if i > 0 && category != nil && strings.EqualFold(s.Tokens[i-1].Word, "there") {
			category = existential(category)
		}
		parts := strings.Split(token.Word, " ")
		own, sure := partCategories(parts, category)
		starts, categories = append(starts, len(e.Words)), append(categories, own...)
		if !sure {
			own = make([]*ccg.Category, len(parts))
		}
		tags := make([]string, len(parts))
		if len(parts) == 1 || sure && strings.HasPrefix(token.Tag, "NN") {
			tags[len(parts)-1] = token.Tag
		}
		e.Words, e.Categories, e.Tags = append(e.Words, parts...), append(e.Categories, own...), append(e.Tags, tags...)
	}
	starts = append(starts, len(e.Words))
	e.Words = words.Normalize(e.Words)
	n := len(e.Words)
	e.Categories, e.Tags, e.Heads = e.Categories[:n], e.Tags[:n], slices.Repeat([]int{tagger.Unknown}, n)
	if s.Tree != nil && n > 0 && !slices.Contains(categories, nil) {
		heads := make([]int, len(categories))
		for i := range heads {
			heads[i] = i - 1
		}
		wordHeads(s.Tree, categories, starts, heads)
		if tree := nearest(search, categories[:n], heads); tree != nil {
			e.Heads = Heads(tree)
		}
	}
	for i := range starts {
		starts[i] = min(starts[i], n)
	}
	return e, starts
}

// appendConjunctions says of each leaf whether the tree uses it as one.
func appendConjunctions(leaves []bool, t *ccg.Tree, conjunction bool) []bool {
	switch {
	case t == nil:
		return leaves
	case t.Rule == ccg.Leaf:
		return append(leaves, conjunction)
	}
	return appendConjunctions(appendConjunctions(leaves, t.Left, t.Rule == ccg.Conjoin), t.Right, false)
}

// wordHeads sets the links between a tree's words, passing over punctuation, which treebanks attach as they please.
// It gives the tree's first word that is not a mark, and its number of tokens.
func wordHeads(t *ccg.Tree, categories []*ccg.Category, starts, heads []int) (first, tokens int) {
	if t.Rule == ccg.Leaf {
		if categories[starts[0]].IsPunctuation() {
			return tagger.Unknown, 1
		}
		return starts[0], 1
	}
	first, tokens = wordHeads(t.Left, categories, starts, heads)
	if t.Right == nil {
		return first, tokens
	}
	right, more := wordHeads(t.Right, categories, starts[tokens:], heads)
	if first == tagger.Unknown {
		first = right
	} else if right != tagger.Unknown {
		heads[right] = first
	}
	return first, tokens + more
}

// nearest finds the derivation of some categories whose links are most like the given ones, or nil.
func nearest(search *chart.Search, categories []*ccg.Category, heads []int) *ccg.Tree {
	n := len(categories)
	firstWord := make([]int, n) // at or after each place
	for i := n - 1; i >= 0; i-- {
		if firstWord[i] = i; categories[i].IsPunctuation() && i+1 < n {
			firstWord[i] = firstWord[i+1]
		}
	}
	sentence := make([]chart.Word, n)
	for i, c := range categories {
		links := make([]float32, i)
		for head := range links {
			miss := firstWord[head] - heads[firstWord[i]]
			if miss != 0 && firstWord[head] != firstWord[i] && (!c.IsPunctuation() || head != i-1) {
				links[head] = 3 + float32(math.Log(math.Abs(float64(miss))))/2
			}
		}
		sentence[i] = chart.Word{Choices: []chart.Choice{{Category: c}}, Links: links}
	}
	if tree := search.Parse(sentence, 1)[0].Tree; tree.Rule != ccg.Fragments {
		return tree
	}
	return nil
}

// Heads lists the link of each leaf of a tree.
func Heads(tree *ccg.Tree) []int {
	var heads []int
	var walk func(t *ccg.Tree, head int)
	walk = func(t *ccg.Tree, head int) {
		first := len(heads)
		if t.Rule == ccg.Leaf {
			heads = append(heads, head)
			return
		}
		if walk(t.Left, head); t.Right != nil {
			walk(t.Right, first)
		}
	}
	walk(tree, tagger.Unknown)
	return heads
}
