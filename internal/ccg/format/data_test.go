package format

import (
	"archive/tar"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/testenv"
)

// publicFiles gives the text of each file that matches, and of each file in an archive, by name.
func publicFiles(t testing.TB, patterns ...string) map[string]string {
	texts := map[string]string{}
	add := func(name string, r io.Reader) {
		source, err := facts.NewSource(r)
		if err == nil {
			texts[name], err = source.Rest(largestFile)
		}
		if err != nil {
			t.Fatal(name, err)
		}
	}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "ccg"), pattern))
		if paths == nil {
			testenv.Data(t, "ccg", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(path, ".tar.gz") {
				add(path, strings.NewReader(string(data)))
				continue
			}
			unpacked, err := gzip.NewReader(strings.NewReader(string(data)))
			if err != nil {
				t.Fatal(err)
			}
			archive := tar.NewReader(unpacked)
			for header, err := archive.Next(); err == nil; header, err = archive.Next() {
				if header.Typeflag == tar.TypeReg {
					add(header.Name, archive)
				}
			}
		}
	}
	return texts
}

// namedRules has the rules that a name in some file can stand for.
var namedRules = map[string][]ccg.Rule{
	"fa": {ccg.ForwardApply}, "ba": {ccg.BackwardApply}, "fc": {ccg.ForwardCompose}, "bc": {ccg.BackwardCompose}, "gbc": {ccg.BackwardCompose},
	"fxc": {ccg.ForwardCrossCompose}, "bx": {ccg.BackwardCrossCompose}, "bxc": {ccg.BackwardCrossCompose}, "gbxc": {ccg.BackwardCrossCompose},
	"conj": {ccg.Conjoin}, "lp": {ccg.LeftPunctuation}, "ltc": {ccg.LeftPunctuation}, "rp": {ccg.RightPunctuation}, "rtc": {ccg.RightPunctuation},
	"tr": {ccg.Raise}, "lx": {ccg.Change, ccg.Raise}, "lex": {ccg.Change, ccg.Raise},
}

func TestInferredRulesAgreeWithThoseThatFilesName(t *testing.T) {
	ruleNames := regexp.MustCompile(`(?m)^ +([a-z]{2,4})\(|<rule type="(\w+)"| rule="(\w+)"|<T \S+ ([a-z]+) `)
	nodes, differing := 0, 0
	for name, text := range publicFiles(t, "format-samples/*/*", "*/*.ccg", "*/*.ccg.gz", "fracas-ccg2lambda/parses.tar.gz") {
		var names []string
		for _, match := range ruleNames.FindAllStringSubmatch(text, -1) {
			if rule := strings.Join(match[1:], ""); rule != "ccg" {
				names = append(names, rule)
			}
		}
		named := names != nil
		var check func(tree *ccg.Tree)
		check = func(tree *ccg.Tree) {
			if tree.Rule == ccg.Fragments {
				t.Errorf("%s: no rule makes %.200s", name, show(tree))
			}
			// A change of category that a binary rule hides has no name in the file.
			hidden := named && tree.Rule == ccg.Change && (len(names) == 0 || !slices.Contains([]string{"lx", "lex", "tr"}, names[0]))
			if named && tree.Rule != ccg.Leaf && !hidden {
				// C&C also says "conj" for the comma of ", and", which joins nothing more.
				spare := names[0] == "conj" && tree.Rule == ccg.LeftPunctuation && tree.Right.Category.Matches(tree.Category)
				if nodes++; !spare && !slices.Contains(namedRules[names[0]], tree.Rule) {
					differing++
					t.Logf("%s: %s is read as %.60s", filepath.Base(name), names[0], show(tree))
				}
				names = names[1:]
			}
			for _, child := range children(tree) {
				check(child)
			}
		}
		for _, s := range mustRead(t, text) {
			for _, parse := range s.Parses {
				check(parse.Tree)
			}
		}
		if len(names) > 0 {
			t.Errorf("%s: %d nodes were not read", name, len(names))
		}
	}
	// One parser says "tr" for a topic, S/(S/NP), which is no raised category.
	if t.Logf("%d of %d nodes differ", differing, nodes); differing > 1 || nodes < 140_000 {
		t.Fail()
	}
}

func TestJiggAndCandCAgreeOnFraCaS(t *testing.T) {
	files, sentences := publicFiles(t, "fracas-ccg2lambda/parses.tar.gz"), 0
	for name, text := range files {
		if twin := strings.Replace(name, "jigg/", "candc/", 1); twin != name {
			got := mustRead(t, text)
			if sentences += len(got); !reflect.DeepEqual(got, mustRead(t, files[twin])) {
				t.Errorf("%s differs from %s", name, twin)
			}
		}
	}
	if sentences != 861 {
		t.Errorf("%d sentences", sentences)
	}
}

func TestPublicParsesReadBack(t *testing.T) {
	for _, text := range publicFiles(t, "format-samples/*/*", "ccgweb-gold/*.ccg", "pmb-5*/*.ccg.gz", "rte-news-auto/rte1-dev.ccg.gz") {
		checkRoundTrip(t, mustRead(t, text))
	}
}

func TestReadPrologKeepsEveryTree(t *testing.T) {
	for name, text := range publicFiles(t, "pmb-5*/standard.ccg.gz") {
		trees, err := ReadProlog(strings.NewReader(text), name)
		leaves := 0
		for _, tree := range trees {
			leaves += len(tree.Leaves())
		}
		if err != nil || len(trees) != 915 || leaves != 5548 {
			t.Errorf("%d trees, %d leaves, %v", len(trees), leaves, err)
		}
	}
}
