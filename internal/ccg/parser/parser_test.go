package parser

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/store"
)

func parse(t testing.TB, sentence string, n int) []ccg.Parse {
	t.Helper()
	p, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	parses, err := p.Parse(sentence, n)
	if err != nil {
		t.Fatalf("%q: %v", sentence, err)
	}
	return parses
}

func text(t *ccg.Tree) string {
	var all []string
	for _, leaf := range t.Leaves() {
		all = append(all, leaf.Token.Word)
	}
	return strings.Join(all, " ")
}

// constituents lists each node's category and words.
func constituents(t *ccg.Tree) []string {
	if t == nil {
		return nil
	}
	return slices.Concat([]string{t.Category.String() + " " + text(t)}, constituents(t.Left), constituents(t.Right))
}

func TestConstructions(t *testing.T) {
	for sentence, want := range map[string]string{
		"A girl is holding a net for fishing and standing near a boat": `S[ng]\NP holding a net for fishing and standing near a boat`,
		"A chef is mincing a shallot":                                  `S[ng]\NP mincing a shallot`,
		"Three otters swim in the creek":                               `S[dcl]\NP swim in the creek`,
		"Every sailor who owns a parrot feeds it":                      `N sailor who owns a parrot`,
		"A clown juggling torches is smiling":                          `N clown juggling torches`,
		"There is no goat nibbling a hedge":                            `NP no goat nibbling a hedge`,
		"The letter that the clerk wrote was lost":                     `S[dcl]/NP the clerk wrote`,
		"The fence was painted by a neighbour":                         `S[dcl]\NP was painted by a neighbour`,
		"Ann bought apples, pears and plums":                           `NP apples , pears and plums`,
		"A boy is kicking fallen leaves":                               `NP fallen leaves`,
		"Ann, a nurse, lives here":                                     `NP Ann , a nurse ,`,
		"Ann knows that Bob left":                                      `S[em] that Bob left`,
		"Which train did you take?":                                    `S[q]/NP did you take ?`,
		"A snorfish is glimping the trabs":                             `S[ng]\NP glimping the trabs`,
		"The old lighthouse":                                           `NP The old lighthouse`,
	} {
		if got := constituents(parse(t, sentence, 1)[0].Tree); !slices.Contains(got, want) {
			t.Errorf("%q has no %s, but\n%s", sentence, want, strings.Join(got, "\n"))
		}
	}
}

func TestTagsAndLemmas(t *testing.T) {
	for sentence, want := range map[string]string{
		"The men weren't lying":            "the/DT man/NNS be/VBD not/RB lie/VBG",
		"People saw the children's geese":  "people/NNS see/VBD the/DT child/NNS 's/POS goose/NNS",
		"She's found a better saw":         "she/PRP have/VBZ find/VBN a/DT good/JJR saw/NN",
		"He's wearing an off-white jacket": "he/PRP be/VBZ wear/VBG a/DT off-white/JJ jacket/NN",
	} {
		var got []string
		for _, leaf := range parse(t, sentence, 1)[0].Tree.Leaves() {
			got = append(got, leaf.Token.Lemma+"/"+leaf.Token.Tag)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q: got %s, want %s", sentence, got, want)
		}
	}
}

func TestSpellingChangesNothing(t *testing.T) {
	for _, same := range [][]string{
		{"The cat did not move", "The cat didn't move.", "the cat didn’t move", " the cat did not move . \n"},
		{"Bob cannot swim", "bob can't swim.", "Bob can not swim!"},
		{"They will not visit the U.S.", "they won't visit the U.S", "They'll not visit the U.S.."},
	} {
		for _, sentence := range same[1:] {
			if !reflect.DeepEqual(parse(t, sentence, 3), parse(t, same[0], 3)) {
				t.Errorf("%q and %q differ", sentence, same[0])
			}
		}
	}
}

func TestSeveralParses(t *testing.T) {
	const sentence = "A spy watched a sailor with a telescope"
	parses := parse(t, sentence, 5)
	seen := map[string]bool{}
	attachments := map[bool]bool{}
	for i, p := range parses {
		all := constituents(p.Tree)
		seen[fmt.Sprint(all)], attachments[slices.Contains(all, "NP a sailor with a telescope")] = true, true
		if p.Score > 0 || i > 0 && p.Score > parses[i-1].Score {
			t.Errorf("parse %d has the score %v", i, p.Score)
		}
	}
	if len(seen) != len(parses) || len(parses) > 5 || len(attachments) != 2 {
		t.Errorf("%d parses, %d distinct, with %d attachments", len(parses), len(seen), len(attachments))
	}
	if !reflect.DeepEqual(parses[:1], parse(t, sentence, 1)) {
		t.Error("the best parse depends on how many are asked for")
	}
}

func TestRefusals(t *testing.T) {
	p, _ := Default()
	for sentence, want := range map[string]error{
		"":                                    ErrEmpty,
		" \t.\n":                              ErrEmpty,
		"?!":                                  ErrEmpty,
		strings.Repeat("dogs bark and ", 167): ErrTooLong,
		strings.Repeat("a", 1<<20):            ErrTooLong,
		"犬が公園で走っている":                          ErrNotEnglish,
		"Собака бежит по парку":                        ErrNotEnglish,
		"Der Hund läuft schnell durch den Garten":      ErrNotEnglish,
		"Le chien court dans le jardin avec une balle": ErrNotEnglish,
		"Una mujer está cortando una cebolla":          ErrNotEnglish,
		"Een vrouw snijdt een ui in de keuken":         ErrNotEnglish,
		"Ein Mann spielt Gitarre":                      ErrNotEnglish,
		"De man is een ui aan het snijden":             ErrNotEnglish,
		"Los Angeles is far from La Paz":               nil,
		"Zebus ruminate":                               nil,
		"qwfp zxcv":                                    ErrNotEnglish,
		"Every wug blicks":                             nil,
		"Zbigniew met Xiaoling Qian in Ouagadougou":    nil,
		"The café serves crème brûlée":                 nil,
		"The sign says 出口":                             nil,
		"Dogs bark \xff\x00":                           nil,
	} {
		if _, err := p.Parse(sentence, 1); !errors.Is(err, want) {
			t.Errorf("%.60q: got %v, want %v", sentence, err, want)
		}
	}
}

func salad(rng *rand.Rand, length int) string {
	vocabulary := strings.Fields(`the a dog dogs runs is and or , that who not of in red quickly to eat ( ) " 's 3 ? than seen`)
	all := []string{"dogs"}
	for len(all) < length {
		all = append(all, vocabulary[rng.IntN(len(vocabulary))])
	}
	return strings.Join(all, " ")
}

func TestAnyWordsGetTheSameTreeOnEveryGoroutine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	sentences := []string{salad(rng, MostTokens)}
	for range 40 {
		sentences = append(sentences, salad(rng, 1+rng.IntN(15)))
	}
	p, _ := Default()
	var group sync.WaitGroup
	for _, sentence := range sentences {
		want := parse(t, sentence, 2)
		if got := text(want[0].Tree); got != strings.Join(words.Split(sentence), " ") {
			t.Errorf("%q has the leaves %q", sentence, got)
		}
		group.Go(func() {
			if got, _ := p.Parse(sentence, 2); !reflect.DeepEqual(got, want) {
				t.Errorf("%q is parsed in two ways", sentence)
			}
		})
	}
	group.Wait()
}

func BenchmarkParse(b *testing.B) {
	const clause = "a woman in a green coat is feeding the ducks"
	for _, c := range []struct {
		name, sentence string
		n              int
	}{
		{"10 tokens", clause, 1},
		{"10 tokens, best 5", clause, 5},
		{"142 tokens", strings.Repeat(clause+" and ", 12) + clause, 5},
		{"150 random tokens", salad(rand.New(rand.NewPCG(1, 2)), MostTokens), 5},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				parse(b, c.sentence, c.n)
			}
		})
	}
}

func BenchmarkOpenAndParse(b *testing.B) {
	for b.Loop() {
		file, _ := store.OpenEmbedded("", english)
		p, _ := Load(file)
		if _, err := p.Parse("A woman in a green coat is feeding the ducks", 5); err != nil {
			b.Fatal(err)
		}
	}
}
