package treebank

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/testenv"
)

func checkSentence(t *testing.T, s Sentence) {
	t.Helper()
	if len(s.Tokens) == 0 || len(s.Tokens) != len(s.Categories) {
		t.Fatalf("%d tokens have %d categories", len(s.Tokens), len(s.Categories))
	}
	if s.Tree != nil {
		if leaves := fromTree(s.Tree, s.Source); !slices.Equal(leaves.Tokens, s.Tokens) || !sameLeaves(leaves, s) {
			t.Fatalf("the tree of %s has the leaves %s", s, leaves)
		}
	}
	if s.Source != "ewt" && s.Source != "own" {
		return
	}
	if err := check(s.Tree); err != nil {
		t.Fatal(err)
	}
	for _, token := range s.Tokens {
		if token.Tag == "" || token.Lemma == "" || token.Lemma != strings.ToLower(token.Lemma) {
			t.Fatalf("%+v in %s", token, s)
		}
	}
}

func TestLoad(t *testing.T) {
	folder := filepath.Dir(testenv.Data(t, "ccg"))
	heldOut := map[string]bool{}
	for _, split := range []Split{Test, Dev, Train} {
		sentences, err := Load(folder, split)
		if err != nil {
			t.Fatal(err)
		}
		all, trees, tokens, known := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
		for _, s := range sentences {
			checkSentence(t, s)
			if heldOut[s.key()] {
				t.Fatalf("%s has a held-out sentence again: %s", split, s)
			}
			heldOut[s.key()] = split != Train
			all[s.Source]++
			if s.Tree != nil {
				trees[s.Source]++
			}
			tokens[s.Source] += len(s.Tokens)
			known[s.Source] += len(slices.DeleteFunc(s.Categories, func(c *ccg.Category) bool { return c == nil }))
		}
		for _, source := range slices.Sorted(maps.Keys(all)) {
			t.Logf("%s %s: %d sentences, %d trees, %d tokens, %d categories", split, source, all[source], trees[source], tokens[source], known[source])
		}
		if trees["ewt"] < all["ewt"]*9/10 || trees["pmb"] < all["pmb"]/2 || all["ewt"] == 0 || all["pmb"] == 0 {
			t.Errorf("%s has too few trees: %v of %v", split, trees, all)
		}
	}
}

func TestLoadSaysWhatIsMissing(t *testing.T) {
	if _, err := Load(t.TempDir(), Train); err == nil || !strings.Contains(err.Error(), "train.tsv.gz") {
		t.Errorf("got %v", err)
	}
}

func TestPiecesRegainTheirConjunction(t *testing.T) {
	var rows [][]string
	for _, r := range [][3]string{{"Ann~Lee", "n", "ba(np, lx(np, n, * )"}, {"and", "conj", "* "}, {"y'all", "np", "* )))"}} {
		rows = append(rows, []string{"", r[0], "", "", "", r[1], r[2]})
	}
	sentences, err := parseTrees(joinPieces(rows), "test", "pmb")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := show(sentences[0].Tree), "{<NP Ann Lee|N> {and|conj y'all|NP}}"; got != want || check(sentences[0].Tree) != nil {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMergeKeepsATreeOnlyWhereItStillFits(t *testing.T) {
	version := func(word, category string, withTree bool) Sentence {
		s := fromTree(&ccg.Tree{Category: ccg.MustCategory(category), Token: ccg.Token{Word: word}}, "pmb")
		if !withTree {
			s.Tree = nil
		}
		return s
	}
	merged := merge([]Sentence{version("Owls", "N", true), version("Hoot", "N", true), version("Owls", "N", false), version("hoot!", "NP", false)})
	if len(merged) != 2 || merged[0].Tree == nil || merged[1].Tree != nil || merged[1].String() != "hoot!|NP" {
		t.Errorf("got %v", merged)
	}
}

func TestOwnSentencesHaveSoundTrees(t *testing.T) {
	distinct := map[string]bool{}
	const count = 10000
	for _, s := range Own(1, count) {
		if checkSentence(t, s); s.Tree == nil || s.Tree.Category.Slash != 0 {
			t.Fatalf("%s is not complete", s)
		}
		distinct[s.key()] = true
	}
	if len(distinct) < count*99/100 {
		t.Errorf("only %d of %d sentences differ", len(distinct), count)
	}
}

func TestOwnFollowsItsSeed(t *testing.T) {
	if !reflect.DeepEqual(Own(7, 50), Own(7, 50)) || reflect.DeepEqual(Own(7, 50), Own(8, 50)) {
		t.Error("the sentences do not depend on the seed alone")
	}
}
