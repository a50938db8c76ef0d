package gold

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/chart"
	"github.com/lacuna/lacuna/internal/ccg/tagger"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/testenv"
	"github.com/lacuna/lacuna/internal/wordnet"
)

func TestCategory(t *testing.T) {
	for _, c := range [][3]string{
		{"on", `((S[dcl]\NP)\(S[dcl]\NP))/NP`, `((S\NP)\(S\NP))/NP`},
		{"very", `(S[adj]\NP)/(S[adj]\NP)`, `(S[adj]\NP)/(S[adj]\NP)`},
		{"help", `(S[b]\NP)/(S[b]\NP)`, `(S[b]\NP)/(S[b]\NP)`},
		{"said", `(S[dcl]\S[dcl])\NP`, `(S[dcl]\S[dcl])\NP`},
		{"May", `N/N[num]`, `N/N`},
		{".", `S[dcl]\S[dcl]`, `.`},
		{`"`, `NP/NP`, `LRB`},
		{":", `(NP\NP)/NP`, `(NP\NP)/NP`},
	} {
		if got := Category(c[0], ccg.MustCategory(c[1])).String(); got != c[2] {
			t.Errorf("%s as %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestExampleIsInTheParsersOwnTerms(t *testing.T) {
	leaf := func(word, category string) *ccg.Tree {
		return &ccg.Tree{Category: ccg.MustCategory(category), Token: ccg.Token{Word: word}}
	}
	node := func(rule ccg.Rule, left, right *ccg.Tree) *ccg.Tree {
		return &ccg.Tree{Rule: rule, Left: left, Right: right}
	}
	// The adverb is attached above the auxiliary, where the parser never puts one.
	verbs := node(ccg.ForwardApply, leaf("'ll", `(S[dcl]\NP)/(S[b]\NP)`), leaf("sing", `S[b]\NP`))
	subject := node(ccg.BackwardApply, leaf("Ann Lee", "N"), node(ccg.Conjoin, leaf(",", ","), leaf("Bob", "N")))
	clause := node(ccg.BackwardApply, subject, node(ccg.BackwardApply, verbs, leaf("soon", `(S\NP)\(S\NP)`)))
	s := treebank.Sentence{Tree: node(ccg.RightPunctuation, clause, leaf(".", "."))}
	for _, l := range s.Tree.Leaves() {
		s.Tokens, s.Categories = append(s.Tokens, l.Token), append(s.Categories, l.Category)
	}
	e, starts := Example(new(chart.Search), s)
	const want = `[Ann Lee , Bob will sing soon] [N/N N conj N] [-1 0 0 2 0 4 5] [0 2 3 4 5 6 7 7]`
	if got := fmt.Sprint(e.Words, e.Categories[:4], e.Heads, starts); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVariedSentencesKeepTheirDerivations(t *testing.T) {
	net, err := wordnet.Read(wordnet.Folder())
	testenv.Need(t, err, "install wordnet-base")
	dictionary := words.NewDictionary(net)
	varier := NewVarier(net, dictionary, 1)
	var search chart.Search
	var replaced, compounds int
	for _, s := range treebank.Own(1, 200) {
		varied := varier.Vary(s)
		for i, token := range varied.Tokens {
			if token.Word != s.Tokens[i].Word {
				replaced++
				compounds += strings.Count(token.Word, " ")
			}
		}
		if e, _ := Example(&search, varied); slices.Contains(e.Heads[1:], tagger.Unknown) || slices.Contains(e.Categories, nil) {
			t.Errorf("%v has the categories %v and the links %v", e.Words, e.Categories, e.Heads)
		}
	}
	if replaced < 100 || compounds < 20 {
		t.Errorf("%d words replaced, with %d compounds", replaced, compounds)
	}
}
