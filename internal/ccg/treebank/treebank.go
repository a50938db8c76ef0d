// Package treebank gathers the sentences that the CCG parser is trained and measured on.
package treebank

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/format"
	"github.com/lacuna/lacuna/internal/ccg/treebank/own"
	"github.com/lacuna/lacuna/internal/ccg/treebank/ud"
)

// Sentence is a sentence with as much of its analysis as is known.
type Sentence struct {
	Tokens     []ccg.Token     // Tag and Lemma are empty where unknown
	Categories []*ccg.Category // nil where unknown
	Tree       *ccg.Tree       // nil where unknown
	Source     string          // "pmb", "ccgweb", "ewt" or "own"
}

// Split is a part of the data.
type Split int

// The splits.
const (
	Train Split = iota
	Dev
	Test
)

func (s Split) String() string { return [...]string{"train", "dev", "test"}[s] }

// Load reads a split of the Parallel Meaning Bank, CCGweb and the English Web Treebank from the folder of data sets.
// A sentence of Test is in no other split, one of Dev is not in Train, and neither has a sentence twice.
func Load(dataFolder string, split Split) ([]Sentence, error) {
	folder := filepath.Join(dataFolder, "ccg")
	pmb, err := readPMB(folder)
	if err != nil {
		return nil, err
	}
	isArgument := argumentHabits(pmb[Train])
	heldOut := map[string]bool{}
	for part := Test; ; part-- {
		web, err := readCCGweb(folder, part)
		if err != nil {
			return nil, err
		}
		ewt, err := readEWT(folder, part, isArgument)
		if err != nil {
			return nil, err
		}
		sentences := slices.DeleteFunc(slices.Concat(pmb[part], web, ewt), func(s Sentence) bool {
			key := s.key()
			seen := heldOut[key]
			if part != Train {
				heldOut[key] = true
			}
			return seen
		})
		if part == split {
			return sentences, nil
		}
	}
}

// key is the letters and digits of the sentence, in lower case.
func (s Sentence) key() string {
	var key strings.Builder
	for _, token := range s.Tokens {
		for _, r := range token.Word {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				key.WriteRune(unicode.ToLower(r))
			}
		}
	}
	return key.String()
}

func fromTree(tree *ccg.Tree, source string) Sentence {
	s := Sentence{Tree: tree, Source: source}
	for _, leaf := range tree.Leaves() {
		s.Tokens, s.Categories = append(s.Tokens, leaf.Token), append(s.Categories, leaf.Category)
	}
	return s
}

func readCCGweb(folder string, split Split) ([]Sentence, error) {
	if split == Train {
		return nil, nil
	}
	return readTrees(filepath.Join(folder, "ccgweb-gold", split.String()+".ccg"), "ccgweb")
}

func readTrees(path, source string) ([]Sentence, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseTrees(text, path, source)
}

// parseTrees drops the lemmas: these treebanks have symbols in their place, such as "female" for "her".
func parseTrees(text, name, source string) ([]Sentence, error) {
	trees, err := format.ReadProlog(strings.NewReader(text), name)
	var sentences []Sentence
	for _, tree := range trees {
		for _, leaf := range tree.Leaves() {
			leaf.Token.Lemma = ""
		}
		sentences = append(sentences, fromTree(tree, source))
	}
	return sentences, err
}

func readEWT(folder string, split Split, isArgument ud.IsArgument) ([]Sentence, error) {
	path := filepath.Join(folder, "ud-english-ewt", "en_ewt-ud-"+split.String()+".conllu.gz")
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	dependencies, err := ud.Read(text, path)
	sentences := make([]Sentence, len(dependencies))
	for i, d := range dependencies {
		s := &sentences[i]
		s.Source = "ewt"
		s.Tokens, s.Categories, s.Tree = d.Convert(isArgument)
	}
	return sentences, err
}

func readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%w; docs/treebank.md says where the treebanks go", err)
	}
	if strings.HasSuffix(path, ".gz") {
		var plain io.Reader
		if plain, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(plain)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
	}
	return string(data), nil
}

// Own makes model-labelled sentences of the kinds that the treebanks lack: descriptions of scenes and textbook statements.
func Own(seed uint64, count int) []Sentence {
	generator := own.New(seed)
	sentences := make([]Sentence, count)
	for i := range sentences {
		sentences[i] = fromTree(generator.Sentence(), "own")
	}
	return sentences
}
