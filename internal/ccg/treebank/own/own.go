// Package own draws derivations from a weighted grammar of scene descriptions and textbook statements.
// The top of sentences.txt explains its notation.
package own

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/derive"
)

//go:embed *.txt
var files embed.FS

const mostTokens = 32

type alternative struct {
	weight int
	items  []string
}

// Generator makes sentences. The grammar is part of the program, so a mistake in it is a panic, which the tests find.
type Generator struct {
	rules  map[string][]alternative
	words  vocabulary
	random *rand.Rand
}

// New reads the grammar.
func New(seed uint64) *Generator {
	g := &Generator{rules: map[string][]alternative{}, words: readVocabulary(), random: rand.New(rand.NewPCG(seed, 0))}
	var abbreviations []string
	for _, entry := range readEntries("sentences.txt", "phrases.txt", "scenes.txt", "statements.txt") {
		if entry.name[0] == '%' {
			abbreviations = append(abbreviations, entry.name, strings.TrimSpace(entry.text))
			continue
		}
		for text := range strings.SplitSeq(strings.NewReplacer(abbreviations...).Replace(entry.text), ";") {
			items := strings.Fields(text)
			weight, err := strconv.Atoi(items[0])
			if err != nil {
				panic(fmt.Sprintf("%s: %q has no weight", entry.name, text))
			}
			g.rules[entry.name] = append(g.rules[entry.name], alternative{weight, items[1:]})
		}
	}
	return g
}

type entry struct{ name, text string }

// readEntries reads lines "name: text", where the text may go on in indented lines.
func readEntries(names ...string) (entries []entry) {
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		for line := range strings.Lines(string(data)) {
			switch {
			case line[0] == '#' || strings.TrimSpace(line) == "":
			case line[0] == ' ':
				entries[len(entries)-1].text += line
			default:
				name, text, _ := strings.Cut(line, ":")
				entries = append(entries, entry{name, text})
			}
		}
	}
	return entries
}

// Sentence draws the next derivation.
func (g *Generator) Sentence() *ccg.Tree {
	for {
		tree := g.expand("sentence", nil)
		if leaves := tree.Leaves(); len(leaves) <= mostTokens {
			return spell(tree, leaves)
		}
	}
}

// spell chooses "a" or "an", and starts the sentence with a capital.
func spell(tree *ccg.Tree, leaves []*ccg.Tree) *ccg.Tree {
	for i, leaf := range leaves[1:] {
		if before := &leaves[i].Token; before.Word == "a" && startsWithVowel(leaf.Token.Lemma) {
			before.Word = "an"
		}
	}
	first := &leaves[0].Token
	first.Word = strings.ToUpper(first.Word[:1]) + first.Word[1:]
	return tree
}

// scope has the settings "name=value" that a rule inherits, newest last.
type scope []string

func (s scope) value(name string) string {
	for _, setting := range slices.Backward(s) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	panic("$" + name + " is not set")
}

func (g *Generator) expand(name string, settings scope) *ccg.Tree {
	total := 0
	for _, a := range g.rules[name] {
		total += a.weight
	}
	if total == 0 {
		panic("no rule " + name)
	}
	draw, chosen := g.random.IntN(total), g.rules[name]
	for ; draw >= chosen[0].weight; chosen = chosen[1:] {
		draw -= chosen[0].weight
	}
	tree, _ := g.sequence(chosen[0].items, settings)
	return tree
}

// sequence joins the items up to a closing bracket, from the right, and returns those after it.
func (g *Generator) sequence(items []string, settings scope) (*ccg.Tree, []string) {
	if len(items) == 0 {
		return nil, nil
	}
	item, rest := os.Expand(items[0], settings.value), items[1:]
	var left *ccg.Tree
	switch {
	case item == "]":
		return nil, rest
	case item[0] == '[':
		left, rest = g.sequence(rest, settings)
		if item == "[^" {
			left = derive.Raise(left)
		} else if item != "[" {
			left = derive.Change(left, ccg.MustCategory(item[1:]))
		}
	case strings.Contains(item, "|"):
		left = g.leaf(strings.Split(item, "|"))
	default:
		name, more, _ := strings.Cut(strings.TrimSuffix(item, "}"), "{")
		left = g.expand(name, slices.Concat(settings, strings.Split(more, ",")))
	}
	right, rest := g.sequence(rest, settings)
	switch {
	case left == nil:
		return right, rest
	case right == nil:
		return left, rest
	}
	tree := derive.Join(left, right)
	if tree == nil {
		panic(fmt.Sprintf("no rule joins %s and %s in %q", left.Category, right.Category, items))
	}
	return tree, rest
}

// leaf reads word|tag|category, with an optional |lemma.
func (g *Generator) leaf(fields []string) *ccg.Tree {
	word, tag := fields[0], fields[1]
	lemma := word
	switch {
	case word[0] == '@':
		class := g.words.classes[word[1:]]
		if len(class) == 0 {
			panic("no words of class " + word)
		}
		lemma = class[g.random.IntN(len(class))]
		word = g.words.inflect(lemma, tag)
	case word[0] == '~':
		lemma = word[1:]
		word = g.words.inflect(lemma, tag)
	case len(fields) > 3:
		lemma = fields[3]
	}
	return &ccg.Tree{Category: ccg.MustCategory(fields[2]), Token: ccg.Token{Word: word, Lemma: strings.ToLower(lemma), Tag: tag}}
}
